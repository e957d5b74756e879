package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"queenslab/internal/atomicfile"
	"queenslab/internal/text"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/project"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/internal/store"
	"queenslab/repl/notebook/walkthrough"
	"queenslab/repl/source"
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

const maxLoadDepth = 10

func (p *terminal) load(ctx context.Context, argument *source.Source) error {
	paths := filePaths(argument.Text)
	path := paths[0]
	if walkthrough.IsNotebook(path) {
		return p.loadNotebook(ctx, path)
	}
	var names []string // of the files' sources
	settle := func(err error) error {
		problem, ok := errors.AsType[*source.Error](err)
		if ok {
			for _, name := range names {
				p.noteLoaded(name, loadedFile{path: name, argument: argument.Text})
			}
		}
		if errors.Is(err, eval.ErrInterrupted) {
			return err
		}
		err = p.settle(err)
		if ok && problem.Missing && len(paths) == 1 {
			p.mentionNeighbours(path, ":load")
		}
		return err
	}
	if info, err := os.Stat(path); err == nil && (info.IsDir() || strings.HasSuffix(path, ".go")) {
		switch packages, err := readProject(paths); {
		case err != nil:
			return err
		case info.IsDir() || len(paths) > 1 || len(packages) > 1:
			for _, file := range packages[len(packages)-1].Files {
				names = append(names, file.Name)
				p.noteLoaded(file.Name, loadedFile{path: file.Name, argument: argument.Text, text: file.Text})
			}
			return settle(p.LoadPackages(ctx, ":load "+argument.Text, packages))
		}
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
	names = []string{path}
	p.noteLoaded(path, loadedFile{path: path, argument: argument.Text, text: text})
	p.loading++
	defer func() { p.loading-- }()
	return p.Load(ctx, path, text, settle)
}

// filePaths reads the name of one file or folder, or else of several Go files, perhaps as a pattern.
func filePaths(argument string) (paths []string) {
	whole := filePath(argument)
	if _, err := os.Stat(whole); err == nil {
		return []string{whole}
	}
	for _, word := range regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`).FindAllString(argument, -1) {
		word = filePath(word)
		if !strings.HasSuffix(word, ".go") {
			return []string{whole}
		}
		matches, _ := filepath.Glob(word)
		matches = slices.DeleteFunc(matches, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
		if len(matches) == 0 {
			matches = []string{word}
		}
		paths = append(paths, matches...)
	}
	return paths
}

func readProject(paths []string) ([]source.Package, error) {
	program, err := project.Read(paths, readSource)
	if err != nil {
		return nil, err
	}
	if program.OldSeed {
		err = os.Setenv("GODEBUG", "randseednop=0,"+os.Getenv("GODEBUG"))
	}
	return program.Packages, err
}

// mentionNeighbours follows an undefined name in a Go file, which another in its folder may declare.
func (p *terminal) mentionNeighbours(path, command string) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	if strings.HasSuffix(path, ".go") && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasSuffix(entry.Name(), ".go") && entry.Name() != filepath.Base(path)
	}) {
		p.screen.note(fmt.Sprintf("if the program has several files, name them all, or their folder: %s %s", command, dir))
	}
}

func (p *terminal) save(ctx context.Context, argument *source.Source) error {
	if path := filePath(argument.Text); walkthrough.IsNotebook(path) || walkthrough.IsPage(path) {
		return p.exportWalkthrough(ctx, path)
	}
	if len(p.Entries) == 0 {
		return errors.New("there are no inputs to save yet")
	}
	return p.writeFile(ctx, filePath(argument.Text), p.Transcript(), "Saved "+prompt.Plural(len(p.Entries), "input"))
}

func (p *terminal) export(ctx context.Context, argument *source.Source) error {
	if path := filePath(argument.Text); walkthrough.IsNotebook(path) || walkthrough.IsPage(path) {
		return p.exportWalkthrough(ctx, path)
	}
	src, differences, err := p.Program()
	if err != nil {
		return err
	}
	for _, difference := range differences {
		p.screen.note("the program " + difference)
	}
	if strings.Contains(src, `"queenslab/`) {
		p.screen.note("the program imports queenslab, so run it with: queenslab repl --compile " + argument.Text)
		src = "// This program imports Queens Lab. To run it: queenslab repl --compile FILE\n\n" + src
	}
	return p.writeFile(ctx, filePath(argument.Text), src, "Wrote the program")
}

// writeFile puts the whole file in place or none of it, and replaces one only if the user agrees.
func (p *terminal) writeFile(ctx context.Context, path, content, done string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = atomicfile.Create(path, []byte(content))
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not an ordinary file; choose another name", path)
	case !p.confirm(ctx, path+" exists. Replace it?"):
		return fmt.Errorf("%s exists, and was left as it is; choose another name", path)
	default:
		err = atomicfile.Write(path, []byte(content))
	}
	if err != nil {
		return err
	}
	if p.interactive {
		p.screen.say(done + " to " + path + ".")
	}
	return nil
}

func (p *terminal) confirm(ctx context.Context, question string) bool {
	if !p.interactive {
		return false
	}
	fmt.Fprint(p.screen.stdout, source.Printable(question)+" [y/N] ")
	answer, err := p.stdin.readLine(ctx)
	if err != nil {
		fmt.Fprintln(p.screen.stdout)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// replay is never done unasked: random values would change, and the crash might come back.
func (p *terminal) replay(ctx context.Context, _ *source.Source) error {
	if !p.interactive {
		return errNeedsTerminal
	}
	lost := store.FindLost(p.stateDir)
	if lost == nil {
		return errors.New("no prompt has crashed or been killed, so there is nothing to replay")
	}
	for i, input := range lost.Inputs {
		p.screen.sayStyled(p.screen.paint(styleComment, "replay> ") + p.highlight(source.Printable(input.Text)))
		if input.Lingers && !p.confirm(ctx, "This left goroutines running, and they may have caused the crash. Run it?") {
			if ctx.Err() != nil {
				return eval.ErrInterrupted
			}
			p.screen.say("Skipped. It is in your history.")
			continue
		}
		err := p.Enter(ctx, &source.Source{Name: fmt.Sprint("replayed ", i+1), Text: input.Text})
		if errors.Is(err, eval.ErrInterrupted) {
			return err
		}
		_ = p.settle(err)
	}
	if lost.Running != "" {
		p.screen.sayStyled("This input was running at the end, so it was not replayed. It is in your history:\n" + p.highlight(source.Printable(lost.Running)))
	}
	if p.journal == nil {
		return nil // the old journal is still the only copy
	}
	return lost.Remove()
}

func completeFile(typed string) (word string, names []string) {
	dir, word := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(filePath(dir)))
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() {
			names = append(names, name+"/")
		} else {
			names = append(names, name)
		}
	}
	return word, slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, word) })
}

func readSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(text.NewReader(file), prompt.MaxSource+1))
	if err == nil && len(data) > prompt.MaxSource {
		err = fmt.Errorf("%s: %w", path, prompt.ErrTooLarge)
	}
	return source.Clean(string(data)), err
}
