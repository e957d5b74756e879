package prompt

import (
	"bytes"
	"context"
	"errors"
	"go/token"
	"go/types"
	"io"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// A transcript is Go with comments, so any editor shows it well. It starts with
// the header, and the marker stands before each input.
const (
	transcriptHeader = "// queenslab transcript, format "
	transcriptFormat = "1"
	inputMarker      = "//>"
)

// A Script is a sequence of inputs in a pipe or a file.
type Script struct {
	prompt   *Prompt
	name     string
	readLine func(context.Context) (string, error)
	lines    []string // read, and not yet used
	line     int      // lines used
	marked   bool     // it is a transcript
	ahead    []*source.Source
	// inherited is what the session's names meant when a file began.
	inherited map[string]types.Object
}

// Script reads inputs from lines as they come.
func (p *Prompt) Script(name string, readLine func(context.Context) (string, error)) *Script {
	return &Script{prompt: p, name: name, readLine: readLine}
}

func (s *Script) peek(ctx context.Context) (string, error) {
	if len(s.lines) == 0 {
		text, err := s.readLine(ctx)
		if err != nil {
			return "", err
		}
		s.lines = strings.Split(strings.TrimSuffix(source.Clean(text), "\n"), "\n")
	}
	return s.lines[0], nil
}

// Next returns the lines up to the end of a complete input, or up to a transcript's next marker.
func (s *Script) Next(ctx context.Context) (*source.Source, error) {
	if len(s.ahead) > 0 {
		src := s.ahead[0]
		s.ahead = s.ahead[1:]
		return src, nil
	}
	src := &source.Source{Name: s.name, LineShift: s.line}
	var text strings.Builder
	for {
		line, err := s.peek(ctx)
		isMarker := s.marked && strings.TrimSpace(line) == inputMarker && !s.prompt.Incomplete(src.Text)
		if text.Len() > 0 && (errors.Is(err, io.EOF) || isMarker) {
			return src, nil
		} else if err != nil {
			return nil, err
		}
		s.lines, s.line = s.lines[1:], s.line+1
		if format, ok := strings.CutPrefix(line, transcriptHeader); ok && text.Len() == 0 {
			s.marked = true
			if strings.TrimSpace(format) != transcriptFormat {
				return nil, errors.New(s.name + " was saved by a newer queenslab")
			}
		} else if isMarker {
			src.LineShift = s.line
			continue
		}
		text.WriteString(line + "\n")
		if text.Len() > MaxSource {
			return nil, ErrTooLarge
		}
		src.Text = text.String()
		if !s.marked && mayEnd(line, src.Text) && !s.prompt.Incomplete(src.Text) {
			return src, nil
		}
	}
}

// mayEnd spares a very long block from being scanned again after each indented line.
func mayEnd(line, text string) bool {
	return len(text) < 1<<14 || strings.ContainsAny(line, "})`/") && !strings.HasPrefix(line, "\t\t") && !strings.HasSuffix(line, ",")
}

// Incomplete is [source.Incomplete] for an input that may be a command.
func (p *Prompt) Incomplete(text string) bool {
	if start := label().FindString(text); start != "" {
		return !strings.Contains(text, "\ngo ") && p.Incomplete(text[len(start):]) // several pasted inputs are whole
	}
	if !IsCommand(text) {
		return source.Incomplete(text)
	}
	name, argument := SplitCommand(text)
	c := p.FindCommand(name)
	return c != nil && c.TakesCode && source.Incomplete(argument)
}

// onlyDeclares reports whether source has no statement or command in it.
func onlyDeclares(src *source.Source) bool {
	for _, chunk := range source.Split(src) {
		if chunk.Kind == source.Statement {
			return false
		}
	}
	return true
}

func startsFile(src *source.Source) bool {
	chunks := source.Split(src)
	return len(chunks) > 0 && chunks[0].Kind == source.PackageClause
}

// declarationsAhead returns the inputs that follow, for as long as they only declare. It uses none up.
func (s *Script) declarationsAhead(ctx context.Context, enough func([]*source.Source) bool) (declarations []*source.Source, after *source.Source) {
	defer func() {
		if after != nil {
			s.ahead = append([]*source.Source{after}, s.ahead...)
		}
		s.ahead = append(declarations[:len(declarations):len(declarations)], s.ahead...)
	}()
	for {
		src, err := s.Next(ctx)
		if err != nil || !onlyDeclares(src) || startsFile(src) {
			return declarations, src
		}
		declarations = append(declarations, src)
		if enough(declarations) {
			return declarations, nil
		}
	}
}

func join(first *source.Source, rest []*source.Source) *source.Source {
	var text strings.Builder
	text.WriteString(first.Text)
	for _, src := range rest {
		text.WriteString(src.Text)
	}
	return &source.Source{Name: first.Name, LineShift: first.LineShift, Text: text.String()}
}

// maxForward is how many declarations ahead a script's declaration may refer.
const maxForward = 100

// Step runs the script's next input. Declarations are taken together where
// they must be: in a whole file, and where one refers to a later one.
func (p *Prompt) Step(ctx context.Context, s *Script, src *source.Source) error {
	if s.marked || strings.TrimSpace(src.Text) == "" || !onlyDeclares(src) {
		return p.Enter(ctx, src)
	}
	if startsFile(src) {
		rest, after := s.declarationsAhead(ctx, func([]*source.Source) bool { return false })
		if after != nil && strings.TrimSpace(after.Text) == "main()" {
			rest = append(rest, after) // or it would run twice
		}
		s.ahead = s.ahead[len(rest):]
		return p.Evaluate(ctx, join(src, rest))
	}
	awaited := p.awaited(ctx, s, src)
	var input *eval.Input
	var err error
	early := p.comesEarly(src, awaited)
	if !early {
		input, err = p.compile(src)
	}
	if early || missingName(err) {
		s.declarationsAhead(ctx, func(rest []*source.Source) bool {
			joined := join(src, rest)
			if p.comesEarly(joined, awaited) {
				return false
			}
			longer, longerErr := p.evaluator.Compile(joined)
			if longerErr == nil {
				src, input, err = joined, longer, nil
			}
			return !missingName(longerErr) || len(rest) >= maxForward
		})
		for len(s.ahead) > 0 && s.ahead[0].LineShift < src.LineShift+strings.Count(src.Text, "\n") {
			s.ahead = s.ahead[1:]
		}
	}
	if early && input == nil {
		return p.Evaluate(ctx, src) // a later declaration is wrong, and will say so itself
	}
	if input == nil {
		return err
	}
	return p.run(ctx, src, input)
}

// awaited returns the names from before a file that the declarations after source will replace.
// A file's own declarations mean each other, so that loading it again does what it did the first time.
func (p *Prompt) awaited(ctx context.Context, s *Script, src *source.Source) (names []string) {
	if len(s.inherited) == 0 {
		return nil
	}
	rest, _ := s.declarationsAhead(ctx, func(rest []*source.Source) bool { return len(rest) == maxForward })
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		names = slices.DeleteFunc(c.Declares(join(src, rest)), func(name string) bool {
			return s.inherited[name] == nil || s.inherited[name] != c.Lookup(name)
		})
	})
	return names
}

