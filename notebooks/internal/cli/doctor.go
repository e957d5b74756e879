package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"queenslab/internal/cachedir"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/jupyter/server"
	"queenslab/notebooks/internal/setup"
)

type doctorCommand struct{ carried }

// A checkup prints findings as they come, and remembers whether any was a problem.
type checkup struct {
	ctx     context.Context
	failure error
}

func (c *checkup) say(verdict, topic, format string, args ...any) {
	if c.ctx.Err() != nil {
		return // an interrupted check has found nothing
	}
	if verdict == "PROBLEM" {
		c.failure = explained{}
	}
	const indent = "\n                      "
	fmt.Printf("%-8s %-12s %s\n", verdict, topic, strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", indent))
}

// Run looks, and mends nothing.
func (d *doctorCommand) Run(ctx context.Context) error {
	cache, err := cachedir.User(io.Discard)
	if err != nil {
		return err
	}
	c := &checkup{ctx: ctx}
	if k, err := (engineFlag{}).choose(ctx, cache, d.files); err != nil {
		c.say("PROBLEM", "Go", "%v", err)
	} else {
		switch {
		case k.OnGoNB():
			c.say("ok", "Go", "%s", k.GoVersion)
		case runtime.GOOS == "windows":
			c.say("ok", "Go", "not needed: on Windows, cells run on yaegi")
		default:
			c.say("note", "Go", "there is no go command on the PATH, so cells run on yaegi. For GoNB, install Go from https://go.dev/dl/")
		}
		c.kernel(k)
		c.registration(k)
	}
	c.jupyter(cache)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return c.failure
}

func (c *checkup) kernel(k *setup.Kernel) {
	if _, err := os.ReadDir(k.Dir); err != nil && !os.IsNotExist(err) {
		c.say("PROBLEM", "Kernel", "cannot use the cache: %v\nSet QUEENSLAB_CACHE to a folder that you can write.", err)
		return
	}
	if missing := k.Missing(); missing != nil {
		c.say("PROBLEM", "Kernel", "%s lacks %s\nRun \"queenslab lab\" or \"queenslab install\".", k.Dir, strings.Join(missing, ", and "))
		return
	}
	if err := tryCell(c.ctx, k); err != nil {
		c.say("PROBLEM", "Kernel", "a trial cell failed: %v\nRun \"queenslab install\" while online. If that does not help, delete %s first.", err, k.Dir)
		return
	}
	if !k.OnGoNB() {
		c.say("ok", "Kernel", "ran a trial cell on yaegi")
		return
	}
	c.say("ok", "Kernel", "ran a trial cell, from %s", k.Dir)
	if k.HasCompletion() {
		c.say("ok", "Completion", "gopls is built")
	} else {
		c.say("note", "Completion", "gopls is not built, so Tab knows no other modules. \"queenslab lab\" and \"queenslab install\" build it.")
	}
}

func tryCell(ctx context.Context, k *setup.Kernel) error {
	s, err := client.Start(ctx, k.Command, os.TempDir())
	if err != nil {
		return err
	}
	defer s.Close()
	const cell = "import \"queenslab/queens\"\nimport \"queenslab/notebooks/show\"\n%%\nshow.Board(queens.Board{2, 4, 1, 3})"
	result, err := s.Execute(ctx, cell, 3*time.Minute)
	switch {
	case err != nil:
		return err
	case result.Failed:
		return errors.New(result.Cause())
	case len(result.Outputs) == 0:
		return errors.New("it showed no board")
	}
	return nil
}

func (c *checkup) registration(k *setup.Kernel) {
	dir, err := setup.UserDataDir()
	if err != nil {
		c.say("note", "Registered", "cannot tell: %v", err)
		return
	}
	switch file := setup.SpecPath(dir); k.Registration(dir) {
	case setup.Current:
		c.say("ok", "Registered", "%s", file)
	case setup.Unregistered:
		c.say("note", "Registered", "no, and \"queenslab lab\" does not need it. For your own Jupyter or VS Code, run \"queenslab install\".")
	case setup.Outdated:
		c.say("PROBLEM", "Registered", "%s starts another version of queenslab\nRun \"queenslab install\".", file)
	case setup.Foreign:
		c.say("PROBLEM", "Registered", "%s is damaged, or uses another cache\nRun \"queenslab install\".", file)
	}
}

func (c *checkup) jupyter(cache cachedir.Cache) {
	if app, found := server.Find(c.ctx, cache); found {
		c.say("ok", "Jupyter", "%s", app)
	} else if tool, err := server.Installer(cache); err != nil {
		c.say("PROBLEM", "Jupyter", "%v", err)
	} else {
		c.say("note", "Jupyter", "none found. \"queenslab lab\" will install a private JupyterLab, trying %s first.", tool)
	}
}
