package class

import (
	"cmp"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A platform is a course system from which work is downloaded. The formats are those of Canvas's
// ContentZipper, of Moodle's mod_assign, and of Blackboard Learn's Grade Center.
type platform struct {
	name string
	// labels reads what the platform put in the paths of those files that it named.
	labels func(files []file, book *gradebook) (labelled map[string]label, doubt string)
	// open finds the columns of a gradebook, if it is this platform's.
	open func(book *gradebook, column string) (isOurs bool, err error)
	// claim finds the students whose work a submission is.
	claim func(book *gradebook, s *submission)
	// put writes a row's mark, out of the column's maximum, into a student's line.
	put func(book *gradebook, line []string, r *row, marks float64)
	// returnAs names the copies of a submission's feedback in the archive that goes back.
	returnAs func(s *submission) []string
}

var canvas, moodle, blackboard = new(platform), new(platform), new(platform)

func init() { // since their functions speak of them
	*canvas = platform{"Canvas", canvasLabels, openCanvas, claimCanvas, putNumber, canvasReturn}
	*moodle = platform{"Moodle", eachAlone(moodleLabel), openMoodle, claimMoodle, putMoodle, moodleReturn}
	*blackboard = platform{"Blackboard", eachAlone(blackboardLabel), openBlackboard, claimBlackboard, putBlackboard, blackboardReturn}
}

// A label is a platform's account of one file.
type label struct {
	student  string // the same for all the files of one student or group
	name, id string
	file     string    // the student's own name for it; empty for Blackboard's receipt
	upload   int       // Canvas counts these up
	attempt  time.Time // by Blackboard's clock
	late     bool
	doubt    string // why the name may be read otherwise
}

func eachAlone(read func(path string) (label, bool)) func([]file, *gradebook) (map[string]label, string) {
	return func(files []file, _ *gradebook) (map[string]label, string) {
		labelled := map[string]label{}
		for _, f := range files {
			if l, ok := read(f.path); ok {
				labelled[f.path] = l
			}
		}
		return labelled, ""
	}
}

// gather returns a submission for each student of a platform, and for each other .ipynb or .go file.
func (j *Job) gather(files []file, book *gradebook) (class []*submission) {
	for _, p := range []*platform{moodle, blackboard, canvas} {
		labels, doubt := p.labels(files, book)
		if doubt != "" {
			j.remark("%s", doubt)
		}
		var students []string
		var unlabelled []file
		filesOf := map[string][]file{}
		for _, f := range files {
			l, isLabelled := labels[f.path]
			if !isLabelled {
				unlabelled = append(unlabelled, f)
				continue
			}
			if filesOf[l.student] == nil {
				students = append(students, l.student)
			}
			filesOf[l.student] = append(filesOf[l.student], f)
		}
		for _, student := range students {
			class = append(class, p.latestAttempt(filesOf[student], labels, j.Lessons))
		}
		files = unlabelled
	}
	for _, f := range files {
		if why := notWork(f.name, j.Lessons); why != "" && !f.named {
			j.remark("Not marked, since it is %s: %s", why, oneLine(f.path))
			continue
		}
		f.named = true
		class = append(class, &submission{path: f.path, files: []file{f}})
	}
	doubtNamesakes(class)
	return class
}

// doubtNamesakes is for an archive with two entries of one name, which no row could tell apart.
func doubtNamesakes(class []*submission) {
	first := map[string]*submission{}
	for _, s := range class {
		if other := first[oneLine(s.path)]; other != nil {
			const why = "another file has the same name. Rename one"
			s.doubt(why)
			other.doubt(why)
		}
		first[oneLine(s.path)] = s
	}
}

func (p *platform) latestAttempt(files []file, labels map[string]label, lessons []string) *submission {
	slices.SortStableFunc(files, func(a, b file) int {
		return cmp.Or(labels[a.path].attempt.Compare(labels[b.path].attempt), labels[a.path].upload-labels[b.path].upload)
	})
	lastPath := files[len(files)-1].path
	last := labels[lastPath]
	s := &submission{platform: p, path: lastPath, label: last, name: last.name, id: last.id, attempt: last.attempt, lessons: lessons}
	if last.late {
		s.late = "late"
	}
	for i, f := range files {
		l := labels[f.path]
		isSentAgain := p == canvas && slices.ContainsFunc(files[i+1:], func(later file) bool { return isCopyOf(labels[later.path].file, l.file) })
		switch {
		case l.file == "":
			s.readReceipt(f)
		case isSentAgain || l.attempt.Before(last.attempt):
			s.notes.Note(earlierAttempt, filepath.Base(f.path))
		default:
			f.name, f.named = l.file, false
			s.files = append(s.files, f)
			if notWork(f.name, lessons) == "" {
				s.path, s.label = f.path, l
			}
		}
		if l.doubt != "" {
			s.doubt("%s", l.doubt)
		}
	}
	return s
}

var copyNumber = pattern(`(?:-\d+| ?\(\d+\))(\.ipynb)$`)

// firstCopy takes off the number that Canvas or a browser adds to a second notebook of one name.
func firstCopy(name string) string { return copyNumber().ReplaceAllString(name, "$1") }

// isCopyOf holds for hw.ipynb and hw-1.ipynb, and not for part-1.ipynb and part-2.ipynb.
func isCopyOf(a, b string) bool { return a == b || firstCopy(a) == b || a == firstCopy(b) }

// plain keeps of a name what every platform's way of making a file's name keeps.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, legible(name))
}

// spellings returns the ways in which a name may stand in a file's. Moodle spells out the & of Q&A.
func spellings(name string) []string {
	if plain(name) == "" {
		return nil
	}
	return []string{plain(name), plain(html.EscapeString(name))}
}

// looksLike reports whether two spellings may be of one person's name: in another order,
// or with the letters gone that a platform or a spreadsheet could not keep.
func looksLike(a, b string) bool {
	shorter, longer := []rune(plain(a)), []rune(plain(b))
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	if len(shorter) == 0 || 3*len(shorter) < 2*len(longer) {
		return false
	}
	for _, letter := range shorter {
		i := slices.Index(longer, letter)
		if i < 0 {
			return false
		}
		longer = slices.Delete(longer, i, i+1)
	}
	return true
}
