package platform

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// canvas names a file NAME[_LATE]_USER_UPLOAD_FILE. A group's file has the group's name, and one member's number.
// The formats are those of Canvas's ContentZipper and GradebookImporter.
type canvas struct{ defaults }

func (canvas) name() string { return "Canvas" }

var (
	canvasName   = text.Pattern(`^[\pL\pM\pN_]*$`)
	canvasRest   = text.Pattern(`^((?:LATE|late)_)?([1-9]\d*|anon_[A-Za-z0-9]+)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$`)
	canvasColumn = text.Pattern(`^(.*) \(\d+\)$`)
	digits       = text.Pattern(`\d+`)
)

// canvasReadings returns each way to read a file's name, the shortest name first: team_1_7_1001_hw.go has two.
func canvasReadings(path string) (readings []label) {
	base := "_" + filepath.Base(path)
	for i := range len(base) {
		if base[i] != '_' {
			continue
		}
		name := strings.TrimPrefix(base[:i], "_")
		m := canvasRest().FindStringSubmatch(base[i+1:])
		if m == nil || !canvasName().MatchString(name) || (name == "") != strings.HasPrefix(m[2], "anon") || strings.HasSuffix(strings.ToUpper(name), "_LATE") {
			continue
		}
		upload, _ := strconv.Atoi(m[3])
		readings = append(readings, label{account: m[2], name: name, id: m[2], file: m[4] + m[5], upload: upload, late: m[1] != "", isGuess: true})
	}
	return readings
}

// labels must be careful, since a name that a person chose, such as hw_3_20231234_ann.go, can have Canvas's form.
// It takes the names for Canvas's only if most of the files have that form, if they do not contradict each other, and
// if they are not just one pattern filled in by different students.
func (canvas) labels(all []files.File, book *Gradebook) (labels map[string]label, doubt string) {
	readings := map[string][]label{}
	idsOf := map[string][]string{}
	others := 0
	for _, f := range all {
		found := canvasReadings(f.Path)
		if found != nil {
			readings[f.Path] = found
			idsOf[found[0].name] = append(idsOf[found[0].name], found[0].id)
		} else if files.NotWork(f.Name, nil) == "" && !f.Named {
			others++
		}
	}
	labels = map[string]label{}
	for path, found := range readings {
		ids := idsOf[found[0].name]
		isStem := slices.Min(ids) != slices.Max(ids) // as team is, of team_1 and team_2
		labels[path] = chooseReading(found, isStem, book)
	}
	switch {
	case len(labels) < others || !areConsistent(labels):
		return nil, ""
	case couldBeOneTemplate(labels, book):
		return nil, "The files' names may be Canvas's for one student, or may all follow one pattern. That is not certain, so each is marked alone. If they are from Canvas, give its gradebook with --gradebook."
	}
	return labels, ""
}

// chooseReading picks the reading that the gradebook confirms. Without one, isStem says that the
// shortest name is only the start of several groups' names.
func chooseReading(readings []label, isStem bool, book *Gradebook) label {
	if len(readings) == 1 {
		return readings[0]
	}
	if book == nil {
		if isStem {
			return readings[1]
		}
		return readings[0]
	}
	enrolled := slices.DeleteFunc(slices.Clone(readings), func(l label) bool { return book.student(l.id) == nil })
	for _, l := range enrolled {
		who := book.student(l.id)
		if members, _ := book.group(l.name); looksLike(l.name, who.name) || slices.Contains(members, who) {
			return l
		}
	}
	switch {
	case len(enrolled) == 0:
		return readings[0]
	case isStem && slices.Contains(enrolled, readings[1]):
		return readings[1]
	}
	// That only one number is in the gradebook proves nothing: the other's student may have left.
	enrolled[0].doubt = fmt.Sprintf("its name can be read as of student %s or of %s. If it is a group's, give --groups", readings[0].id, readings[1].id)
	return enrolled[0]
}

// areConsistent is false for the likes of hw_2024_3_ann.go and hw_2024_3_bo.go: Canvas
// gives no two files one number, and no student two names.
func areConsistent(labels map[string]label) bool {
	uploads, names := map[int]label{}, map[string]string{}
	for _, l := range labels {
		if other, seen := uploads[l.upload]; seen && l.upload > 0 && (other.id != l.id || other.file != l.file) {
			return false
		}
		if name, seen := names[l.id]; seen && name != l.name {
			return false
		}
		uploads[l.upload], names[l.id] = l, l.name
	}
	return true
}

