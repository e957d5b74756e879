// Package lexer scans Go that need not be valid, and says what colour each token has.
// Pictures use it too, so it imports little: every cell on GoNB is linked afresh.
package lexer

import (
	"go/scanner"
	"go/token"
	"slices"
)

// A Token is a token of Go, by its place in the text.
type Token struct {
	token.Token
	Start, End int
}

// EndsLine reports whether it is a semicolon that Go inserts at the end of a line.
func (t Token) EndsLine() bool { return t.Token == token.SEMICOLON && t.Start == t.End }

// Tokens scans text, which need not be valid, and keeps the comments. Open
// reports whether it ends inside a raw string or a comment.
func Tokens(text string) (tokens []Token, open bool) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), func(_ token.Position, msg string) {
		open = open || msg == "raw string literal not terminated" || msg == "comment not terminated"
	}, scanner.ScanComments)
	for {
		pos, tok, literal := s.Scan()
		if tok == token.EOF {
			return tokens, open
		}
		switch {
		case tok == token.SEMICOLON && literal == "\n":
			literal = ""
		case literal == "":
			literal = tok.String()
		}
		start := file.Offset(pos)
		tokens = append(tokens, Token{tok, start, min(start+len(literal), len(text))})
	}
}

// Words returns the identifiers in text, in order.
func Words(text string) (words []string) {
	tokens, _ := Tokens(text)
	for _, t := range tokens {
		if t.Token == token.IDENT {
			words = append(words, text[t.Start:t.End])
		}
	}
	return words
}

// CodeTokens is [Tokens] without the comments.
func CodeTokens(text string) ([]Token, bool) {
	tokens, open := Tokens(text)
	return slices.DeleteFunc(tokens, func(t Token) bool { return t.Token == token.COMMENT }), open
}

// Nesting is 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (t Token) Nesting() int {
	switch t.Token {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// Depth returns the number of brackets that are open at the end of text.
func Depth(text string) (depth int) {
	tokens, _ := Tokens(text)
	for _, t := range tokens {
		depth = max(0, depth+t.Nesting())
	}
	return depth
}

// Spelling returns what the compiler would see of some code: its tokens, less comments and line ends.
func Spelling(text string) (spelt []string) {
	tokens, _ := CodeTokens(text)
	for _, t := range tokens {
		if t.Token != token.SEMICOLON {
			spelt = append(spelt, text[t.Start:t.End])
		}
	}
	return spelt
}

// SameCode reports whether two texts differ only in comments and layout.
func SameCode(a, b string) bool { return slices.Equal(Spelling(a), Spelling(b)) }
