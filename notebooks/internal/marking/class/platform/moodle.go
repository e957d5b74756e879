package platform

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
)

// moodle names a folder NAME_NUMBER_assignsubmission_file. For group work, newer versions give the
// group's name and number, or no number for the default group. Older ones give each member a
// copy, with the group's name in front of theirs. Its worksheet is in the course's language,
// so the columns are known by their places and by what is in them. The formats are those of mod_assign.
type moodle struct{ defaults }

func (moodle) name() string { return "Moodle" }

var (
	moodleName  = text.Pattern(`([^/]+?)(?:_(\d+))?_assignsubmission_[a-z]+[_/]+(.+)$`)
	participant = text.Pattern(`^(\D+)(\d+)$`)
	dateInText  = text.Pattern(`\d{4}|\d:\d\d`)
)

func (moodle) labels(all []files.File, _ *Gradebook) (map[string]label, string) {
	labels := map[string]label{}
	for _, f := range all {
		path := filepath.ToSlash(f.Path)
		if m := moodleName().FindStringSubmatch(path); m != nil {
			// Groups and students are numbered apart, so an account is a name and a number.
			// Nothing says which of two downloads is the later, so each gives a submission of its own.
			labels[f.Path] = label{account: m[1] + "_" + m[2], download: strings.TrimSuffix(path, m[0]), name: m[1], id: m[2], file: filepath.Base(m[3])}
		}
	}
	return labels, ""
}

// studentID returns the 7 of "Participant 7".
func (moodle) studentID(field string) string {
	return participant().ReplaceAllString(strings.TrimSpace(field), "$2")
}

func (moodle) open(book *Gradebook, column string) (isOurs bool, err error) {
	if len(book.Header) < 4 || !book.All(0, participant().MatchString) {
		return false, nil
	}
	book.names = []int{1}
	if book.Column("Status") == 1 { // as it is when marking is anonymous
		book.names = nil
	}
	book.marks = book.Column(cmp.Or(column, "Grade"))
	if book.marks < 0 && column == "" {
		book.marks = moodleGradeColumn(book)
	}
	switch {
	case book.Column("Scale") >= 0:
		return true, errors.New("the assignment is graded on a scale: have Moodle grade it in points")
	case book.marks < 0 || book.marks+1 == len(book.Header):
		return true, fmt.Errorf("it has no column %q: name the one for grades with --column, and have Moodle grade in points", cmp.Or(column, "Grade"))
	}
	book.maximum = cmp.Or(book.Rows[0][book.marks+1], "empty")
	book.comments = moodleCommentColumn(book)
	for i := 1; i < book.marks; i++ {
		book.groupColumns = append(book.groupColumns, i)
	}
	return true, nil
}

// moodleCommentColumn returns the column of feedback comments, or 0. It follows the time of the grade's last
// change, which is the second of two columns of dates, or the only one. Outcomes may come after it.
func moodleCommentColumn(book *Gradebook) int {
	if i := book.Column("Feedback comments"); i >= 0 || book.Column("Last modified (grade)") >= 0 {
		return max(i, 0)
	}
	isDate := func(field string) bool { return field == "-" || dateInText().MatchString(field) }
	var dates []int
	for i := book.marks + 2; i < len(book.Header) && len(dates) < 2; i++ {
		if book.All(i, isDate) {
			dates = append(dates, i)
		}
	}
	if dates == nil || slices.Max(dates)+1 == len(book.Header) {
		return 0
	}
	return slices.Max(dates) + 1
}

// moodleGradeColumn returns the only column of numbers or blanks that has a maximum after it, or -1.
func moodleGradeColumn(book *Gradebook) int {
	var found []int
	for i := 1; i+1 < len(book.Header); i++ {
		maximum, isNumber := spreadsheet.ParseNumber(book.Rows[0][i+1])
		isMaximum := func(field string) bool { return field == strings.TrimSpace(book.Rows[0][i+1]) }
		isGrade := func(field string) bool {
			grade, isNumber := spreadsheet.ParseNumber(field)
			return field == "" || isNumber && grade <= maximum
		}
		if isNumber && maximum > 0 && book.All(i+1, isMaximum) && book.All(i, isGrade) {
			found = append(found, i)
		}
	}
	if len(found) != 1 {
		return -1
	}
	return found[0]
}

func (moodle) claim(book *Gradebook, s *Submission) {
	members, isCertain := book.group(s.label.name)
	who := book.student(s.ID)
	group, isTheirs := ownFolder(book, who, s.label.name)
	switch {
	case isTheirs && members == nil:
		s.assign("", who)
		s.group = group
	case members != nil && isCertain && !isTheirs:
		s.assign(s.label.name, members...)
	case members != nil:
		s.doubt("%q fits more than one student or group in the worksheet", s.label.name)
	case who != nil:
		s.doubt("it has the number of %s, but is named for %q, which is no group in the worksheet", who, s.label.name)
	}
	if s.members != nil {
		s.status = moodleStatus(book, s)
	}
}

