// Package platform speaks the formats of Canvas, Moodle and Blackboard. It groups downloaded files
// into submissions, finds their students in an exported gradebook, fills in that gradebook, and
// packs the feedback for upload.
//
// All that is particular to one platform is in that platform's file, behind the interface [platform].
// No owner is guessed: a submission that fits several students gets the note [UncertainOwner], and no line of the gradebook.
package platform

import (
	"bytes"
	"encoding/csv"
	"strings"
	"time"

	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// The notes that a submission can get here.
const (
	EarlierAttempt mark.Problem = "earlier attempt, not marked"
	OnlyDraft      mark.Problem = "only a draft"
	OtherStatus    mark.Problem = "its status is"
	UncertainOwner mark.Problem = "not certain whose"
)

// Options are what the teacher gave on the command line.
type Options struct {
	Gradebook, Groups string // paths, or ""
	Column            string
	Due               time.Time
	Returns           bool // an archive of feedback is wanted
}

// A platform is the habits of one learning management system.
type platform interface {
	name() string
	// labels parses the paths of the files that the platform named, and leaves out the others. The book is nil unless it is this platform's.
	labels(all []files.File, book *Gradebook) (byPath map[string]label, remark string)
	// supersedes reports whether a student's later file replaces an earlier one.
	supersedes(later, earlier label) bool
	// advise says what the teacher should know, or why the options will not do.
	advise(o Options) (remark string, err error)

	// open finds the columns of a gradebook, if it is this platform's.
	open(book *Gradebook, column string) (isOurs bool, err error)
	// studentID returns the id in a field of the gradebook's column of ids.
	studentID(field string) string
	// isMark reports whether a field of the assignment's column holds a mark.
	isMark(field string) bool
	// claim finds the students whose work a submission is, and afterClaims does what needs the whole class.
	claim(book *Gradebook, s *Submission)
	afterClaims(book *Gradebook, class []*Submission)

	// put writes a mark, already scaled to the column's maximum, into a student's line.
	put(book *Gradebook, who *student, g Grade, marks float64) outcome
	// encode returns the file to import.
	encode(lines [][]string) []byte
	// feedbackFiles returns a submission's entries in the archive that goes back, or nil if it can have none.
	feedbackFiles(s *Submission, feedback []byte) []Attachment
}

// defaults has the habits that most platforms share.
type defaults struct{}

func (defaults) supersedes(_, _ label) bool            { return false }
func (defaults) advise(Options) (string, error)        { return "", nil }
func (defaults) studentID(field string) string         { return strings.TrimSpace(field) }
func (defaults) isMark(field string) bool              { return field != "" }
func (defaults) afterClaims(*Gradebook, []*Submission) {}

func (defaults) put(book *Gradebook, who *student, g Grade, marks float64) outcome {
	who.line[book.marks] = spreadsheet.Number(marks)
	if id := who.line[book.id]; spreadsheet.NormalID(id) == spreadsheet.NormalID(g.ID) && !strings.EqualFold(id, g.ID) {
		who.line[book.id] = g.ID // as it was before a spreadsheet took it for a number
	}
	return filled
}

func (defaults) encode(lines [][]string) []byte {
	return append([]byte(spreadsheet.ByteOrderMark), encodeCSV(lines)...)
}

func encodeCSV(lines [][]string) []byte {
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(lines) // a Buffer takes everything
	return out.Bytes()
}

// A label is what a platform says about one file through its path.
type label struct {
	account  string // the same for all the files of one student or group, in every download
	download string // tells apart two downloads whose files must not be marked together
	name, id string
	file     string    // the student's own name for it; empty for Blackboard's receipt
	upload   int       // Canvas counts these up
	attempt  time.Time // by Blackboard's clock
	late     bool
	isGuess  bool   // a name that a person chose could have the same form
	doubt    string // why the name may be read otherwise
}
