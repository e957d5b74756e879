package class

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/marking/mark"
)

// Options are the grade command's, as far as they concern the class.
type Options struct {
	Paths      []string  `arg:"" name:"path" help:"Worksheets, .go files, folders to search for them, or the .zip from Canvas, Moodle or Blackboard."`
	CSV        string    `name:"csv" placeholder:"F" help:"Write the marks to this file, keeping any that you have typed in it."`
	Gradebook  string    `placeholder:"F.csv" help:"Fill in this export of your platform's gradebook, and save it as F-filled.csv."`
	Column     string    `placeholder:"NAME" help:"The gradebook's column (default: the only one, or the one with the assignment's title)."`
	Groups     string    `placeholder:"F.csv" help:"Who is in which group, for group work on Canvas or Blackboard."`
	Due        time.Time `placeholder:"'YYYY-MM-DD HH:MM'" format:"2006-01-02 15:04" help:"The deadline, for Blackboard's archive."`
	Return     string    `placeholder:"F.zip" help:"Write the feedback as your platform takes it back, in one upload."`
	Report     string    `placeholder:"F.html" help:"Write one page for you about the whole class."`
	Gradescope string    `placeholder:"F" help:"Mark all the files as one submission, and write Gradescope's results.json to this file."`
	Feedback   string    `placeholder:"DIR" default:"feedback" help:"Write each student's feedback below this folder (default: feedback)."`
}

// A Job is one marking of a class.
type Job struct {
	Options
	Assignment *mark.Assignment
	Master     string     // its file, which is no submission
	Solutions  *mark.Work // the master's, if it is at hand
	Lessons    []string   // the names of notebooks that are not work
	// WithMarkers calls work with a maker of markers, which need last only as long as that.
	WithMarkers func(work func(newMarker func() *mark.Marker) error) error
	// Table gets the marks, and Remarks all else that the teacher should know.
	Table, Remarks io.Writer
	Progress       func(done, all int) // from any goroutine

	remarks []string
}

func (j *Job) remark(format string, args ...any) {
	j.remarks = append(j.remarks, fmt.Sprintf(format, args...))
	fmt.Fprintf(j.Remarks, format+"\n", args...)
}

// Run marks the class. It refuses whatever it can before the wait, and after it writes every output that it can.
func (j *Job) Run(ctx context.Context) error {
	if err := j.CheckOutputs(); err != nil {
		return err
	}
	search := &search{feedback: j.Feedback, own: append(j.outputs(), j.Master, j.Gradebook, j.Groups)}
	defer search.close()
	class, book, err := j.find(search)
	if err != nil {
		return j.Failed(err)
	}
	names, err := j.prepare(class)
	if err != nil {
		return j.Failed(err)
	}
	var rows []*row
	err = j.WithMarkers(func(newMarker func() *mark.Marker) (err error) {
		rows, err = j.markAll(ctx, class, newMarker)
		if err != nil {
			return err
		}
		return j.tryUnpassed(ctx, newMarker(), rows)
	})
	if err != nil {
		return j.Failed(err)
	}
	if title := otherAssignment(rows); title != "" {
		return fmt.Errorf("this work is for %q, and earns nothing as %q, so nothing was written: name its master with --assignment", title, j.Assignment.Title)
	}
	ledger, err := readLedger(j.CSV, j.Assignment, rows) // again, since the teacher may have typed in it meanwhile
	if err != nil {
		return j.Failed(err)
	}
	return errors.Join(search.err, j.write(rows, names, ledger, book))
}

// Failed tells Gradescope, which must always have a result, of a marking that did not take place.
func (o Options) Failed(err error) error {
	if o.Gradescope == "" {
		return err
	}
	return errors.Join(err, atomicfile.Write(o.Gradescope, gradescopeFailure(err)))
}

func (j *Job) find(search *search) (class []*submission, book *gradebook, err error) {
	if j.Gradebook != "" {
		book, err = readGradebook(j.Options, j.Assignment)
		if err != nil {
			return nil, nil, err
		}
	}
	files := search.files(j.Paths)
	if j.Gradescope != "" {
		return []*submission{together(j.Paths, files, j.Lessons)}, book, nil
	}
	class = j.gather(files, book)
	switch {
	case class == nil && search.err != nil:
		return nil, nil, search.err
	case class == nil:
		return nil, nil, fmt.Errorf("there is no .ipynb or .go file to mark in %s", strings.Join(j.Paths, ", "))
	case !j.Due.IsZero() && !setDeadline(class, j.Due):
		return nil, nil, errors.New("--due is for Blackboard's archive: no other says when work was handed in")
	case book != nil:
		if err := book.claim(class); err != nil {
			return nil, nil, fmt.Errorf("%s %w", j.Gradebook, err)
		}
	}
	switch p := class[0].platform; {
	case p == moodle && book == nil && j.Return != "":
		return nil, nil, errors.New("--return needs Moodle's grading worksheet, to tell a student's number from a group's: give it with --gradebook")
	case p == moodle && book == nil:
		j.remark("Moodle's archive does not say who was late, or who is in a group. To see that, give its grading worksheet with --gradebook.")
	case p == blackboard && j.Due.IsZero():
		j.remark("Blackboard's archive does not say who was late. To see that, give the deadline with --due.")
	}
	return class, book, nil
}

