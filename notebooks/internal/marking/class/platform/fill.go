package platform

import (
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
)

// A Grade is what goes back for one submission.
type Grade struct {
	*Submission
	Final     float64
	IsCertain bool // if it is false, Final is not used
	Unread    bool // there was nothing that could be marked
	// Withheld says that the feedback may be another student's, or may lack what the teacher typed.
	Withheld bool
	Comment  string
	Feedback []byte
	// FeedbackName names the feedback of a plain file in the archive.
	FeedbackName string
}

// An outcome is something that happened to a student's line. Its text heads the list of those students.
type outcome string

const (
	filled           outcome = "" // the teacher needs no list of these
	nothingIn        outcome = "Left alone, since these submissions have nothing from"
	unread           outcome = "Left alone, since nothing could be marked, for"
	uncertain        outcome = "Left alone, since their mark is not certain, for"
	excused          outcome = "Left alone, since they are excused or not assigned, for"
	twice            outcome = "Left alone, since they have two submissions, for"
	locked           outcome = "Left alone, since the worksheet says that their grade cannot be changed, for"
	replaced         outcome = "An earlier mark is replaced for"
	commentReplaced  outcome = "An earlier comment is replaced for"
	zeroMayBeSkipped outcome = "Versions of Moodle that allow several markers skip a grade of 0, and keep any earlier grade. After the import, check the 0 of"
	noCommentColumn  outcome = "The worksheet has no column for feedback comments, so your comment is only in the feedback file of"
	notEnrolled      outcome = "The gradebook has no line for"
	ownerless        outcome = "No line has the mark of these, since it is not certain whose they are"
	capped           outcome = "Moodle takes no mark above the maximum, so that is given to"
	loneMember       outcome = "These handed in under another name, perhaps a group's. Only they get its mark, until --groups lists a group of that name"
)

// listOrder is the order in which the teacher is told.
var listOrder = []outcome{
	nothingIn, unread, uncertain, excused, twice, locked, replaced, commentReplaced, zeroMayBeSkipped, noCommentColumn, notEnrolled, ownerless, capped, loneMember,
}

func (b *Gradebook) list(o outcome, who string) { b.lists[o] = append(b.lists[o], who) }

// Fill returns the gradebook with the final marks in it, and remarks on what the teacher should know before importing it.
//
// It holds only the lines and columns that get a mark. An import writes every field that it is given,
// so any other would put an old mark, or a blank, over one that was entered after the export.
func (b *Gradebook) Fill(grades []Grade, remark func(string, ...any)) []byte {
	gradesOf := map[*student][]Grade{}
	for _, g := range grades {
		for _, who := range g.members {
			gradesOf[who] = append(gradesOf[who], g)
		}
		if g.Notes.Has(UncertainOwner) {
			b.list(ownerless, text.OneLine(g.Path))
		} else if g.members == nil {
			b.list(notEnrolled, text.OneLine(g.Path))
		}
	}
	b.useDecimalPoints()
	for _, who := range b.students {
		o := b.fillLine(who, gradesOf[who])
		b.list(o, who.String())
		if o != filled && o != replaced && o != zeroMayBeSkipped {
			b.Rows = slices.DeleteFunc(b.Rows, func(line []string) bool { return &line[0] == &who.line[0] })
		}
	}
	remark("The marks go in the gradebook's column %q.", b.Header[b.marks])
	if b.comments > 0 {
		remark("Comments go in its column %q.", b.Header[b.comments])
	}
	if b.maximum == "" {
		remark("The column has no maximum, so the marks are out of %v.", b.outOf)
	} else if b.max != b.outOf {
		remark("The column is out of %v, so the marks out of %v are scaled to that.", b.max, b.outOf)
	}
	for _, o := range listOrder {
		if b.lists[o] != nil {
			remark("%s:\n    %s", o, strings.Join(b.lists[o], "\n    "))
		}
	}
	return b.platform.encode(b.chosenColumns())
}

func (b *Gradebook) fillLine(who *student, grades []Grade) outcome {
	switch {
	case b.isExcused(who):
		return excused
	case grades == nil:
		return nothingIn
	case len(grades) > 1:
		return twice
	}
	g := grades[0]
	marks := g.Final
	switch {
	case !g.IsCertain && g.Unread:
		return unread
	case !g.IsCertain:
		return uncertain
	case b.outOf > 0:
		marks *= b.max / b.outOf
	}
	old, oldComment := b.oldMark(who), who.line[b.comments]
	o := b.platform.put(b, who, g, marks)
	if b.comments > 0 && strings.TrimSpace(oldComment) != "" && oldComment != who.line[b.comments] {
		b.list(commentReplaced, who.String())
	}
	if o == filled && b.platform.isMark(old) && !isSameMark(old, who.line[b.marks]) {
		return replaced
	}
	return o
}

// isSameMark is false for an old mark that is no number, such as B+.
func isSameMark(old, now string) bool {
	was, isNumber := spreadsheet.ParseNumber(strings.TrimSuffix(old, "%"))
	return isNumber && spreadsheet.Number(was) == strings.TrimSuffix(now, "%")
}

var commaNumber = text.Pattern(`^-?\d+,\d+$`)

func (b *Gradebook) useDecimalPoints() {
	for _, line := range b.Rows {
		for i, field := range line {
			if b.DecimalComma && commaNumber().MatchString(field) {
				line[i] = strings.Replace(field, ",", ".", 1)
			}
		}
	}
}

// chosenColumns returns the header and the rows, cut down to b.columns.
func (b *Gradebook) chosenColumns() [][]string {
	lines := append([][]string{b.Header}, b.Rows...)
	if b.columns == nil {
		return lines
	}
	for i, line := range lines {
		lines[i] = nil
		for _, column := range b.columns {
			lines[i] = append(lines[i], line[column])
		}
	}
	return lines
}
