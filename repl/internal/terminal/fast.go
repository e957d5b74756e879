package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"strings"
	"time"

	"queenslab/internal/cachedir"
	"queenslab/internal/gocmd"
	"queenslab/internal/process"
	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/source"
	"queenslab/repl/transfer"
)

// slowInput is how long an input must take for :fast to be worth a mention.
const slowInput = 3 * time.Second

func (p *terminal) mentionFast(input string, took time.Duration) {
	if took > slowInput && !p.mentionedFast && !prompt.IsCommand(input) {
		p.mentionedFast = true
		p.screen.sayStyled(p.screen.paint(styleComment, "(:fast in front of an input compiles it, so that your own loops run some 50 times as fast)"))
	}
}

func (p *terminal) fast(ctx context.Context, code *source.Source) error {
	p.mentionedFast = true
	if err := needCompiler(":fast"); err != nil {
		return err
	}
	return prompt.EvaluateCompiled(ctx, p.Prompt, code, p.runCompiled)
}

func needCompiler(command string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New(command + " needs the Go compiler, and there is no go command on the PATH")
	}
	return nil
}

// importable is the part of Queens Lab's source that a session's program may need.
var importable = []string{"go.mod", "go.sum", "internal", "queens", "repl", "notebooks/show"}

// build compiles a program in a new module, which the caller must remove unless there is an error.
func (p *terminal) build(ctx context.Context, src string) (m *gocmd.Module, binary string, err error) {
	m, err = gocmd.NewModule()
	if err != nil {
		return nil, "", err
	}
	err = m.Write("main.go", src)
	if err == nil && strings.Contains(src, `"queenslab/`) {
		err = p.useLibrary(ctx, m)
	}
	if err == nil {
		binary, err = m.Build(ctx)
	}
	if err != nil {
		return nil, "", errors.Join(err, m.Remove())
	}
	return m, binary, nil
}

// useLibrary keeps our source in one place, so that the go command compiles it only once.
func (p *terminal) useLibrary(ctx context.Context, m *gocmd.Module) error {
	files, err := cachedir.ReadSource(p.source, importable)
	if err != nil {
		return err
	}
	cache, err := cachedir.User(p.screen.stderr)
	if err != nil {
		return err
	}
	dir, err := cache.Unpack(ctx, "library", files)
	if err != nil {
		return err
	}
	return m.Use(dir)
}

// runCompiled is a [prompt.Compiler].
func (p *terminal) runCompiled(ctx context.Context, program *source.Source, message []byte, stdout io.Writer) ([]byte, error) {
	m, binary, err := p.build(ctx, program.Text)
	if failure, ok := errors.AsType[gocmd.Failure](err); ok {
		return nil, fmt.Errorf("the compiler refuses what the prompt accepts; run it without :fast:\n%w", cmp.Or(diagnostic.CompilerErrors(program, string(failure)), err))
	} else if ctx.Err() != nil && err != nil {
		return nil, eval.ErrInterrupted
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = m.Remove() }()
	if err := m.Write(transfer.InputFile, string(message)); err != nil {
		return nil, err
	}
	stderr := &diagnostic.CrashFilter{To: p.screen.programErrors()}
	cmd := exec.Command(binary, m.Dir)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.WaitDelay = math.MaxInt64 // a slow reader of our output, such as a pager, must still get all of it
	_, _, err = process.Output(ctx, cmd)
	exit, exited := errors.AsType[*exec.ExitError](err)
	if exited && ctx.Err() == nil {
		if crash, _ := diagnostic.ReadCrash(program, stderr.Held()); crash != nil {
			for i, call := range crash.Calls { // the input's parts are main.func1 and so on, and their literals are numbered after that
				if number, inInput := strings.CutPrefix(call.Function, "main.func"); inInput {
					crash.Calls[i].Function = strings.Replace(strings.TrimLeft(number, "0123456789"), ".", "func", 1)
				}
			}
			return nil, crash
		}
	}
	stderr.Release()
	switch {
	case ctx.Err() != nil:
		return nil, eval.ErrInterrupted
	case exited && exit.Exited():
		return nil, eval.Exit(exit.ExitCode())
	case err != nil:
		return nil, fmt.Errorf("the compiled program was stopped: %w", err)
	}
	if problem, err := os.ReadFile(m.Path(transfer.ProblemFile)); err == nil {
		return nil, fmt.Errorf("%s, which cannot travel between the prompt and a compiled program; the variables are as they were", problem)
	}
	answer, err := os.ReadFile(m.Path(transfer.OutputFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, eval.Exit(0)
	}
	return answer, err
}
