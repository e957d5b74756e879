package class

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/platform"
	"queenslab/notebooks/internal/marking/class/report"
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

// Failed tells Gradescope, which must always have a result, of a marking that did not take place.
func (o Options) Failed(err error) error {
	if o.Gradescope == "" {
		return err
	}
	return errors.Join(err, atomicfile.Write(o.Gradescope, gradescopeFailure(err)))
}

func (o Options) forPlatform() platform.Options {
	return platform.Options{Gradebook: o.Gradebook, Groups: o.Groups, Column: o.Column, Due: o.Due, Returns: o.Return != ""}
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
	case o.Return != "" && files.Extension(o.Return) != ".zip":
		return fmt.Errorf("--return writes an archive, so %s must end in .zip", o.Return)
	case o.Report != "" && files.Extension(o.Report) != ".html" && files.Extension(o.Report) != ".htm":
		return fmt.Errorf("--report writes a web page, so %s must end in .html", o.Report)
	}
	outputs := o.outputs()
	for i, output := range outputs {
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return files.Same(other, output) }) {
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
	isInput := func(input string) bool { return files.Same(input, output) }
	mayBeWork := slices.Contains([]string{".ipynb", ".md", ".go", ".zip"}, files.Extension(output)) && !platform.IsFeedbackArchive(output)
	switch {
	case err != nil:
		return nil
	case !existing.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is not a regular file", output)
	case isInput(o.Gradebook) || isInput(o.Groups):
		return fmt.Errorf("will not write over %s, which is the gradebook or its groups", output)
	case mayBeWork || slices.ContainsFunc(o.Paths, isInput) || output == o.Report && !report.IsReport(output):
		return fmt.Errorf("will not write over %s, which may be a student's work", output)
	}
	return nil
}
