// Package marktest runs marking's tests as txtar scripts, in this process and on yaegi.
//
// A file x.nb in a script becomes the notebook x.ipynb. Each of its cells starts with a line
// "--- code" or "--- text", which may go on to give an id. Besides testscript's own, the commands are:
//
//	grade [flags] PATH...       as the real one, with master.ipynb
//	worksheet MASTER OUT        proves it, and writes the students' copy
//	students NOTEBOOK           prints what render would show of it
//	handin NOTEBOOK             prints what its last cell would
//	zip OUT FOLDER              packs a folder
//	unzip ARCHIVE               prints each entry's name, then its content
//	replace FILE OLD NEW        edits a file, as a person would
//	named FILE NAME...          copies a file under other names, making their folders
package marktest

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/testscript"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/class"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/nbfile"
	"queenslab/repl/notebook"
)

// A command runs in the script's folder.
type command func(args []string, stdout, stderr io.Writer) error

var commands = map[string]command{
	"grade": Grade, "worksheet": worksheet, "students": students, "handin": handIn,
	"zip": pack, "unzip": unpack, "replace": replace, "named": named,
}

// A process has one working folder, and marks one program at a time.
var inFolder, evaluating sync.Mutex

// Scripts runs the scripts in the folder testdata.
func Scripts(t *testing.T) {
	params := testscript.Params{Dir: "testdata", Setup: makeNotebooks, Cmds: map[string]func(*testscript.TestScript, bool, []string){}}
	for name, run := range commands {
		params.Cmds[name] = func(ts *testscript.TestScript, mustFail bool, args []string) {
			err := within(ts.MkAbs("."), func() error { return run(args, ts.Stdout(), ts.Stderr()) })
			if err != nil {
				fmt.Fprintln(ts.Stderr(), err)
			}
			if (err != nil) != mustFail {
				ts.Fatalf("got the error %v", err)
			}
		}
	}
	params.Dir, _ = filepath.Abs(params.Dir)
	testscript.Run(t, params)
}

func within(folder string, work func() error) error {
	inFolder.Lock()
	defer inFolder.Unlock()
	before, err := os.Getwd()
	if err := errors.Join(err, os.Chdir(folder)); err != nil {
		return err
	}
	return errors.Join(work(), os.Chdir(before))
}

func makeNotebooks(env *testscript.Env) error {
	return filepath.WalkDir(env.WorkDir, func(path string, _ fs.DirEntry, err error) error {
		stem, isNotebook := strings.CutSuffix(path, ".nb")
		if err != nil || !isNotebook {
			return err
		}
		text, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(stem+".ipynb", Notebook(string(text)).Marshal(), 0o600), os.Remove(path))
	})
}

// Notebook parses a notebook in the form of a script's .nb file.
func Notebook(text string) *ipynb.Notebook {
	var cells []*ipynb.Cell
	for i, part := range strings.Split("\n"+text, "\n--- ")[1:] {
		heading, source, _ := strings.Cut(part, "\n")
		words := append(strings.Fields(heading), fmt.Sprint("c", i+1))
		cells = append(cells, ipynb.NewCell(strings.Replace(words[0], "text", "markdown", 1), words[1], strings.TrimSuffix(source, "\n"), nil))
	}
	return new(ipynb.Notebook).Copy(cells)
}

// NewGrader returns a grader whose programs each have a folder with just these files.
func NewGrader(data map[string][]byte) *mark.Grader {
	return &mark.Grader{Engine: func(ctx context.Context, p *notebook.Program, stdin string, stdout io.Writer) error {
		evaluating.Lock()
		defer evaluating.Unlock()
		folder, err := os.MkdirTemp("", "marktest")
		for name, content := range data {
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), content, 0o600))
		}
		root, openErr := os.OpenRoot(folder)
		if err := errors.Join(err, openErr); err != nil {
			return mark.SystemError{Err: err}
		}
		defer func() { _ = errors.Join(root.Close(), os.RemoveAll(folder)) }()
		return mark.OnYaegi(root)(ctx, p, stdin, stdout)
	}}
}

