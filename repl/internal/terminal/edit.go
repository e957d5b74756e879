package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"queenslab/internal/process"
	"queenslab/repl/source"
)

// A loadedFile is where :load found some code.
type loadedFile struct {
	path       string
	argument   string // of :load
	text       string // as it was loaded, or "" if it did not compile
	isNotebook bool
}

// noteLoaded records where the source of this name came from.
func (p *terminal) noteLoaded(name string, file loadedFile) {
	if p.loaded == nil {
		p.loaded = map[string]loadedFile{}
	}
	if path, err := filepath.Abs(file.path); err == nil {
		file.path = path
		p.loaded[name] = file
	}
}

// edit changes code where it came from, so that the next :load does not undo the change.
func (p *terminal) edit(ctx context.Context, argument *source.Source) error {
	if !p.interactive {
		return errNeedsTerminal
	}
	code := source.Chunk{Source: &source.Source{Name: p.LastName, Text: p.Last}, End: len(p.Last)}
	if argument.Text != "" {
		code = p.Declaration(argument.Text)
		if code.Source == nil {
			return fmt.Errorf("you have declared no function, method or type called %s", argument.Text)
		}
	}
	if file, isLoaded := p.loaded[code.Source.Name]; file.isNotebook {
		p.screen.note("this changes only the session, and not " + filepath.Base(file.path) + ", so loading that again will undo it")
	} else if isLoaded {
		if _, err := os.Stat(file.path); err == nil {
			return p.editFile(ctx, file, code)
		}
		p.screen.note(file.path + " has gone, so this changes only the session")
	}
	return p.editCopy(ctx, argument.Name, code.Text())
}

const nothingChanged = "Nothing was changed, so nothing was run."

func (p *terminal) editCopy(ctx context.Context, name, before string) error {
	file, err := os.CreateTemp("", "queenslab-*.go")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(strings.TrimSpace(before) + "\n")
	err = errors.Join(err, file.Close())
	if err == nil {
		err = runEditor(file.Name(), 1)
	}
	if err != nil {
		return err
	}
	after, err := readSource(file.Name())
	after = strings.TrimSpace(after)
	if err != nil {
		return err
	} else if after == strings.TrimSpace(before) || after == "" {
		p.screen.say(nothingChanged)
		return nil
	}
	p.screen.sayStyled(p.highlight(source.Printable(after)))
	p.remember(after)
	return p.Evaluate(ctx, &source.Source{Name: name, Text: after})
}

// editFile enters the functions in which the file then differs from the session, which leaves
// the variables alone and does not run main. If anything else differs from what was loaded,
// whether it was edited now or earlier, it loads the file again.
func (p *terminal) editFile(ctx context.Context, file loadedFile, code source.Chunk) error {
	before, err := readSource(file.path)
	if err != nil {
		return err
	}
	heading, _, _ := strings.Cut(code.Text(), "{")
	if err := runEditor(file.path, 1+strings.Count(before[:max(0, strings.Index(before, heading))], "\n")); err != nil {
		return err
	}
	after, err := readSource(file.path)
	if err != nil {
		return err
	}
	if !slices.Equal(p.allButFunctions(file.text), p.allButFunctions(after)) {
		p.screen.say("Loading " + file.argument + " again.")
		return p.load(ctx, &source.Source{Text: file.argument})
	}
	// What is left out leaves its line ends behind, so that errors name the file's lines.
	changed, end := &source.Source{Name: code.Source.Name}, 0
	var names []string
	for _, chunk := range source.Split(&source.Source{Text: after}) {
		name := p.FunctionName(chunk)
		if name == "" && chunk.Kind != source.Import {
			continue
		}
		// A function that was redefined at the prompt stays so, unless it was edited now.
		known := p.Declaration(name)
		isBehind := name != "" && (known.Source == nil || known.Source.Name == changed.Name && known.Text() != chunk.Text())
		if isBehind || !strings.Contains(before, chunk.Text()) || chunk.Kind == source.Import {
			changed.Text += strings.Repeat("\n", strings.Count(after[end:chunk.Start], "\n")) + chunk.Text()
			end = chunk.End
			if !strings.HasPrefix(after[end:], "\n") {
				changed.Text += ";"
			}
			if name != "" {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		p.screen.say("No function has changed, so nothing was run.")
		return nil
	}
	if err := p.Evaluate(ctx, changed); err != nil {
		return err
	}
	p.screen.say("Took " + strings.Join(names, ", ") + " from " + changed.Name + ".")
	return nil
}

// allButFunctions returns the parts of a file that cannot be entered alone.
func (p *terminal) allButFunctions(text string) (parts []string) {
	for _, chunk := range source.Split(&source.Source{Text: text}) {
		if p.FunctionName(chunk) == "" && chunk.Kind != source.Import {
			parts = append(parts, chunk.Text())
		}
	}
	return parts
}

// runEditor opens a file, at a line if the editor is known to take one.
func runEditor(path string, line int) error {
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
		words = strings.Fields(editor)
		if runtime.GOOS != "windows" {
			words = []string{"sh", "-c", editor + ` "$@"`, "editor"}
		}
	}
	if slices.Contains([]string{"nano", "vi", "vim", "nvim", "emacs", "micro"}, filepath.Base(editor)) {
		words = append(words, fmt.Sprint("+", line))
	}
	cmd := exec.Command(words[0], append(words[1:], path)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stdout
	if err := <-process.Foreground(cmd); err != nil {
		return fmt.Errorf("the editor %s failed, so nothing was run: %w", editor, err)
	}
	return nil
}