// ownFolder reports whether a folder's name is a student's, and returns any name of a group that stands in front.
func ownFolder(book *Gradebook, who *student, name string) (group string, isTheirs bool) {
	if who == nil {
		return "", false
	}
	anonymous := participant().FindStringSubmatch(strings.TrimSpace(who.line[0]))[1]
	isTheirName := func(name string) bool {
		return looksLike(name, who.name) || looksLike(name, anonymous) || who.name != "" && strings.HasSuffix(lettersOf(name), lettersOf(who.name))
	}
	for _, field := range who.line[1:book.marks] {
		for _, spelling := range spellings(field) {
			if rest, ok := strings.CutPrefix(lettersOf(name), spelling); ok && isTheirName(rest) {
				return field, true
			}
		}
	}
	return "", isTheirName(name)
}

// moodleStatus returns the submission's status. In another language than English, that is the
// last field before the grade that is filled in for every student and is not the group's name.
func moodleStatus(book *Gradebook, s *Submission) string {
	line := s.members[0].line
	if book.Column("Status") >= 0 {
		return book.Field(line, "Status")
	}
	for i := book.marks - 1; i > 1; i-- {
		isGroup := slices.Contains(spellings(line[i]), lettersOf(s.group))
		if !isGroup && book.All(i, func(field string) bool { return field != "" }) {
			return line[i]
		}
	}
	return ""
}

func (moodle) afterClaims(book *Gradebook, class []*Submission) {
	shareWithinGroups(book, class)
	readStatuses(class)
}

// readStatuses passes on what Moodle says of lateness and drafts, in its own words. A status is phrases joined by
// dashes: first the state, and any that has a number but no date is how late it was.
func readStatuses(class []*Submission) {
	counts := map[string]int{}
	usual := ""
	for _, s := range class {
		state, _, _ := strings.Cut(s.status, " - ")
		counts[state]++
		if counts[state] > counts[usual] {
			usual = state
		}
	}
	for _, s := range class {
		phrases := strings.Split(s.status, " - ")
		if strings.HasPrefix(s.status, "Draft") {
			s.Notes.Note(OnlyDraft, "")
		} else if s.status != "" && phrases[0] != usual {
			s.Notes.Note(OtherStatus, phrases[0])
		}
		for _, phrase := range phrases[1:] {
			if digits().MatchString(phrase) && !dateInText().MatchString(phrase) {
				s.Late = phrase
			}
		}
	}
}

// shareWithinGroups gives a member who has no copy of a group's only submission that one.
func shareWithinGroups(book *Gradebook, class []*Submission) {
	for _, s := range class {
		members, isCertain := book.group(s.group)
		isOnly := !slices.ContainsFunc(class, func(other *Submission) bool { return other != s && other.SameGroup(s) })
		if len(s.members) == 1 && isCertain && isOnly && slices.Contains(members, s.members[0]) {
			s.assign(s.group, members...)
		}
	}
}

// moodleNo is how the column "Grade can be changed" says no, in Moodle's most used languages.
var moodleNo = strings.Fields("no nein non não nee nej nei ei nie ne nem nu nē hayır tidak không нет ні не όχι לא لا 否 いいえ 아니오 아니요")

func (moodle) put(book *Gradebook, who *student, g Grade, marks float64) outcome {
	// After the maximum may come the state of the marking workflow, and then "Grade can be changed".
	for _, field := range who.line[book.marks+2 : min(book.marks+4, len(who.line))] {
		if slices.Contains(moodleNo, strings.ToLower(strings.TrimSpace(field))) {
			return locked
		}
	}
	if marks > book.max { // Moodle would skip the line
		book.list(capped, fmt.Sprintf("%s, from %s", who, spreadsheet.Number(marks)))
		marks = book.max
	}
	who.line[book.marks] = spreadsheet.Number(marks)
	switch {
	case g.Comment == "":
	case book.comments > 0:
		who.line[book.comments] = "<p>" + strings.ReplaceAll(html.EscapeString(g.Comment), "\n", "<br>") + "</p>"
	default:
		book.list(noCommentColumn, who.String())
	}
	// The importer converts a grade to a number before it tests its truth, so no spelling of 0 gets through.
	if who.line[book.marks] == "0" {
		return zeroMayBeSkipped
	}
	return filled
}

// feedbackFiles gives each member a copy. Moodle takes what follows the first underscore for the student's number.
func (moodle) feedbackFiles(s *Submission, feedback []byte) (copies []Attachment) {
	for _, who := range s.members {
		name := strings.ReplaceAll(files.SafeName(cmp.Or(who.name, "Participant")), "_", " ")
		copies = append(copies, Attachment{fmt.Sprintf("%s_%s_assignsubmission_file/feedback.txt", name, who.id), feedback})
	}
	return copies
}

func (moodle) advise(o Options) (string, error) {
	switch {
	case o.Gradebook != "":
		return "Moodle skips a line whose grade has changed since its worksheet was downloaded, as by an earlier import. To import again, download it afresh, or tick the box that allows that.", nil
	case o.Returns:
		return "", errors.New("--return needs Moodle's grading worksheet, to tell a student's number from a group's: give it with --gradebook")
	}
	return "Moodle's archive does not say who was late, or who is in a group. To see that, give its grading worksheet with --gradebook.", nil
}
