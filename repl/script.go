package repl

import (
	"context"
	"errors"
	"go/types"
	"io"
	"slices"
	"strings"

	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
)

// A transcript is Go with comments, so any editor shows it well. It starts with
// the header, and the marker stands before each input.
const (
	transcriptHeader = "// queenslab transcript, format "
	transcriptFormat = "1"
	inputMarker      = "//>"
)

// A script is a sequence of inputs in a pipe or a file.
type script struct {
	name   string
	in     *stdin
	lines  []string // read, and not yet used
	line   int      // lines used
	marked bool     // it is a transcript
	ahead  []*typecheck.Source
	// inherited is what the session's names meant when a file began.
	inherited map[string]types.Object
}

func (s *script) peek(ctx context.Context) (string, error) {
	if len(s.lines) == 0 {
		text, err := s.in.readLine(ctx)
		if err != nil {
			return "", err
		}
		s.lines = strings.Split(strings.TrimSuffix(typecheck.Clean(text), "\n"), "\n")
	}
	return s.lines[0], nil
}

// next returns the lines up to the end of a complete input, or up to a transcript's next marker.
func (s *script) next(ctx context.Context) (*typecheck.Source, error) {
	if len(s.ahead) > 0 {
		source := s.ahead[0]
		s.ahead = s.ahead[1:]
		return source, nil
	}
	source := &typecheck.Source{Name: s.name, LineShift: s.line}
	var text strings.Builder
	for {
		line, err := s.peek(ctx)
		isMarker := s.marked && strings.TrimSpace(line) == inputMarker && !incomplete(source.Text)
		if text.Len() > 0 && (errors.Is(err, io.EOF) || isMarker) {
			return source, nil
		} else if err != nil {
			return nil, err
		}
		s.lines, s.line = s.lines[1:], s.line+1
		if format, ok := strings.CutPrefix(line, transcriptHeader); ok && text.Len() == 0 {
			if s.marked = true; strings.TrimSpace(format) != transcriptFormat {
				return nil, errors.New(s.name + " was saved by a newer queenslab")
			}
		} else if isMarker {
			source.LineShift = s.line
			continue
		}
		if text.WriteString(line + "\n"); text.Len() > maxSource {
			return nil, errTooLarge
		}
		if source.Text = text.String(); !s.marked && mayEnd(line, source.Text) && !incomplete(source.Text) {
			return source, nil
		}
	}
}

// mayEnd spares a very long block from being scanned again after each indented line.
func mayEnd(line, text string) bool {
	return len(text) < 1<<14 || strings.ContainsAny(line, "})`/") && !strings.HasPrefix(line, "\t\t") && !strings.HasSuffix(line, ",")
}

// incomplete is check.Incomplete for an input that may be a command.
func incomplete(text string) bool {
	if !isCommand(text) {
		return typecheck.Incomplete(text)
	}
	name, argument := splitCommand(text)
	c := findCommand(name)
	return c != nil && c.takesCode && typecheck.Incomplete(argument)
}

// onlyDeclares reports whether source has no statement or command in it.
func onlyDeclares(source *typecheck.Source) bool {
	for _, chunk := range typecheck.Split(source) {
		if chunk.Kind == typecheck.Statement {
			return false
		}
	}
	return true
}

func startsFile(source *typecheck.Source) bool {
	chunks := typecheck.Split(source)
	return len(chunks) > 0 && chunks[0].Kind == typecheck.PackageClause
}

// declarationsAhead returns the inputs that follow, for as long as they only declare. It uses none up.
func (s *script) declarationsAhead(ctx context.Context, enough func([]*typecheck.Source) bool) (declarations []*typecheck.Source, after *typecheck.Source) {
	defer func() {
		if after != nil {
			s.ahead = append([]*typecheck.Source{after}, s.ahead...)
		}
		s.ahead = append(declarations[:len(declarations):len(declarations)], s.ahead...)
	}()
	for {
		source, err := s.next(ctx)
		if err != nil || !onlyDeclares(source) || startsFile(source) {
			return declarations, source
		}
		if declarations = append(declarations, source); enough(declarations) {
			return declarations, nil
		}
	}
}

func join(first *typecheck.Source, rest []*typecheck.Source) *typecheck.Source {
	var text strings.Builder
	text.WriteString(first.Text)
	for _, source := range rest {
		text.WriteString(source.Text)
	}
	return &typecheck.Source{Name: first.Name, LineShift: first.LineShift, Text: text.String()}
}

// maxForward is how many declarations ahead a script's declaration may refer.
const maxForward = 100

