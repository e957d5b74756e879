package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/setup"
)

// An executor runs notebooks for the commands run and render. It sets a kernel up when a notebook first needs it.
type executor struct {
	carried
	engineFlag
	usual, yaegi *setup.Kernel
}

// kernel returns a ready kernel: the one that --engine names, or else the one that the notebook was saved with.
func (e *executor) kernel(ctx context.Context, nb *ipynb.Notebook) (*setup.Kernel, error) {
	flag, ready := e.engineFlag, &e.usual
	if flag.Engine == nil && nb.Kernel() == setup.YaegiName {
		flag.Engine, ready = new("yaegi"), &e.yaegi
	}
	if *ready == nil {
		k, err := flag.userKernel(ctx, e.files)
		if err == nil {
			err = prepare(ctx, k)
		}
		if err != nil {
			return nil, err
		}
		*ready = k
	}
	return *ready, nil
}

func (e *executor) run(ctx context.Context, path string, nb *ipynb.Notebook, options client.Options) error {
	k, err := e.kernel(ctx, nb)
	if err != nil {
		return err
	}
	err = client.Run(ctx, kernelFor(k, path), nb, options)
	if failed, ok := errors.AsType[*client.CellError](err); ok && k.OnGoNB() && strings.Contains(failed.Err.Error(), "non-declaration statement") {
		return fmt.Errorf("%w\nStatements with no %%%% above them, as in a gophernotes notebook, run with --engine yaegi", err)
	}
	return err
}

// kernelFor names the notebook to its kernel as Jupyter does, for the hand-in step.
func kernelFor(k *setup.Kernel, path string) client.Launcher {
	return func(connectionFile string) *exec.Cmd {
		cmd := k.Command(connectionFile)
		absolute, _ := filepath.Abs(path) // it has just been read
		cmd.Env = append(cmd.Environ(), "JPY_SESSION_NAME="+absolute)
		return cmd
	}
}