// comesEarly reports whether source mentions an awaited name without declaring it.
func (p *Prompt) comesEarly(src *source.Source, awaited []string) bool {
	if len(awaited) == 0 {
		return false
	}
	var own []string
	p.evaluator.Inspect(func(c *typecheck.Checker) { own = c.Declares(src) })
	return slices.ContainsFunc(lexer.Words(src.Text), func(word string) bool {
		return slices.Contains(awaited, word) && !slices.Contains(own, word)
	})
}

func missingName(err error) bool {
	problem, ok := errors.AsType[*source.Error](err)
	return ok && problem.Missing
}

func declaredBy(c *typecheck.Checker, parts ...*source.Source) (names []string) {
	for _, part := range parts {
		names = append(names, c.Declares(part)...)
	}
	return names
}

// Expect says that the coming inputs are the parts of one file, until done is called.
func (p *Prompt) Expect(parts ...*source.Source) (done func()) {
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		c.Upcoming, c.LoadStart = declaredBy(c, parts...), token.Pos(c.Fset.Base())
	})
	return func() { p.evaluator.Inspect(func(c *typecheck.Checker) { c.Upcoming, c.Hidden = nil, nil }) }
}

// EvaluateCell runs one of the parts that are expected. The names that the others have yet to declare
// are missing, even if the session has them, so that loading a notebook again does what it did the first time.
func (p *Prompt) EvaluateCell(ctx context.Context, cell *source.Source, others []*source.Source) error {
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		own := c.Declares(cell)
		c.Hidden = slices.DeleteFunc(declaredBy(c, others...), func(name string) bool { return slices.Contains(own, name) })
	})
	return p.Evaluate(ctx, cell)
}

// Load runs a file's inputs. Settle gets the outcome of each, and ends the file by returning an error.
func (p *Prompt) Load(ctx context.Context, name, text string, settle func(error) error) error {
	lines := bytes.NewBufferString(strings.TrimSuffix(text, "\n") + "\n")
	s := p.Script(name, func(context.Context) (string, error) { return lines.ReadString('\n') })
	s.inherited = map[string]types.Object{}
	defer p.Expect(&source.Source{Text: text})()
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		for _, obj := range c.Names() {
			s.inherited[obj.Name()] = obj
			// What was deleted from the file stays in the session, but the file must not go on using it.
			// A type may have moved to another file, since an unchanged one keeps its first position.
			_, isType := obj.(*types.TypeName)
			from := c.Position(obj.Pos()).Source
			if !isType && from != nil && from.Name == name && c.Upcoming != nil && !slices.Contains(c.Upcoming, obj.Name()) {
				c.Hidden = append(c.Hidden, obj.Name())
			}
		}
	})
	for {
		src, err := s.Next(context.WithoutCancel(ctx))
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case ctx.Err() != nil:
			return eval.ErrInterrupted
		case strings.TrimSpace(src.Text) == "":
			continue
		}
		err = p.Step(ctx, s, src)
		if errors.Is(err, eval.ErrInterrupted) {
			return err
		}
		if err := settle(err); err != nil {
			return err
		}
	}
}
