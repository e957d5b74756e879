package platform

import (
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/internal/csvfield"
	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
)

// blackboard names a file TITLE_USER_attempt_TIME_FILE, and adds a receipt for each attempt.
// A title, a user name and a group's name may all have underscores. The first time
// is Blackboard's, since a student's own file may have been named by an earlier download.
// The formats are those of the Grade Center of Original courses. Those of Ultra courses are not known.
type blackboard struct{ defaults }

func (blackboard) name() string { return "Blackboard" }

var (
	blackboardName   = text.Pattern(`^(.+?_([^_]+))_\pL+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$`)
	receiptName      = text.Pattern(`^[^:：\n]+(?:: |：)(.*) \((\S+)\)\r?\n`)
	blackboardColumn = text.Pattern(`^(.*?) ?(?:\[[^\d\]]*([\d.,]+) *(.*?)\] ?)?\|\d+$`)
	percentageType   = text.Pattern(`(?i)%|p(er|ro|or|our)[cz]ent|процент|百分|パーセン|백분`)
)

func (blackboard) labels(all []files.File, _ *Gradebook) (map[string]label, string) {
	labels := map[string]label{}
	for _, f := range all {
		m := blackboardName().FindStringSubmatch(filepath.Base(f.Path))
		if m == nil {
			continue
		}
		if attempt, err := time.Parse("2006-01-02-15-04-05", m[3]); err == nil {
			labels[f.Path] = label{account: m[1], id: m[2], file: m[4], attempt: attempt}
		}
	}
	return labels, ""
}

func (blackboard) supersedes(later, earlier label) bool { return earlier.attempt.Before(later.attempt) }

// A receipt is the text file that comes with an attempt. It names the student, unless the attempt is a group's.
type receipt int

const (
	noReceipt receipt = iota
	forStudent
	forGroup
)

func (s *Submission) readReceipt(f files.File) {
	data, _ := f.Read() // without it, the gradebook may still tell whose the work is
	s.receipt = forGroup
	if m := receiptName().FindSubmatch(data); m != nil && strings.HasSuffix(s.label.account, "_"+string(m[2])) {
		s.Name, s.ID, s.receipt = string(m[1]), string(m[2]), forStudent
	}
}

// setDeadline works out who is late, where the platform tells when work came. It reports whether any does.
func setDeadline(class []*Submission, due time.Time) (timed bool) {
	for _, s := range class {
		timed = timed || !s.label.attempt.IsZero()
		if s.label.attempt.After(due) {
			minutes := int((s.label.attempt.Sub(due) + time.Minute - 1) / time.Minute)
			s.Late = fmt.Sprintf("%d h %d min late", minutes/60, minutes%60)
		}
	}
	return timed
}

func (blackboard) open(book *Gradebook, column string) (isOurs bool, err error) {
	if len(book.Header) < 4 || !slices.ContainsFunc(book.Header, blackboardColumn().MatchString) {
		return false, nil
	}
	book.id, book.names = book.Column("Username"), []int{1, 0}
	if book.id < 0 {
		book.id = 2 // in any language
	}
	first, err := book.chooseColumn(column, blackboardColumn())
	if err != nil {
		return true, err
	}
	for i := range first { // these identify the student
		book.columns = append(book.columns, i)
	}
	book.columns = append(book.columns, book.marks)
	heading := blackboardColumn().FindStringSubmatch(book.Header[book.marks])
	book.maximum = heading[2]
	book.asPercentage = percentageType().MatchString(heading[3])
	if slices.Contains([]string{"Letter", "Text", "Complete/Incomplete"}, heading[3]) {
		return true, fmt.Errorf("the column shows marks as %s: have Blackboard show a score or a percentage, and download again", heading[3])
	}
	// One column downloaded with its comments has four more: notes, their format, feedback and its format.
	if rest := book.Header[book.marks+1:]; len(rest) == 4 && !slices.ContainsFunc(rest, blackboardColumn().MatchString) {
		book.comments = book.marks + 3
		book.columns = append(book.columns, book.marks+1, book.marks+2, book.marks+3, book.marks+4)
	}
	return true, nil
}

func (blackboard) claim(book *Gradebook, s *Submission) {
	if s.receipt == forStudent {
		if who := book.student(s.ID); who != nil {
			s.assign("", who)
		}
		return
	}
	type owner struct {
		id, group string
		members   []*student
	}
	var owners []owner
	isCertain := true
	parts := strings.Split(s.label.account, "_")
	for i := 1; i < len(parts); i++ {
		ending := strings.Join(parts[i:], "_")
		if members, isOneGroup := book.group(ending); members != nil {
			owners = append(owners, owner{ending, ending, members})
			isCertain = isCertain && isOneGroup
		} else if who := book.student(ending); who != nil && s.receipt == noReceipt {
			owners = append(owners, owner{ending, "", []*student{who}})
		}
	}
	switch {
	case len(owners) == 1 && isCertain:
		s.ID = owners[0].id
		s.assign(owners[0].group, owners[0].members...)
	case owners != nil:
		s.doubt("its name fits more than one student or group")
	case s.receipt == forGroup:
		s.doubt("its receipt names no student. If it is a group's, give --groups")
	}
}

// isMark is false for a status such as "Needs Grading", and true for "Needs Grading(11.00)".
func (blackboard) isMark(field string) bool { return digits().MatchString(field) }

func (b blackboard) put(book *Gradebook, who *student, g Grade, marks float64) outcome {
	b.defaults.put(book, who, g, marks)
	if book.asPercentage {
		who.line[book.marks] = spreadsheet.Number(100*marks/book.max) + "%"
	}
	if book.comments > 0 { // Blackboard takes feedback in no other way
		who.line[book.comments] = "<pre>" + strings.ReplaceAll(html.EscapeString(string(g.Feedback)), "\n", "<br>") + "</pre>"
		who.line[book.comments+1] = "HTML"
	}
	return filled
}

// encode quotes every field, as Blackboard asks.
func (blackboard) encode(lines [][]string) []byte {
	out := []byte(spreadsheet.ByteOrderMark)
	for _, line := range lines {
		var fields []string
		for _, field := range line {
			fields = append(fields, csvfield.Quote(field))
		}
		out = append(out, strings.Join(fields, ",")+"\n"...)
	}
	return out
}

// feedbackFiles names the feedback like the attempt, with a copy for each member of a group.
func (blackboard) feedbackFiles(s *Submission, feedback []byte) (copies []Attachment) {
	attempt := s.label.attempt.Format("_attempt_2006-01-02-15-04-05_feedback.txt")
	if s.group == "" {
		return []Attachment{{files.SafeName(s.label.account) + attempt, feedback}}
	}
	for _, who := range s.members {
		copies = append(copies, Attachment{files.SafeName(s.label.account+"_"+who.id) + attempt, feedback})
	}
	return copies
}

func (blackboard) advise(o Options) (string, error) {
	var advice []string
	if o.Due.IsZero() {
		advice = append(advice, "Blackboard's archive does not say who was late. To see that, give the deadline with --due.")
	}
	if o.Returns {
		advice = append(advice, "Blackboard takes no archive back. It takes the feedback with the gradebook, if you download just this column, with its comments.")
	}
	return strings.Join(advice, "\n"), nil
}