// Grade is the command grade, with the master.ipynb of the working folder.
func Grade(args []string, stdout, stderr io.Writer) error {
	var flags struct {
		class.Options
		Assignment string `default:"master.ipynb"`
	}
	if _, err := kong.Must(&flags).Parse(args); err != nil {
		return err
	}
	m, err := OpenMaster(flags.Assignment)
	if err != nil {
		return flags.Failed(err)
	}
	job := class.Job{
		Options: flags.Options, Assignment: m.Assignment, Master: flags.Assignment, Lessons: []string{"1-scope.ipynb"},
		Solutions: m.Solutions(), Table: stdout, Remarks: stderr, Progress: func(int, int) {},
		WithGraders: func(work func(func() *mark.Grader) error) error {
			return work(func() *mark.Grader { return NewGrader(m.Data) })
		},
	}
	return job.Run(context.Background())
}

func worksheet(args []string, stdout, _ io.Writer) error {
	m, err := OpenMaster(args[0])
	if err != nil {
		return err
	}
	if err := m.Prove(context.Background(), NewGrader(m.Data)); err != nil {
		return err
	}
	content := m.Worksheet().Marshal()
	if strings.HasSuffix(args[1], ".go") {
		content, err = master.Template(m.Worksheet())
	}
	printCells(stdout, m.Worksheet())
	_, dataErr := m.HandOutData(filepath.Dir(args[1]))
	return errors.Join(err, dataErr, os.WriteFile(args[1], content, 0o600))
}

func printCells(stdout io.Writer, nb *ipynb.Notebook) {
	for _, c := range nb.Cells {
		fmt.Fprintln(stdout, c.Source)
	}
}

func open(path string) (*ipynb.Notebook, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ipynb.Parse(content)
}

func students(args []string, stdout, _ io.Writer) error {
	nb, err := open(args[0])
	if err == nil && master.IsMaster(nb) {
		nb, err = master.ForStudents(nb)
	}
	if err == nil {
		printCells(stdout, nb)
	}
	return err
}

func handIn(args []string, stdout, _ io.Writer) error {
	nb, err := open(args[0])
	if err != nil {
		return err
	}
	_, summary, err := master.HandIn(context.Background(), NewGrader(nil), mark.WorkOf(nb))
	fmt.Fprint(stdout, summary)
	return err
}

func pack(args []string, _, _ io.Writer) error {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	err := errors.Join(archive.AddFS(os.DirFS(args[1])), archive.Close())
	return errors.Join(err, os.WriteFile(args[0], data.Bytes(), 0o600))
}

func unpack(args []string, stdout, _ io.Writer) error {
	archive, err := zip.OpenReader(args[0])
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		content, readErr := fs.ReadFile(archive, entry.Name)
		err = errors.Join(err, readErr)
		fmt.Fprintf(stdout, "== %s\n%s", entry.Name, content)
	}
	return errors.Join(err, archive.Close())
}

func replace(args []string, _, _ io.Writer) error {
	content, err := os.ReadFile(args[0])
	if !bytes.Contains(content, []byte(args[1])) {
		return errors.Join(err, fmt.Errorf("there is no %q in:\n%s", args[1], content))
	}
	return os.WriteFile(args[0], bytes.Replace(content, []byte(args[1]), []byte(args[2]), 1), 0o600)
}

func named(args []string, _, _ io.Writer) error {
	content, err := os.ReadFile(args[0])
	for _, name := range args[1:] {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, content, 0o600))
	}
	return err
}

// OpenMaster reads a master's file.
func OpenMaster(path string) (*master.Master, error) {
	nb, err := nbfile.Open(path)
	if err != nil {
		return nil, err
	}
	return master.Open(nb, filepath.Dir(path))
}
