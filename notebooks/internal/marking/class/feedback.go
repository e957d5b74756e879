package class

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/class/platform"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// feedbackRule separates the sections of a student's feedback.
var feedbackRule = "\n\n" + strings.Repeat("-", 78) + "\n"

// feedback is the text for the student. It ends with their written answers, which the teacher has to mark.
func feedback(r *marksheet.Row) []byte {
	head := fmt.Sprintf("File: %s\nStudent: %s\nAutomatic marks: %v/%v", text.OneLine(filepath.Base(r.Path())), r.Name(), r.Total(), r.OutOf())
	outOf := r.OutOf()
	for i, e := range r.Essays {
		outOf += e.OutOf
		if marks := r.Typed.Essays[i]; marks != nil {
			head += fmt.Sprintf("\nYour teacher's marks for %s: %s/%v", e.Name, spreadsheet.Number(*marks), e.OutOf)
		}
	}
	if r.Typed.Adjustment != nil {
		head += fmt.Sprintf("\nYour teacher's adjustment: %+g", mark.Round(*r.Typed.Adjustment))
	}
	if final, isCertain := r.Final(); isCertain && r.Typed.HasMarks() {
		head += fmt.Sprintf("\nFinal mark: %s/%s", spreadsheet.Number(final), spreadsheet.Number(outOf))
	}
	head += noteLines(r)
	if r.Typed.Comment != "" {
		head += "\n\nYour teacher's comment:\n" + mark.Indent(r.Typed.Comment)
	}
	sections := []string{head}
	for _, q := range r.Questions {
		sections = append(sections, q.Feedback)
	}
	sections = append(sections, essayTexts(r)...)
	return []byte(text.Printable(strings.Join(sections, feedbackRule) + "\n"))
}

func noteLines(r *marksheet.Row) (lines string) {
	for _, n := range r.Notes {
		if !marksheet.IsForTeacher(n) {
			lines += "\nNote: " + text.OneLine(n.String())
		}
	}
	return lines
}

func essayTexts(r *marksheet.Row) (answers []string) {
	for i, e := range r.Essays {
		state := fmt.Sprint("for the teacher to mark out of ", e.OutOf)
		if marks := r.Typed.Essays[i]; marks != nil {
			state = fmt.Sprintf("which earned %s out of %v", spreadsheet.Number(*marks), e.OutOf)
		}
		answers = append(answers, fmt.Sprintf("The answer to %q, %s:\n\n%s", e.Name, state, mark.Indent(cmp.Or(e.Text, "(none given)"))))
	}
	return answers
}

// feedbackNames gives each submission a file name of its own. That of a plain
// file is its path from the folder that holds them all, with .txt added. An earlier file of the same
// name counts among them, so that the feedback on late/work.go does not replace that on in/work.go.
func feedbackNames(class []*platform.Submission, earlier []string) (names []string) {
	var plain []string
	for _, s := range class {
		if s.Account() == "" {
			plain = append(plain, s.Path)
		}
	}
	for _, path := range earlier {
		if slices.ContainsFunc(plain, func(other string) bool { return filepath.Base(other) == filepath.Base(path) }) {
			plain = append(plain, path)
		}
	}
	common := commonFolders(plain)
	taken := map[string]bool{}
	for _, s := range class {
		parts := []string{s.Title()}
		if s.Account() == "" {
			parts = partsOf(s.Path)[common:]
		}
		for i := range parts {
			parts[i] = files.SafeName(parts[i])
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

// commonFolders counts the folders with which all the paths start.
func commonFolders(paths []string) int {
	var common []string
	for _, path := range paths {
		parts := partsOf(path)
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
