package cell

import (
	"fmt"
	"sort"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// A Source is one input, one cell or one file.
type Source struct {
	Name      string
	Text      string
	LineShift int // the number of lines before Text in what Name names

	pieces []piece // set if Text was put together from other sources
}

// A Package is the files of one of a program's packages.
type Package struct {
	Path      string // by which it is imported; empty for the program's own
	GoVersion string // of its language; empty for the newest
	Files     []*Source
}

// OneFile returns the package that a whole program in one file is.
func OneFile(source *Source) Package { return Package{Files: []*Source{source}} }

// Printable replaces the control characters that a terminal would obey, other than tabs and newlines, by pictures of them.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return '␀' + r
		}
		return unicode.ReplacementChar
	}, text)
}

// A piece says that the text from start on stands for a chunk of another source.
type piece struct {
	start int
	Chunk
}

// at returns the place where the text at offset was typed.
func (s *Source) at(offset int) Position {
	if s.pieces == nil {
		return Position{s, offset}
	}
	p := s.pieces[max(0, sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].start > offset })-1)]
	return p.At(offset - p.start)
}

// A Position is a place in a source. The zero Position is nowhere.
type Position struct {
	Source *Source
	Offset int
}

// line returns the text of the position's line, in two parts.
func (p Position) line() (before, after string) {
	text := p.Source.Text
	after, _, _ = strings.Cut(text[p.Offset:], "\n")
	return text[strings.LastIndexByte(text[:p.Offset], '\n')+1 : p.Offset], after
}

// Place gives the line and the column, both from 1, as the compiler counts them.
func (p Position) Place() (line, column int) {
	before, _ := p.line()
	return p.Source.LineShift + 1 + strings.Count(p.Source.Text[:p.Offset], "\n"), len(before) + 1
}

// Line gives the source's name and the line's number.
func (p Position) Line() string {
	line, _ := p.Place()
	return fmt.Sprintf("%s:%d", p.Source.Name, line)
}

// Code gives the line's text.
func (p Position) Code() string {
	before, after := p.excerpt()
	return strings.TrimSpace(before + after)
}

// excerpt is line without its indentation, and cut short if it is long.
func (p Position) excerpt() (before, after string) {
	const most = 100
	before, after = p.line()
	before = strings.ReplaceAll(strings.TrimLeft(before, " \t"), "\t", " ")
	if runes := []rune(before); len(runes) > most {
		before = "…" + string(runes[len(runes)-most:])
	}
	if runes := []rune(after); len(runes) > most {
		after = string(runes[:most]) + "…"
	}
	return Printable(before), Printable(after)
}

// An Error is a reason why code does not compile.
type Error struct {
	Position
	Message, Hint string
	// Missing says that a later declaration could mend it.
	Missing bool
}

func (e *Error) Error() string {
	if e.Source == nil {
		return e.Message
	}
	_, column := e.Place()
	before, after := e.excerpt()
	text := fmt.Sprintf("%s:%d: %s\n    %s%s\n    %s^", e.Line(), column, e.Message, before, after, strings.Repeat(" ", uniseg.StringWidth(before)))
	if e.Hint != "" {
		text += " " + e.Hint
	}
	return text
}

// Errors returns every [*Error] that err wraps or joins.
func Errors(err error) (list []*Error) {
	switch err := err.(type) { //nolint:errorlint // this is the unwrapping
	case *Error:
		return []*Error{err}
	case interface{ Unwrap() error }:
		return Errors(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			list = append(list, Errors(inner)...)
		}
	}
	return list
}

// A Crash is a panic or fatal error as Go words it, with the calls that led to it.
type Crash struct {
	Message string
	Calls   []Call // innermost first
}

// A Call is a line of the user's that was running.
type Call struct {
	Position
	Function string
	Repeats  int // further calls from the same line
	Omitted  int // calls that are left out just before this one
}

// Fatal reports whether it is a fatal error, such as a stack overflow or a deadlock.
func (c *Crash) Fatal() bool { return !strings.HasPrefix(c.Message, "panic") }

func (c *Crash) Error() string {
	var text strings.Builder
	text.WriteString(c.Message)
	for _, call := range c.Calls {
		if call.Omitted > 0 {
			fmt.Fprintf(&text, "\n    … %d more calls", call.Omitted)
		}
		fmt.Fprintf(&text, "\n    %s", call.Line())
		if call.Function != "" {
			fmt.Fprintf(&text, ", in %s", call.Function)
		}
		fmt.Fprintf(&text, ": %s", call.Code())
		if call.Repeats > 0 {
			fmt.Fprintf(&text, "\n    … and %d more from the same line", call.Repeats)
		}
	}
	return text.String()
}