// couldBeOneTemplate is true of hw_3_20231234_ann.go and hw_3_20231299_bo.go, where nothing shows that hw is a person.
func couldBeOneTemplate(labels map[string]label, book *Gradebook) bool {
	var names, uploads, stems []string
	var anyOne label
	for _, l := range labels {
		names = append(names, l.name)
		uploads = append(uploads, l.file)
		stems = append(stems, digits().ReplaceAllString(strings.ReplaceAll(l.file, "-", ""), ""))
		anyOne = l
	}
	if len(labels) < 2 || distinct(names) > 1 || anyOne.name == "" {
		return false
	}
	if book != nil && book.student(anyOne.id) != nil {
		members, _ := book.group(anyOne.name)
		if looksLike(anyOne.name, book.student(anyOne.id).name) || members != nil {
			return false
		}
	}
	arePartsOfOne := distinct(stems) == 1 && distinct(uploads) == len(uploads) && len(anyOne.file) < len(stems[0])+4
	return !arePartsOfOne
}

func distinct(texts []string) int { return len(slices.Compact(slices.Sorted(slices.Values(texts)))) }

func (canvas) open(book *Gradebook, column string) (isOurs bool, err error) {
	book.id = book.Column("ID")
	if book.id < 1 || book.Column("Section") < 0 && !slices.ContainsFunc(book.Header, canvasColumn().MatchString) {
		return false, nil
	}
	book.names = []int{0, 1}[:min(book.id, 2)]
	if _, err := book.chooseColumn(column, canvasColumn()); err != nil {
		return true, err
	}
	if book.marks < book.id {
		return true, errors.New("its columns are not in Canvas's order, so Canvas would not take it back: export it again")
	}
	// Canvas also imports custom columns such as Notes, so writing those back would undo later edits.
	identifying := []string{"SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"}
	for i, heading := range book.Header[:book.marks] {
		if i <= book.id || slices.Contains(identifying, heading) {
			book.columns = append(book.columns, i)
		}
	}
	book.columns = append(book.columns, book.marks)
	// Below the headings come lines with no id. The last of those has the points possible.
	for _, line := range book.Rows {
		if line[book.id] != "" {
			break
		}
		if strings.TrimSpace(line[0]) != "" {
			book.maximum = line[book.marks]
		}
	}
	return true, nil
}

func (canvas) claim(book *Gradebook, s *Submission) {
	who := book.student(s.ID)
	if who == nil {
		return
	}
	members, isCertain := book.group(s.label.name)
	switch {
	case !slices.Contains(members, who) && looksLike(s.label.name, who.name):
		s.assign("", who)
	case members == nil:
		s.assign("", who)
		book.list(loneMember, fmt.Sprintf("%s, for %s", who, text.OneLine(s.label.name)))
	case !isCertain || !slices.Contains(members, who):
		s.doubt("%s handed it in for %s, but the groups do not bear that out", who, s.label.name)
	default:
		s.assign(s.label.name, members...)
	}
}

// supersedes is true of a file that was uploaded again. Canvas keeps both, and numbers the later one.
func (canvas) supersedes(later, earlier label) bool {
	a, b := later.file, earlier.file
	return a == b || files.WithoutCopyNumber(a) == b || a == files.WithoutCopyNumber(b)
}

// encode writes no byte order mark, since Canvas may not find its first heading behind one.
func (canvas) encode(lines [][]string) []byte { return encodeCSV(lines) }

// feedbackFiles returns one file, whose name has no number but the two that Canvas looks for.
// Canvas shows it under the name of the student's own upload, so it must be a file of the same type.
func (canvas) feedbackFiles(s *Submission, feedback []byte) []Attachment {
	extension := files.Extension(s.label.file)
	content := asFileType(extension, string(feedback))
	if s.label.upload == 0 || content == nil {
		return nil
	}
	name := strings.ReplaceAll(s.label.name, "_", "")
	if _, isNumber := spreadsheet.ParseNumber(name); isNumber {
		name = "group" + name
	}
	name = fmt.Sprintf("%s_%s_%d_feedback%s", name, s.label.id, s.label.upload, extension)
	return []Attachment{{strings.TrimPrefix(name, "_"), content}}
}

// asFileType wraps plain text in a file that opens as its extension promises. It returns nil for other types, such as .pdf.
func asFileType(extension, feedback string) []byte {
	feedback = strings.TrimSuffix(feedback, "\n")
	switch extension {
	case ".ipynb":
		// Indented, it is a block of code, in which nothing is taken for Markdown.
		cell := ipynb.NewCell("markdown", "feedback", "# Feedback\n\n"+mark.Indent(feedback), nil)
		return new(ipynb.Notebook).Copy([]*ipynb.Cell{cell}).Marshal()
	case ".go":
		return []byte("// " + strings.ReplaceAll(feedback, "\n", "\n// ") + "\n\npackage feedback\n")
	case ".zip":
		return zipped([]Attachment{{"feedback.txt", []byte(feedback + "\n")}}, "")
	case ".txt":
		return []byte(feedback + "\n")
	}
	return nil
}
