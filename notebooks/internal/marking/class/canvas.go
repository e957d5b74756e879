package class

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Canvas names a file NAME[_LATE]_USER_UPLOAD_FILE. A group's has the group's name, and one member's number.

var (
	canvasName   = pattern(`^[\pL\pM\pN_]*$`)
	canvasRest   = pattern(`^((?:LATE|late)_)?([1-9]\d*|anon_[A-Za-z0-9]+)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$`)
	canvasColumn = pattern(`^(.*) \(\d+\)$`)
	digits       = pattern(`\d+`)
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
		readings = append(readings, label{student: m[2], name: name, id: m[2], file: m[4] + m[5], upload: upload, late: m[1] != ""})
	}
	return readings
}

func canvasLabels(files []file, book *gradebook) (labels map[string]label, doubt string) {
	readings := map[string][]label{}
	idsOf := map[string][]string{}
	others := 0
	for _, f := range files {
		found := canvasReadings(f.path)
		if found != nil {
			readings[f.path] = found
			idsOf[found[0].name] = append(idsOf[found[0].name], found[0].id)
		} else if notWork(f.name, nil) == "" && !f.named {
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

func chooseReading(readings []label, isStem bool, book *gradebook) label {
	if len(readings) == 1 {
		return readings[0]
	}
	if book == nil || book.platform != canvas {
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

// couldBeOneTemplate holds for hw_3_20231234_ann.go and hw_3_20231299_bo.go, where nothing shows that hw is a person.
func couldBeOneTemplate(labels map[string]label, book *gradebook) bool {
	var names, files, stems []string
	var anyOne label
	for _, l := range labels {
		names = append(names, l.name)
		files = append(files, l.file)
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
	arePartsOfOne := distinct(stems) == 1 && distinct(files) == len(files) && len(anyOne.file) < len(stems[0])+4
	return !arePartsOfOne
}

func distinct(texts []string) int { return len(slices.Compact(slices.Sorted(slices.Values(texts)))) }

func openCanvas(book *gradebook, column string) (isOurs bool, err error) {
	book.id = book.column("ID")
	if book.id < 1 || book.column("Section") < 0 && !slices.ContainsFunc(book.header, canvasColumn().MatchString) {
		return false, nil
	}
	book.names = []int{0, 1}[:min(book.id, 2)]
	if err := book.chooseColumn(column, canvasColumn()); err != nil {
		return true, err
	}
	if book.marks < book.id {
		return true, errors.New("its columns are not in Canvas's order, so Canvas would not take it back: export it again")
	}
	// Below the headings come lines with no id. The last of those has the points possible.
	for _, line := range book.rows {
		if line[book.id] != "" {
			break
		}
		if strings.TrimSpace(line[0]) != "" {
			book.maximum = line[book.marks]
		}
	}
	return true, nil
}

func claimCanvas(book *gradebook, s *submission) {
	who := book.student(s.id)
	if who == nil {
		return
	}
	members, isCertain := book.group(s.label.name)
	switch {
	case !slices.Contains(members, who) && looksLike(s.label.name, who.name):
		s.assign("", who)
	case members == nil:
		s.assign("", who)
		book.loneMembers = append(book.loneMembers, fmt.Sprintf("%s, for %s", who, oneLine(s.label.name)))
	case !isCertain || !slices.Contains(members, who):
		s.doubt("%s handed it in for %s, but the groups do not bear that out", who, s.label.name)
	default:
		s.assign(s.label.name, members...)
	}
}

// canvasReturn leaves no number in the name but the two that Canvas looks for.
func canvasReturn(s *submission) []string {
	if s.label.upload == 0 {
		return nil
	}
	name := strings.ReplaceAll(s.label.name, "_", "")
	if _, isNumber := parseNumber(name); isNumber {
		name = "group" + name
	}
	return []string{strings.TrimPrefix(fmt.Sprintf("%s_%s_%d_feedback.txt", name, s.label.id, s.label.upload), "_")}
}
