package terminal

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"os/exec"
	"slices"
	"strings"
	"time"

	"queenslab/internal/process"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/source"
)

// verifyTime is how long the compiled program may run.
const verifyTime = time.Minute

func (p *terminal) verify(ctx context.Context, _ *source.Source) error {
	src, differences, err := p.Program()
	if err != nil {
		return err
	}
	if err := needCompiler(":verify"); err != nil {
		return err
	}
	var ours strings.Builder
	var pointless, doubts []string
	for _, e := range p.Entries {
		if !e.Exported() {
			continue
		}
		text, cut := p.Output(e)
		ours.WriteString(text)
		if cut {
			return fmt.Errorf("an input printed more than %d MB, which is too much to compare", prompt.MaxRecording>>20)
		}
		for _, u := range e.Units {
			pointless, doubts = append(pointless, unrepeatable(u)...), append(doubts, unordered(u)...)
		}
	}
	if p.interactive {
		p.screen.say("Compiling…")
	}
	theirs, err := p.compileAndRun(ctx, src, pointless == nil, ours.Len())
	list := func(items []string) string { slices.Sort(items); return strings.Join(slices.Compact(items), ", ") }
	switch {
	case ctx.Err() != nil:
		return eval.ErrInterrupted
	case err != nil && differences != nil:
		return fmt.Errorf("%w\nThe program %s.", err, strings.Join(differences, ", and ")) //nolint:staticcheck // a sentence of its own
	case err != nil:
		return err
	case pointless != nil:
		p.screen.say("The compiler accepts the inputs. Comparing their output would be pointless, since randomness, time or input can change it: they use " + list(pointless) + ".")
	case theirs == ours.String():
		p.screen.say(fmt.Sprintf("The compiler agrees: the same %s of output.", prompt.Plural(len(slices.Collect(strings.Lines(theirs))), "line")))
	case differences != nil:
		p.screen.say(firstDifference(ours.String(), theirs) + "\nThat proves nothing, since the program " + strings.Join(differences, ", and ") + ".")
	case doubts != nil:
		p.screen.say(firstDifference(ours.String(), theirs) + "\nThat proves nothing, since the output can depend on " + list(doubts) + ".")
	default:
		return errors.New(firstDifference(ours.String(), theirs) + "\nUnless the line holds an address, the fault is the prompt's and not yours; :export keeps the program.")
	}
	return nil
}

func firstDifference(ours, theirs string) string {
	a, b := strings.Split(ours, "\n"), strings.Split(theirs, "\n")
	i := 0
	for i < len(a)-1 && i < len(b)-1 && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("The compiler's output differs at line %d.\n    prompt:   %q\n    compiler: %q", i+1, prompt.Shorten(a[i], 200), prompt.Shorten(b[i], 200))
}

// unrepeatable lists what the unit uses that gives other values each time.
func unrepeatable(u *typecheck.Unit) (names []string) {
	for _, obj := range u.Info.Uses {
		if obj.Pkg() == nil || obj.Pkg().Scope().Lookup(obj.Name()) != obj {
			continue
		}
		_, isFunction := obj.(*types.Func)
		name := obj.Pkg().Name() + "." + obj.Name()
		switch name {
		case "queens.RandomGenotype", "queens.Mutate", "time.Now", "time.Since", "time.Until", "os.Stdin", "os.Args", "os.Getpid", "fmt.Scan", "fmt.Scanf", "fmt.Scanln":
			names = append(names, name)
		default:
			if isFunction && obj.Pkg().Name() == "rand" && !strings.HasPrefix(obj.Name(), "New") {
				names = append(names, name)
			}
		}
	}
	return names
}

// unordered lists what the unit does in an order that Go leaves open.
func unordered(u *typecheck.Unit) (reasons []string) {
	for _, item := range u.Items {
		for n := range ast.Preorder(item.Node) {
			switch n := n.(type) {
			case *ast.GoStmt, *ast.SelectStmt:
				reasons = append(reasons, "the order of goroutines")
			case *ast.RangeStmt:
				if _, ok := u.Info.TypeOf(n.X).Underlying().(*types.Map); ok {
					reasons = append(reasons, "the order of a map")
				}
			case *ast.Ident:
				if pkg, ok := u.Info.Uses[n].(*types.PkgName); ok && slices.Contains([]string{"maps", "os", "sync", "time", "check"}, pkg.Imported().Name()) {
					reasons = append(reasons, "package "+pkg.Imported().Name())
				}
			}
		}
	}
	return reasons
}

// compileAndRun returns a little more than the expected length of the program's output at most.
func (p *terminal) compileAndRun(ctx context.Context, src string, run bool, expected int) (string, error) {
	m, binary, err := p.build(ctx, src)
	if err != nil {
		return "", err
	}
	defer func() { _ = m.Remove() }()
	if !run {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, verifyTime)
	defer cancel()
	var stdout, stderr strings.Builder
	upTo := func(out *strings.Builder, limit int) writerFunc {
		return func(text string) (int, error) {
			out.WriteString(text[:min(len(text), max(0, limit-out.Len()))])
			return len(text), nil
		}
	}
	// In the scratch folder, so that inputs which write files do not write the user's a second time.
	program := exec.Command(binary)
	program.Dir, program.Stdout, program.Stderr = m.Dir, upTo(&stdout, expected+1000), upTo(&stderr, 500)
	if _, _, err := process.Output(ctx, program); ctx.Err() != nil {
		return "", fmt.Errorf("the compiled program was still running after %v", verifyTime)
	} else if err != nil {
		reason, _, _ := strings.Cut(stderr.String(), "\n\n")
		return "", fmt.Errorf("the compiled program failed, though the inputs did not: %w\n%s", err, reason)
	}
	return stdout.String(), nil
}
