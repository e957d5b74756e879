package cell

import (
	"go/token"
	"go/types"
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

// Colour returns the spans of text, which need not be valid, in order.
func Colour(text string) (spans []Span) {
	tokens, _ := Tokens(text)
	for i, t := range tokens {
		var predeclared types.Object
		if t.Token == token.IDENT && (i == 0 || tokens[i-1].Token != token.PERIOD) {
			predeclared = types.Universe.Lookup(text[t.Start:t.End])
		}
		_, isConstant := predeclared.(*types.Const)
		_, isNil := predeclared.(*types.Nil)
		span := Span{Keyword, t.Start, t.End}
		switch {
		case t.IsKeyword():
		case t.Token == token.COMMENT:
			span.Class = Comment
		case t.Token == token.STRING || t.Token == token.CHAR:
			span.Class = String
		case t.Token != token.IDENT && t.IsLiteral(), isConstant, isNil:
			span.Class = Number
		case predeclared != nil:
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
