package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/export"
	"queenslab/repl/internal/store"
)

// filePath reads a name as people type or drag it: perhaps quoted, perhaps from ~.
func filePath(argument string) string {
	if n := len(argument); n > 1 && argument[0] == argument[n-1] && strings.ContainsRune("\"'`", rune(argument[0])) {
		argument = argument[1 : n-1]
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(argument, "~/") {
		return home + argument[1:]
	}
	return argument
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

const maxLoadDepth = 10

func (p *prompt) load(ctx context.Context, argument *typecheck.Source) error {
	path := filePath(argument.Text)
	if strings.HasSuffix(path, ".ipynb") {
		return fmt.Errorf("%s is a notebook: open it with queenslab lab, or run it with queenslab run", path)
	}
	text, err := readSource(path)
	if err != nil {
		return err
	}
	if strings.ContainsRune(text, 0) {
		return fmt.Errorf("%s is not a text file", path)
	}
	if p.loading == maxLoadDepth {
		return fmt.Errorf("files load each other more than %d deep; does %s load itself?", maxLoadDepth, path)
	}
	p.loading++
	defer func() { p.loading-- }()
	return p.runScript(ctx, path, text)
}

func (p *prompt) save(ctx context.Context, argument *typecheck.Source) error {
	if len(p.entries) == 0 {
		return errors.New("there are no inputs to save yet")
	}
	var text strings.Builder
	text.WriteString(transcriptHeader + transcriptFormat + "\n// Run it again at the prompt with :load.\n")
	for _, e := range p.entries {
		text.WriteString("\n" + inputMarker + "\n")
		if e.repeatable() {
			text.WriteString(e.text + "\n")
		} else {
			text.WriteString("// This input did not finish:\n// " + strings.ReplaceAll(e.text, "\n", "\n// ") + "\n")
		}
	}
	return p.writeFile(ctx, filePath(argument.Text), text.String(), "Saved "+plural(len(p.entries), "input"))
}

// program returns the inputs as one program, and says how that differs from the session.
func (p *prompt) program() (source string, differences []string, err error) {
	var units []*typecheck.Unit
	failed := 0
	for _, e := range p.entries {
		if e.err != nil {
			failed++
		}
		if e.exported() {
			units = append(units, e.units...)
		}
	}
	if len(units) == 0 {
		return "", nil, errors.New("no input has run yet")
	}
	if failed > 0 {
		differences = append(differences, "leaves out what failed or did not finish in "+plural(failed, "input"))
	}
	for _, u := range units {
		for _, method := range u.Late {
			differences = append(differences, "has "+method+" from the start, where earlier inputs did without it")
		}
	}
	p.session.Inspect(func(c *typecheck.Checker) { source, err = export.Program(c, units) })
	return source, differences, err
}

func (p *prompt) export(ctx context.Context, argument *typecheck.Source) error {
	source, differences, err := p.program()
	if err != nil {
		return err
	}
	for _, difference := range differences {
		p.screen.note("the program " + difference)
	}
	if strings.Contains(source, `"queenslab/`) {
		p.screen.note("the program imports queenslab, so go run it inside the Queens Lab folder, or use queenslab repl FILE")
	}
	return p.writeFile(ctx, filePath(argument.Text), source, "Wrote the program")
}

// writeFile puts the whole file in place or none of it, and replaces one only if the user agrees.
func (p *prompt) writeFile(ctx context.Context, path, text, done string) error {
	mode, place := fs.FileMode(0o644), createLink
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not an ordinary file; choose another name", path)
		}
		if !p.confirm(ctx, path+" exists. Replace it?") {
			return fmt.Errorf("%s exists, and was left as it is; choose another name", path)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode, place = info.Mode().Perm(), os.Rename
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".queenslab-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(staged.Name()) }()
	_, err = staged.WriteString(text)
	if err = errors.Join(err, staged.Sync(), staged.Close(), os.Chmod(staged.Name(), mode)); err == nil {
		err = place(staged.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if p.interactive {
		p.screen.say(done + " to " + path + ".")
	}
	return nil
}

// createLink is os.Rename that will not replace a file, on the file systems that allow that.
func createLink(from, to string) error {
	err := os.Link(from, to)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return os.Rename(from, to)
	}
	return err
}

func (p *prompt) confirm(ctx context.Context, question string) bool {
	if !p.interactive {
		return false
	}
	fmt.Fprint(p.screen.stdout, question+" [y/N] ")
	answer, err := p.stdin.readLine(ctx)
	if err != nil {
		fmt.Fprintln(p.screen.stdout)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

func (p *prompt) edit(ctx context.Context, argument *typecheck.Source) error {
	if !p.interactive {
		return errNeedsTerminal
	}
	before := p.last
	if argument.Text != "" {
		if before = p.definition(argument.Text); before == "" {
			return fmt.Errorf("you have declared no function, method or type called %s", argument.Text)
		}
	}
	file, err := os.CreateTemp("", "queenslab-*.go")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(strings.TrimSpace(before) + "\n")
	if err = errors.Join(err, file.Close()); err == nil {
		err = runEditor(file.Name())
	}
	if err != nil {
		return err
	}
	after, err := readSource(file.Name())
	if after = strings.TrimSpace(after); err != nil {
		return err
	} else if after == strings.TrimSpace(before) || after == "" {
		p.screen.say("Nothing was changed, so nothing was run.")
		return nil
	}
	p.screen.say(p.screen.highlight(after))
	p.remember(after)
	return p.evaluate(ctx, &typecheck.Source{Name: argument.Name, Text: after})
}

func runEditor(path string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	for _, usual := range []string{"nano", "notepad", "vi"} {
		if _, err := exec.LookPath(usual); editor == "" && err == nil {
			editor = usual
		}
	}
	if strings.TrimSpace(editor) == "" {
		return errors.New("no editor was found; set EDITOR to yours")
	}
	words := []string{editor}
	if _, err := exec.LookPath(editor); err != nil { // a command with flags, as in "code --wait"
		if words = strings.Fields(editor); runtime.GOOS != "windows" {
			words = []string{"sh", "-c", editor + ` "$@"`, "editor"}
		}
	}
	cmd := exec.Command(words[0], append(words[1:], path)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stdout
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor %s failed, so nothing was run: %w", editor, err)
	}
	return nil
}

// replay is never done unasked: random values would change, and the crash might come back.
func (p *prompt) replay(ctx context.Context, _ *typecheck.Source) error {
	if !p.interactive {
		return errNeedsTerminal
	}
	lost := store.FindLost(p.stateDir)
	if lost == nil {
		return errors.New("no prompt has crashed or been killed, so there is nothing to replay")
	}
	for i, input := range lost.Inputs {
		p.screen.say(p.screen.paint(styleComment, "replay> ") + p.screen.highlight(input.Text))
		if input.Lingers && !p.confirm(ctx, "This left goroutines running, and they may have caused the crash. Run it?") {
			if ctx.Err() != nil {
				return eval.ErrInterrupted
			}
			p.screen.say("Skipped. It is in your history.")
			continue
		}
		err := p.evaluate(ctx, &typecheck.Source{Name: fmt.Sprint("replayed ", i+1), Text: input.Text})
		if errors.Is(err, eval.ErrInterrupted) {
			return err
		}
		_ = p.settle(err)
	}
	if lost.Running != "" {
		p.screen.say("This input was running at the end, so it was not replayed. It is in your history:\n" + p.screen.highlight(lost.Running))
	}
	if p.journal == nil {
		return nil // the old journal is still the only copy
	}
	return lost.Remove()
}