// step runs the script's next input. Declarations are taken together where
// they must be: in a whole file, and where one refers to a later one.
func (p *prompt) step(ctx context.Context, s *script, source *typecheck.Source) error {
	if s.marked || strings.TrimSpace(source.Text) == "" || !onlyDeclares(source) {
		return p.enter(ctx, source)
	}
	if startsFile(source) {
		rest, after := s.declarationsAhead(ctx, func([]*typecheck.Source) bool { return false })
		if after != nil && strings.TrimSpace(after.Text) == "main()" {
			rest = append(rest, after) // or it would run twice
		}
		s.ahead = s.ahead[len(rest):]
		return p.evaluate(ctx, join(source, rest))
	}
	awaited := p.awaited(ctx, s, source)
	var input *eval.Input
	var err error
	early := p.comesEarly(source, awaited)
	if !early {
		input, err = p.compile(source)
	}
	if early || missingName(err) {
		s.declarationsAhead(ctx, func(rest []*typecheck.Source) bool {
			joined := join(source, rest)
			if p.comesEarly(joined, awaited) {
				return false
			}
			longer, longerErr := p.session.Compile(joined)
			if longerErr == nil {
				source, input, err = joined, longer, nil
			}
			return !missingName(longerErr) || len(rest) >= maxForward
		})
		for len(s.ahead) > 0 && s.ahead[0].LineShift < source.LineShift+strings.Count(source.Text, "\n") {
			s.ahead = s.ahead[1:]
		}
	}
	if early && input == nil {
		return p.evaluate(ctx, source) // a later declaration is wrong, and will say so itself
	}
	if input == nil {
		return err
	}
	return p.run(ctx, source, input)
}

// awaited returns the names from before a file that the declarations after source will replace.
// A file's own declarations mean each other, so that loading it again does what it did the first time.
func (p *prompt) awaited(ctx context.Context, s *script, source *typecheck.Source) (names []string) {
	if len(s.inherited) == 0 {
		return nil
	}
	rest, _ := s.declarationsAhead(ctx, func(rest []*typecheck.Source) bool { return len(rest) == maxForward })
	p.session.Inspect(func(c *typecheck.Checker) {
		names = slices.DeleteFunc(c.Declares(join(source, rest)), func(name string) bool {
			return s.inherited[name] == nil || s.inherited[name] != c.Lookup(name)
		})
	})
	return names
}

// comesEarly reports whether source mentions an awaited name without declaring it.
func (p *prompt) comesEarly(source *typecheck.Source, awaited []string) bool {
	if len(awaited) == 0 {
		return false
	}
	var own []string
	p.session.Inspect(func(c *typecheck.Checker) { own = c.Declares(source) })
	return slices.ContainsFunc(typecheck.Words(source.Text), func(word string) bool {
		return slices.Contains(awaited, word) && !slices.Contains(own, word)
	})
}

func missingName(err error) bool {
	problem, ok := errors.AsType[*typecheck.Error](err)
	return ok && problem.Missing
}

// readPiped runs standard input as a script. Ctrl-C stops the input that is running, or else the prompt.
func (p *prompt) readPiped() error {
	s := &script{name: "stdin", in: p.stdin}
	for {
		err := p.interruptible(func(ctx context.Context) error {
			source, err := s.next(ctx)
			switch {
			case errors.Is(err, io.EOF):
				return quit{}
			case ctx.Err() != nil:
				return quit{new(statusInterrupted)}
			case err != nil:
				p.fail(err)
				return quit{}
			}
			return p.step(ctx, s, source)
		})
		if q, ok := errors.AsType[quit](p.settle(err)); ok {
			if p.session.StopAll(); q.status != nil {
				return *q.status
			} else if p.failed.Load() {
				return statusFailed
			}
			return nil
		}
	}
}

// runScript runs a file's inputs, and goes on after those that fail.
func (p *prompt) runScript(ctx context.Context, name, text string) error {
	s := &script{name: name, in: newStdin(strings.NewReader(text)), inherited: map[string]types.Object{}}
	p.session.Inspect(func(c *typecheck.Checker) {
		for _, obj := range c.Names() {
			s.inherited[obj.Name()] = obj
		}
	})
	for {
		source, err := s.next(context.WithoutCancel(ctx))
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case ctx.Err() != nil:
			return eval.ErrInterrupted
		case strings.TrimSpace(source.Text) == "":
			continue
		}
		if err = p.step(ctx, s, source); errors.Is(err, eval.ErrInterrupted) {
			return err
		}
		if err := p.settle(err); err != nil {
			return err
		}
	}
}
