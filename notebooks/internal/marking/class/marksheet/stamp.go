package marksheet

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// A stamp is the field of the column "for work". It says whose work a line was written for, and
// what was written there, so that the next marking can see what the teacher has typed over.
//
//	v2 ACCOUNT NAME WORK 5/0/2.5 7.5 FILE STUDENT/ID/LATE/NOTE/NOTE
//
// It is plain ASCII with hashes in place of names, since a spreadsheet may spoil any other letters.
// A dash stands for an empty value. Sheets of format 1 have no stamps.
type stamp struct {
	identity
	questions []string // their marks, in the order of their names
	final     string
	file      string   // by [textHash]
	texts     []string // the student, id and lateness, unless blank, and each note, by [textHash]
}

// An identity holds the hashes by which a submission is recognised. Each is "" if there is nothing to hash.
type identity struct {
	account string // on the platform
	name    string // that the student gave in their work
	work    string // the text that was marked
}

const stampVersion = "v2"

func identityOf(r *Row) identity {
	return identity{shortHash(r.Submission.Account()), shortHash(normalName(r.Student)), shortHash(r.Digest)}
}

func normalName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

func shortHash(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(text)))
}

// textHash stands for some text under a heading. It stays the same when a spreadsheet drops
// a number's leading zeros, or puts a question mark for a letter that it cannot save.
func textHash(heading, text string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, normalName(text))
	return shortHash(heading + " " + spreadsheet.NormalID(ascii))[:6]
}

func (s stamp) wrote(heading, text string) bool {
	return slices.Contains(s.texts, textHash(heading, text))
}

// total is the sum of the automatic marks.
func (s stamp) total() (total float64) {
	for _, marks := range s.questions {
		n, _ := spreadsheet.ParseNumber(marks)
		total += n
	}
	return mark.Round(total)
}

func stampOf(r *Row, file string) stamp {
	s := stamp{identity: identityOf(r), final: r.FinalText(), file: textHash("file", file)}
	for _, heading := range details {
		if detail := r.detail(heading); detail != "" {
			s.texts = append(s.texts, textHash(heading, detail))
		}
	}
	for note := range strings.SplitSeq(r.notesText(), "; ") {
		if note != "" {
			s.texts = append(s.texts, textHash("notes", note))
		}
	}
	for _, q := range slices.SortedFunc(slices.Values(r.Questions), func(a, b mark.Question) int { return cmp.Compare(a.Name, b.Name) }) {
		s.questions = append(s.questions, spreadsheet.Number(q.Marks))
	}
	return s
}

func (s stamp) String() string {
	words := []string{stampVersion, s.account, s.name, s.work, strings.Join(s.questions, "/"), s.final, s.file, strings.Join(s.texts, "/")}
	for i := range words {
		words[i] = cmp.Or(words[i], "-")
	}
	return strings.Join(words, " ")
}

// parseStamp returns nil for an empty field.
func parseStamp(field string) (*stamp, error) {
	if field == "" {
		return nil, nil
	}
	words := strings.Fields(field)
	if len(words) != 8 || words[0] != stampVersion {
		return nil, errors.New("which was edited, or written by a newer queenslab. Undo the edit, or clear the cell")
	}
	for i, word := range words {
		if word == "-" {
			words[i] = ""
		}
	}
	list := func(word string) []string { return strings.FieldsFunc(word, func(r rune) bool { return r == '/' }) }
	return &stamp{identity{words[1], words[2], words[3]}, list(words[4]), words[5], words[6], list(words[7])}, nil
}

// assignmentLabel is the field of the column "for assignment", such as "Week two #3fa9c1d07e".
// Only the hash is compared. It covers the names of the questions and of the answers too, since
// a master that was copied may keep its title. With no title, it also covers the essays' wording.
func assignmentLabel(a *mark.Assignment, questions []string) string {
	traits := slices.Clone(questions)
	for _, p := range a.Parts {
		traits = append(traits, p.Name)
	}
	for _, e := range a.Essays {
		if a.Title == "" {
			traits = append(traits, e.Stub)
		}
	}
	slices.Sort(traits)
	hash := shortHash(fmt.Sprintf("%q %q", a.Title, traits))
	return text.OneLine(strings.TrimSpace(a.Title + " #" + hash))
}

func hashIn(label string) string { return label[strings.LastIndex(label, "#")+1:] }
