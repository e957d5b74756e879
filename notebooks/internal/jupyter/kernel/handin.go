package kernel

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/marking/sandbox"
)

const saveFirst = "Save first, and then run this cell again. The saved file does not have your latest code, and it is the file that gets marked.\n"

// handIn marks the saved notebook as grade does, so in processes that the kernel's state cannot reach.
func (k *kernel) handIn(ctx context.Context) error {
	saved := k.file.worksheet()
	onScreen, differs := k.file.applyTo(saved)
	if saved.Name == "" { // a client that keeps no file, so there is only what has run
		saved.Work = onScreen
	} else if differs {
		k.runner.Output.Print("stdout", saveFirst)
		return nil
	}
	r, done, err := k.sandbox()
	if err != nil {
		return err
	}
	defer done()
	if saved.file != nil {
		r.Data, _ = saved.file.DataFiles(filepath.Dir(saved.path)) // a check that misses one says so
	}
	grader := r.Grader()
	result, summary, err := master.HandIn(ctx, grader, saved.Work)
	if err != nil {
		return err
	}
	// Of two declarations, the one run last counts, so even the same code may come to another mark.
	unsaved, _, err := master.HandIn(ctx, grader, onScreen)
	if err == nil && unsaved.Total() != result.Total() {
		summary = saveFirst
	} else {
		summary += handInAdvice(saved.Name)
	}
	k.runner.Output.Print("stdout", summary)
	return err
}

func handInAdvice(file string) string {
	if file == "" {
		return "\nThat is the total of the cells that have run, as no saved worksheet was found.\n"
	}
	if strings.ContainsAny(file, " ()") {
		file = `"` + file + `"`
	}
	return fmt.Sprintf("\nThat is for the file as it was last saved. If you have typed since, save and run this again.\n"+
		"Then hand in %s. For a paper copy, print the page that this makes:\n    queenslab render --no-run %[1]s\n", file)
}

// sandbox returns a runner on this kernel's engine.
func (k *kernel) sandbox() (r *sandbox.Runner, done func(), err error) {
	r = &sandbox.Runner{Timeout: sandbox.DefaultTimeout}
	if k.gonb != nil {
		r.Dir, err = k.gonb.folder()
		if err != nil {
			return nil, nil, err
		}
		r.Go = func(dir string, args ...string) *exec.Cmd {
			cmd := exec.Command("go", args...)
			cmd.Dir = dir
			return cmd
		}
	}
	folder, err := process.TempFolder(r.Dir)
	if err != nil {
		return nil, nil, err
	}
	r.Dir = folder.Dir
	return r, func() { _ = folder.Remove() }, nil // or else the next one sweeps it up
}
