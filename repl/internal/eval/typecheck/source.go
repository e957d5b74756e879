package typecheck

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A Source is one input, or one file.
type Source struct {
	Name      string
	Text      string
	LineShift int // the number of lines before Text in what Name names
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

// Line gives the source's name and the line's number.
func (p Position) Line() string { return fmt.Sprintf("%s:%d", p.Source.Name, p.lineNumber()) }

func (p Position) lineNumber() int {
	return p.Source.LineShift + 1 + strings.Count(p.Source.Text[:p.Offset], "\n")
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
	return before, after
}

// An Error is a reason why an input was refused.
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
	start, _ := e.line()
	before, after := e.excerpt()
	text := fmt.Sprintf("%s:%d: %s\n    %s%s\n    %s^", e.Line(), len(start)+1, e.Message, before, after, strings.Repeat(" ", uniseg.StringWidth(before)))
	if e.Hint != "" {
		text += " " + e.Hint
	}
	return text
}

// origin ties a parsed file to the chunk that is its text, between a prefix and a suffix.
type origin struct {
	Chunk
	prefix int
}

// setOrigin registers the file that was parsed at base. Some of the type
// checker's messages quote a position, so the file's own must be right too.
func (c *Checker) setOrigin(base int, from origin) {
	file, start := c.Fset.File(token.Pos(base)), Position{from.Source, from.Start}
	before, _ := start.line()
	file.AddLineColumnInfo(from.prefix, from.Source.Name, start.lineNumber(), len(before)+1)
	c.origins[file] = from
}

// Position finds a position of the checker's file set in the user's own text.
func (c *Checker) Position(pos token.Pos) Position {
	file := c.Fset.File(pos)
	from, ok := c.origins[file]
	if !ok {
		return Position{}
	}
	return Position{from.Source, min(max(from.Start+file.Offset(pos)-from.prefix, from.Start), from.End)}
}

// Errorf returns an error that points at pos.
func (c *Checker) Errorf(pos token.Pos, format string, args ...any) *Error {
	return &Error{Position: c.Position(pos), Message: fmt.Sprintf(format, args...)}
}

const (
	declarationPrefix = "package main;"
	statementPrefix   = "package main; func _() {"
	statementSuffix   = "\n}"
)

// lookalikes are what word processors and PDF handouts put in place of Go's characters.
var lookalikes = map[rune]struct{ name, plain string }{
	'“': {"curly quote", `"`}, '”': {"curly quote", `"`}, '„': {"curly quote", `"`},
	'‘': {"curly quote", "'"}, '’': {"curly quote", "'"},
	'–': {"dash", "-"}, '—': {"dash", "-"}, '−': {"minus sign", "-"},
	'\x1b': {"colour code", "plain text"}, '\u200B': {"zero-width space", "nothing"},
	'…': {"ellipsis", "..."}, '\u00A0': {"no-break space", "a space"},
}

func (c *Checker) parse(chunk Chunk) (*ast.File, error) {
	prefix, suffix := declarationPrefix, ""
	switch chunk.Kind {
	case Statement:
		prefix, suffix = statementPrefix, statementSuffix
	case PackageClause:
		prefix = ""
	}
	base := c.Fset.Base()
	text := prefix + chunk.Text() + suffix
	file, err := parser.ParseFile(c.Fset, chunk.Source.Name, text, parser.SkipObjectResolution)
	c.setOrigin(base, origin{chunk, len(prefix)})
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		if err == nil && chunk.Kind == Statement && len(file.Decls) > 1 {
			return nil, c.Errorf(file.Decls[0].End()-1, "syntax error: unexpected }")
		}
		return file, err
	}
	// Later syntax errors are mostly echoes of the first.
	at := list[0].Pos.Offset
	problem := c.Errorf(token.Pos(base+at), "syntax error: %s", list[0].Msg)
	tokens, _ := codeTokens(chunk.Text())
	if i := slices.IndexFunc(tokens, func(t Token) bool { return t.Start >= at-len(prefix) }); i >= 0 {
		problem.Message = compilersWords(list[0].Msg, tokens[i].Token, chunk.Text()[tokens[i].Start:tokens[i].End])
	}
	if end := len(text) - len(suffix); at > end && strings.HasSuffix(chunk.Text(), "}") && Depth(chunk.Text()) == 0 {
		problem.Message = "syntax error: unexpected }"
	} else if at > end || at == end && Incomplete(chunk.Text()) { // the parser would speak of the suffix
		problem.Message = "syntax error: unexpected end of input"
	}
	for _, t := range tokens {
		r, _ := utf8.DecodeRuneInString(chunk.Text()[t.Start:])
		if like, ok := lookalikes[r]; ok && t.Token == token.ILLEGAL {
			problem.Offset = chunk.Start + t.Start
			problem.Message = fmt.Sprintf("syntax error: %s %s (%U), as pasted from elsewhere", like.name, strings.Trim(strconv.QuoteRune(r), "'"), r)
			problem.Hint = "type " + like.plain + " instead"
			break
		}
	}
	if problem.Hint == "" && len(tokens) > 0 && tokens[0].Token == token.ELSE {
		problem.Hint = "else belongs on the same line as the } before it"
	}
	return nil, problem
}
