package class

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/mark"
)

// feedbackRule parts the sections of a student's feedback.
var feedbackRule = "\n\n" + strings.Repeat("-", 78) + "\n"

// feedback is the text for the student. It ends with their written answers, which the teacher has to mark.
func (r *row) feedback() []byte {
	head := fmt.Sprintf("File: %s\nStudent: %s\nAutomatic marks: %v/%v", oneLine(filepath.Base(r.path)), r.student(), r.Total(), r.OutOf())
	outOf := r.OutOf()
	for i, e := range r.Essays {
		outOf += e.OutOf
		if marks := r.typed.essays[i]; marks != nil {
			head += fmt.Sprintf("\nYour teacher's marks for %s: %s/%v", e.Name, number(*marks), e.OutOf)
		}
	}
	if r.typed.adjustment != nil {
		head += fmt.Sprintf("\nYour teacher's adjustment: %+g", mark.Round(*r.typed.adjustment))
	}
	if final, isCertain := r.final(); isCertain && r.typed.hasMarks() {
		head += fmt.Sprintf("\nFinal mark: %s/%s", number(final), number(outOf))
	}
	head += r.noteLines()
	if r.typed.comment != "" {
		head += "\n\nYour teacher's comment:\n" + mark.Indent(r.typed.comment)
	}
	sections := []string{head}
	for _, q := range r.Questions {
		sections = append(sections, q.Feedback)
	}
	sections = append(sections, r.essayTexts()...)
	return []byte(printable(strings.Join(sections, feedbackRule) + "\n"))
}

func (r *row) noteLines() (text string) {
	for _, n := range r.Notes {
		if n.Problem != staleMarks && n.Problem != twoLines && n.Problem != notCertain { // those are said to the teacher
			text += "\nNote: " + oneLine(n.String())
		}
	}
	return text
}

func (r *row) essayTexts() (answers []string) {
	for i, e := range r.Essays {
		state := fmt.Sprint("for the teacher to mark out of ", e.OutOf)
		if marks := r.typed.essays[i]; marks != nil {
			state = fmt.Sprintf("which earned %s out of %v", number(*marks), e.OutOf)
		}
		answers = append(answers, fmt.Sprintf("%s, %s:\n\n%s", essayHeading(e), state, essayBody(e)))
	}
	return answers
}

func essayHeading(e mark.Answer) string { return fmt.Sprintf("The answer to %q", e.Name) }

func essayBody(e mark.Answer) string { return mark.Indent(cmp.Or(e.Text, "(none given)")) }

// noteRewrittenEssays goes by the last feedback, since work that is handed in again may keep its file's name, as on Moodle.
func (r *row) noteRewrittenEssays(feedbackPath string) {
	last, _ := os.ReadFile(feedbackPath) // with none, there is nothing to go by
	for i, e := range r.Essays {
		_, after, wasQuoted := strings.Cut(string(last), feedbackRule+essayHeading(e))
		_, after, _ = strings.Cut(after, "\n")
		was, _, _ := strings.Cut(after, feedbackRule)
		isSame := slices.Equal(strings.Fields(was), strings.Fields(printable(essayBody(e))))
		if wasQuoted && !isSame && r.typed.essays[i] != nil {
			r.Note(staleMarks, "")
		}
	}
}

// feedbackNames gives each submission a file name of its own. That of a plain
// file is its path from the folder that holds them all, with .txt added.
func feedbackNames(class []*submission) (names []string) {
	common := commonFolders(class)
	taken := map[string]bool{}
	for _, s := range class {
		parts := []string{fmt.Sprintf("%s_%s", cmp.Or(s.group, s.name), s.id)}
		if len(s.members) == 1 {
			parts[0] = s.name + "_" + s.id
		}
		if s.platform == nil {
			parts = partsOf(s.path)[common:]
		}
		for i := range parts {
			parts[i] = safeName(parts[i])
		}
		stem := filepath.Join(parts...)
		name := stem + ".txt"
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s-%d.txt", stem, n)
		}
		taken[strings.ToLower(name)] = true
		names = append(names, name)
	}
	return names
}

func partsOf(path string) []string {
	absolute, _ := filepath.Abs(path) // with no working folder, nothing would have been found
	return strings.Split(filepath.ToSlash(absolute), "/")
}

// commonFolders counts those with which the paths of all the plain files start.
func commonFolders(class []*submission) int {
	var common []string
	for _, s := range class {
		if s.platform != nil {
			continue
		}
		parts := partsOf(s.path)
		if common == nil {
			common = parts
		}
		shared := 0
		for shared < min(len(common), len(parts)-1) && common[shared] == parts[shared] {
			shared++
		}
		common = common[:shared]
	}
	return len(common)
}

// safeName is a name for a file on any system.
func safeName(name string) string {
	const longest = 240 // bytes
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(name[:min(len(name), longest)], ""))
}