// prepare returns the path of each submission's feedback, once it is known that the results can be kept.
func (j *Job) prepare(class []*submission) (paths []string, err error) {
	if _, err := readLedger(j.CSV, j.Assignment, nil); err != nil {
		return nil, err
	}
	for _, name := range feedbackNames(class) {
		path := filepath.Join(j.Feedback, name)
		if err := j.replaceable(path); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if err := os.MkdirAll(j.Feedback, 0o755); err != nil {
		return nil, fmt.Errorf("cannot use %q for feedback: %w; name another folder with --feedback", j.Feedback, errors.Unwrap(err))
	}
	return paths, nil
}

// write writes every output. One that cannot be written loses no other.
func (j *Job) write(rows []*row, feedbackPaths []string, ledger *ledger, book *gradebook) error {
	var failures []error
	save := func(path string, data []byte, done string) {
		err := atomicfile.Write(path, data)
		failures = append(failures, err)
		if err == nil && done != "" {
			fmt.Fprintf(j.Remarks, "Wrote %s, %s.\n", path, done)
		}
	}
	strays := ledger.join(rows)
	for i, r := range rows {
		r.noteRewrittenEssays(feedbackPaths[i])
	}
	fmt.Fprint(j.Table, table(rows))
	if j.CSV != "" {
		save(j.CSV, ledger.table(rows, strays), "")
	}
	if list := ledger.replacedFinals(rows); list != nil {
		j.remark("The column final is worked out afresh, so change it through adjustment. It has changed for:\n    %s", strings.Join(list, "\n    "))
	}
	if strays != nil {
		j.remark("Lines that you typed in, but that belong to no submission for certain: %d. They are kept at the end of %s, and count for nobody.", len(strays), j.CSV)
	}
	for i, r := range rows {
		failures = append(failures, os.MkdirAll(filepath.Dir(feedbackPaths[i]), 0o755))
		save(feedbackPaths[i], r.feedback(), "")
	}
	fmt.Fprintf(j.Remarks, "Feedback is in %s.\n", j.Feedback)
	if j.Gradescope != "" {
		save(j.Gradescope, rows[0].gradescope(), "")
	}
	if book != nil {
		save(j.filled(), book.fill(rows, j.remark), "to import")
	}
	if j.Return != "" {
		save(j.Return, archiveToReturn(rows, feedbackNames(submissionsOf(rows)), j.remark), "to give back")
	}
	if waiting := essaysWaiting(rows); waiting > 0 && j.Gradescope == "" {
		j.remark("Written answers that count 0 until you mark them: %d. Each ends its feedback file, and --report has them together.\nType your marks in the file of --csv, and run this again.", waiting)
	}
	if j.Report != "" {
		save(j.Report, report(j.Assignment, rows, j.remarks), "for you alone")
	}
	return errors.Join(failures...)
}

func submissionsOf(rows []*row) (class []*submission) {
	for _, r := range rows {
		class = append(class, r.submission)
	}
	return class
}

func essaysWaiting(rows []*row) (waiting int) {
	for _, r := range rows {
		for i, e := range r.Essays {
			if e.Text != "" && r.typed.essays[i] == nil {
				waiting++
			}
		}
	}
	return waiting
}

// filled names the copy of the gradebook that gets the marks.
func (o Options) filled() string {
	if o.Gradebook == "" {
		return ""
	}
	return strings.TrimSuffix(o.Gradebook, filepath.Ext(o.Gradebook)) + "-filled.csv"
}

func (o Options) outputs() []string {
	return slices.DeleteFunc([]string{o.CSV, o.Gradescope, o.filled(), o.Return, o.Report}, func(path string) bool { return path == "" })
}

// CheckOutputs refuses, before any marking, to write where it cannot or must not.
func (o Options) CheckOutputs() error {
	switch {
	case o.Column != "" && o.Gradebook == "":
		return errors.New("--column needs --gradebook")
	case o.Groups != "" && o.Gradebook == "":
		return errors.New("--groups needs --gradebook")
	case o.Return != "" && extension(o.Return) != ".zip":
		return fmt.Errorf("--return writes an archive, so %s must end in .zip", o.Return)
	case o.Report != "" && extension(o.Report) != ".html" && extension(o.Report) != ".htm":
		return fmt.Errorf("--report writes a web page, so %s must end in .html", o.Report)
	}
	outputs := o.outputs()
	for i, output := range outputs {
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return sameFile(other, output) }) {
			return fmt.Errorf("%s is named for two of the results", output)
		}
		if info, err := os.Stat(filepath.Dir(output)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", output, filepath.Dir(output))
		}
		if err := o.replaceable(output); err != nil {
			return err
		}
	}
	return nil
}

// replaceable guards students' work, as when "--csv *.ipynb" lacks its file name.
func (o Options) replaceable(output string) error {
	existing, err := os.Stat(output)
	isInput := func(input string) bool { return sameFile(input, output) }
	mayBeWork := slices.Contains([]string{".ipynb", ".go", ".zip"}, extension(output)) && !isReturnedArchive(output)
	switch {
	case err != nil:
		return nil
	case !existing.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is not a regular file", output)
	case isInput(o.Gradebook) || isInput(o.Groups):
		return fmt.Errorf("will not write over %s, which is the gradebook or its groups", output)
	case mayBeWork || slices.ContainsFunc(o.Paths, isInput) || output == o.Report && !isReport(output):
		return fmt.Errorf("will not write over %s, which may be a student's work", output)
	}
	return nil
}
