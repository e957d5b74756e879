// Package source reads Go as people type it: in pieces, with imports left out, and with mistakes.
// The prompt, the kernel, live pages, the scope tools and marking all read code through it.
//
// A [Source] is one input, cell or file, and [Split] divides it into chunks: its outermost
// declarations and statements. A [Builder] joins chunks into a program that remembers where each
// was typed, so that an [Error] can point at the user's own line. [Guess] finds a missing import.
package source

import (
	"errors"
	"fmt"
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
func OneFile(file *Source) Package { return Package{Files: []*Source{file}} }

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

// A Position is a place in a source. The zero Position is nowhere.
type Position struct {
	Source *Source
	Offset int
}

// Around returns the text of the position's line, in two parts.
func (p Position) Around() (before, after string) {
	text := p.Source.Text
	after, _, _ = strings.Cut(text[p.Offset:], "\n")
	return text[strings.LastIndexByte(text[:p.Offset], '\n')+1 : p.Offset], after
}

// Place gives the line and the column, both from 1, as the compiler counts them.
func (p Position) Place() (line, column int) {
	before, _ := p.Around()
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

// excerpt is Around without its indentation, and cut short if it is long.
func (p Position) excerpt() (before, after string) {
	const most = 100
	before, after = p.Around()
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
	// NewerGo says that the code needs a later version of Go than [GoVersion].
	NewerGo bool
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

// JoinErrors returns the first few errors of a list as one, and says how many more there are.
func JoinErrors(list []*Error) error {
	const most = 5
	var joined []error
	for _, problem := range list[:min(len(list), most)] {
		joined = append(joined, problem)
	}
	if len(list) > most {
		joined = append(joined, fmt.Errorf("and %d more errors", len(list)-most))
	}
	return errors.Join(joined...)
}
