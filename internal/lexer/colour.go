package lexer

import (
	"go/token"
	"slices"
	"strings"
)

// A Class is what a token is, as far as its colour goes.
type Class int

// The classes of token.
const (
	Keyword  Class = iota
	Builtin        // a predeclared type or function
	Function       // any other name in front of a bracket
	String
	Number // or true, false, nil or iota
	Comment
)

// A Span is a token that has a colour.
type Span struct {
	Class      Class
	Start, End int
}

// Go's predeclared names. Package go/types knows them, but is too large to link into every cell.
var (
	constants = strings.Fields("false iota nil true")
	builtins  = strings.Fields(`any bool byte comparable complex64 complex128 error float32 float64
		int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr
		append cap clear close complex copy delete imag len make max min new panic print println real recover`)
)

// Colour returns the spans of text, which need not be valid, in order.
func Colour(text string) (spans []Span) {
	tokens, _ := Tokens(text)
	for i, t := range tokens {
		name := "" // unless it follows a dot, where no name is predeclared
		if t.Token == token.IDENT && (i == 0 || tokens[i-1].Token != token.PERIOD) {
			name = text[t.Start:t.End]
		}
		span := Span{Keyword, t.Start, t.End}
		switch {
		case t.IsKeyword():
		case t.Token == token.COMMENT:
			span.Class = Comment
		case t.Token == token.STRING || t.Token == token.CHAR:
			span.Class = String
		case t.Token != token.IDENT && t.IsLiteral(), slices.Contains(constants, name):
			span.Class = Number
		case slices.Contains(builtins, name):
			span.Class = Builtin
		case t.Token == token.IDENT && t.End < len(text) && text[t.End] == '(':
			span.Class = Function
		default:
			continue
		}
		spans = append(spans, span)
	}
	return spans
}
