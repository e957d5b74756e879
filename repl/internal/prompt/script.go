package prompt

import (
	"bytes"
	"context"
	"errors"
	"go/types"
	"io"
	"slices"
	"strings"

	"queenslab/repl/cell"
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

// A Script is a sequence of inputs in a pipe or a file.
type Script struct {
	prompt   *Prompt
	name     string
	readLine func(context.Context) (string, error)
	lines    []string // read, and not yet used
	line     int      // lines used
	marked   bool     // it is a transcript
	ahead    []*cell.Source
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
		s.lines = strings.Split(strings.TrimSuffix(cell.Clean(text), "\n"), "\n")
	}
	return s.lines[0], nil
}

// Next returns the lines up to the end of a complete input, or up to a transcript's next marker.
func (s *Script) Next(ctx context.Context) (*cell.Source, error) {
	if len(s.ahead) > 0 {
		source := s.ahead[0]
		s.ahead = s.ahead[1:]
		return source, nil
	}
	source := &cell.Source{Name: s.name, LineShift: s.line}
	var text strings.Builder
	for {
		line, err := s.peek(ctx)
		isMarker := s.marked && strings.TrimSpace(line) == inputMarker && !s.prompt.Incomplete(source.Text)
		if text.Len() > 0 && (errors.Is(err, io.EOF) || isMarker) {
			return source, nil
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
			source.LineShift = s.line
			continue
		}
		text.WriteString(line + "\n")
		if text.Len() > MaxSource {
			return nil, ErrTooLarge
		}
		source.Text = text.String()
		if !s.marked && mayEnd(line, source.Text) && !s.prompt.Incomplete(source.Text) {
			return source, nil
		}
	}
}

// mayEnd spares a very long block from being scanned again after each indented line.
func mayEnd(line, text string) bool {
	return len(text) < 1<<14 || strings.ContainsAny(line, "})`/") && !strings.HasPrefix(line, "\t\t") && !strings.HasSuffix(line, ",")
}

// Incomplete is [cell.Incomplete] for an input that may be a command.
func (p *Prompt) Incomplete(text string) bool {
	if !IsCommand(text) {
		return cell.Incomplete(text)
	}
	name, argument := SplitCommand(text)
	c := p.FindCommand(name)
	return c != nil && c.TakesCode && cell.Incomplete(argument)
}

// onlyDeclares reports whether source has no statement or command in it.
func onlyDeclares(source *cell.Source) bool {
	for _, chunk := range cell.Split(source) {
		if chunk.Kind == cell.Statement {
			return false
		}
	}
	return true
}

func startsFile(source *cell.Source) bool {
	chunks := cell.Split(source)
	return len(chunks) > 0 && chunks[0].Kind == cell.PackageClause
}

// declarationsAhead returns the inputs that follow, for as long as they only declare. It uses none up.
func (s *Script) declarationsAhead(ctx context.Context, enough func([]*cell.Source) bool) (declarations []*cell.Source, after *cell.Source) {
	defer func() {
		if after != nil {
			s.ahead = append([]*cell.Source{after}, s.ahead...)
		}
		s.ahead = append(declarations[:len(declarations):len(declarations)], s.ahead...)
	}()
	for {
		source, err := s.Next(ctx)
		if err != nil || !onlyDeclares(source) || startsFile(source) {
			return declarations, source
		}
		declarations = append(declarations, source)
		if enough(declarations) {
			return declarations, nil
		}
	}
}

func join(first *cell.Source, rest []*cell.Source) *cell.Source {
	var text strings.Builder
	text.WriteString(first.Text)
	for _, source := range rest {
		text.WriteString(source.Text)
	}
	return &cell.Source{Name: first.Name, LineShift: first.LineShift, Text: text.String()}
}

// maxForward is how many declarations ahead a script's declaration may refer.
const maxForward = 100

// Step runs the script's next input. Declarations are taken together where
// they must be: in a whole file, and where one refers to a later one.
func (p *Prompt) Step(ctx context.Context, s *Script, source *cell.Source) error {
	if s.marked || strings.TrimSpace(source.Text) == "" || !onlyDeclares(source) {
		return p.Enter(ctx, source)
	}
	if startsFile(source) {
		rest, after := s.declarationsAhead(ctx, func([]*cell.Source) bool { return false })
		if after != nil && strings.TrimSpace(after.Text) == "main()" {
			rest = append(rest, after) // or it would run twice
		}
		s.ahead = s.ahead[len(rest):]
		return p.Evaluate(ctx, join(source, rest))
	}
	awaited := p.awaited(ctx, s, source)
	var input *eval.Input
	var err error
	early := p.comesEarly(source, awaited)
	if !early {
		input, err = p.compile(source)
	}
	if early || missingName(err) {
		s.declarationsAhead(ctx, func(rest []*cell.Source) bool {
			joined := join(source, rest)
			if p.comesEarly(joined, awaited) {
				return false
			}
			longer, longerErr := p.evaluator.Compile(joined)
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
		return p.Evaluate(ctx, source) // a later declaration is wrong, and will say so itself
	}
	if input == nil {
		return err
	}
	return p.run(ctx, source, input)
}

// awaited returns the names from before a file that the declarations after source will replace.
// A file's own declarations mean each other, so that loading it again does what it did the first time.
func (p *Prompt) awaited(ctx context.Context, s *Script, source *cell.Source) (names []string) {
	if len(s.inherited) == 0 {
		return nil
	}
	rest, _ := s.declarationsAhead(ctx, func(rest []*cell.Source) bool { return len(rest) == maxForward })
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		names = slices.DeleteFunc(c.Declares(join(source, rest)), func(name string) bool {
			return s.inherited[name] == nil || s.inherited[name] != c.Lookup(name)
		})
	})
	return names
}

// comesEarly reports whether source mentions an awaited name without declaring it.
func (p *Prompt) comesEarly(source *cell.Source, awaited []string) bool {
	if len(awaited) == 0 {
		return false
	}
	var own []string
	p.evaluator.Inspect(func(c *typecheck.Checker) { own = c.Declares(source) })
	return slices.ContainsFunc(cell.Words(source.Text), func(word string) bool {
		return slices.Contains(awaited, word) && !slices.Contains(own, word)
	})
}

func missingName(err error) bool {
	problem, ok := errors.AsType[*cell.Error](err)
	return ok && problem.Missing
}

// Load runs a file's inputs. Settle gets the outcome of each, and ends the file by returning an error.
func (p *Prompt) Load(ctx context.Context, name, text string, settle func(error) error) error {
	lines := bytes.NewBufferString(strings.TrimSuffix(text, "\n") + "\n")
	s := p.Script(name, func(context.Context) (string, error) { return lines.ReadString('\n') })
	s.inherited = map[string]types.Object{}
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		for _, obj := range c.Names() {
			s.inherited[obj.Name()] = obj
		}
	})
	for {
		source, err := s.Next(context.WithoutCancel(ctx))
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
		err = p.Step(ctx, s, source)
		if errors.Is(err, eval.ErrInterrupted) {
			return err
		}
		if err := settle(err); err != nil {
			return err
		}
	}
}
