package class

import (
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Blackboard names a file TITLE_USER_attempt_TIME_FILE, and adds a receipt for each attempt.
// A title, a user name and a group's name may all have underscores. The first time
// is Blackboard's, since a student's own file may have been named by an earlier download.

var (
	blackboardName   = pattern(`^(.+?_([^_]+))_\pL+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$`)
	receiptName      = pattern(`^[^:：\n]+(?:: |：)(.*) \((\S+)\)\r?\n`)
	blackboardColumn = pattern(`^(.*?) ?(?:\[[^\d\]]*([\d.,]+) *(.*?)\] ?)?\|\d+$`)
	percentageType   = pattern(`(?i)%|p(er|ro|or|our)[cz]ent|процент|百分|パーセン|백분`)
)

func blackboardLabel(path string) (label, bool) {
	m := blackboardName().FindStringSubmatch(filepath.Base(path))
	if m == nil {
		return label{}, false
	}
	attempt, err := time.Parse("2006-01-02-15-04-05", m[3])
	return label{student: m[1], id: m[2], file: m[4], attempt: attempt}, err == nil
}

// A receipt says for whom an attempt was made.
type receipt int

const (
	noReceipt receipt = iota
	forStudent
	forGroup
)

func (s *submission) readReceipt(f file) {
	data, _ := f.read() // without it, the gradebook may still tell whose the work is
	s.receipt = forGroup
	if m := receiptName().FindSubmatch(data); m != nil && strings.HasSuffix(s.label.student, "_"+string(m[2])) {
		s.name, s.id, s.receipt = string(m[1]), string(m[2]), forStudent
	}
}

// setDeadline works out who is late, where the platform tells when work came. It reports whether any does.
func setDeadline(class []*submission, due time.Time) (timed bool) {
	for _, s := range class {
		timed = timed || !s.attempt.IsZero()
		if s.attempt.After(due) {
			minutes := int((s.attempt.Sub(due) + time.Minute - 1) / time.Minute)
			s.late = fmt.Sprintf("%d h %d min late", minutes/60, minutes%60)
		}
	}
	return timed
}

func openBlackboard(book *gradebook, column string) (isOurs bool, err error) {
	if len(book.header) < 4 || !slices.ContainsFunc(book.header, blackboardColumn().MatchString) {
		return false, nil
	}
	book.id, book.names = book.column("Username"), []int{1, 0}
	if book.id < 0 {
		book.id = 2 // in any language
	}
	if err := book.chooseColumn(column, blackboardColumn()); err != nil {
		return true, err
	}
	heading := blackboardColumn().FindStringSubmatch(book.header[book.marks])
	book.maximum = heading[2]
	book.asPercentage = percentageType().MatchString(heading[3])
	if slices.Contains([]string{"Letter", "Text", "Complete/Incomplete"}, heading[3]) {
		return true, fmt.Errorf("the column shows marks as %s: have Blackboard show a score or a percentage, and download again", heading[3])
	}
	// One column downloaded with its comments has four more: notes, their format, feedback and its format.
	if rest := book.header[book.marks+1:]; len(rest) == 4 && !slices.ContainsFunc(rest, blackboardColumn().MatchString) {
		book.comments = book.marks + 3
		book.columns = append(book.columns, book.marks+1, book.marks+2, book.marks+3, book.marks+4)
	}
	return true, nil
}

func claimBlackboard(book *gradebook, s *submission) {
	if s.receipt == forStudent {
		if who := book.student(s.id); who != nil {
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
	parts := strings.Split(s.label.student, "_")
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
		s.id = owners[0].id
		s.assign(owners[0].group, owners[0].members...)
	case owners != nil:
		s.doubt("its name fits more than one student or group")
	case s.receipt == forGroup:
		s.doubt("its receipt names no student. If it is a group's, give --groups")
	}
}

func putBlackboard(book *gradebook, line []string, r *row, marks float64) {
	putNumber(book, line, r, marks)
	if book.asPercentage {
		line[book.marks] = number(100*marks/book.max) + "%"
	}
	if book.comments > 0 { // Blackboard takes feedback in no other way
		line[book.comments] = "<pre>" + strings.ReplaceAll(html.EscapeString(string(r.feedback())), "\n", "<br>") + "</pre>"
		line[book.comments+1] = "HTML"
	}
}

// blackboardReturn names the feedback like the attempt, with a copy for each member of a group.
func blackboardReturn(s *submission) (names []string) {
	attempt := s.attempt.Format("_attempt_2006-01-02-15-04-05_feedback.txt")
	if s.group == "" {
		return []string{safeName(s.label.student) + attempt}
	}
	for _, who := range s.members {
		names = append(names, safeName(s.label.student+"_"+who.id)+attempt)
	}
	return names
}
