package cell

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A Kind is what a chunk of input is.
type Kind int

// The kinds of chunk.
const (
	Statement Kind = iota
	Declaration
	Import
	PackageClause
)

// A Chunk is one top-level statement or declaration.
type Chunk struct {
	Source     *Source
	Start, End int
	Kind       Kind
}

// Text returns the chunk as it was typed.
func (c Chunk) Text() string { return c.Source.Text[c.Start:c.End] }

// At returns the position of an offset in the chunk, or of the nearer end if that is outside.
func (c Chunk) At(offset int) Position { return c.Source.at(min(max(c.Start+offset, c.Start), c.End)) }

// A Token is a token of Go, by its place in the text.
type Token struct {
	token.Token
	Start, End int
}

func (t Token) endsLine() bool { return t.Token == token.SEMICOLON && t.Start == t.End }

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

func codeTokens(text string) ([]Token, bool) {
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

// Incomplete reports whether more lines could finish text. A line that no
// continuation could mend is complete, so that its error is shown at once.
func Incomplete(text string) bool {
	tokens, open := codeTokens(text)
	if open || len(tokens) == 0 {
		return open
	}
	var spansLines []bool // for each open bracket
	for i, t := range tokens {
		switch t.Nesting() {
		case 1:
			group := i > 0 && t.Token == token.LPAREN && isDeclarationKeyword(tokens[i-1].Token)
			spansLines = append(spansLines, t.Token == token.LBRACE || group)
		case -1:
			if len(spansLines) == 0 {
				return false
			}
			spansLines = spansLines[:len(spansLines)-1]
		}
	}
	last := tokens[len(tokens)-1].Token
	if last == token.COLON && len(spansLines) == 0 { // a label, and not Python's "if x:"
		return len(tokens) == 2 || len(tokens) > 2 && tokens[len(tokens)-3].Token == token.SEMICOLON
	}
	return slices.Contains(spansLines, true) || last != token.SEMICOLON && last != token.ILLEGAL
}

func isDeclarationKeyword(tok token.Token) bool {
	return tok == token.IMPORT || tok == token.VAR || tok == token.CONST || tok == token.TYPE
}

// Split divides a source into chunks.
func Split(source *Source) (chunks []Chunk) {
	tokens, _ := codeTokens(source.Text)
	first, depth, inHeader := 0, 0, false
	for i, t := range tokens {
		depth = max(0, depth+t.Nesting())
		inHeader = inHeader || depth == 0 && (t.Token == token.FOR || t.Token == token.IF || t.Token == token.SWITCH)
		end := t.End
		if t.Token == token.SEMICOLON && depth == 0 {
			if i == first {
				first++
				continue
			}
			end = tokens[i-1].End
			if inHeader && !t.endsLine() && !parses(source.Text[tokens[first].Start:end]) && i < len(tokens)-1 {
				continue
			}
		} else if i < len(tokens)-1 {
			continue
		}
		chunks = append(chunks, Chunk{source, tokens[first].Start, end, kindOf(tokens[first : i+1])})
		first, inHeader = i+1, false
	}
	return chunks
}

func parses(statement string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", statementPrefix+statement+statementSuffix, parser.SkipObjectResolution)
	return err == nil
}

func kindOf(tokens []Token) Kind {
	switch tokens[0].Token {
	case token.PACKAGE:
		return PackageClause
	case token.IMPORT:
		return Import
	case token.VAR, token.CONST, token.TYPE:
		return Declaration
	case token.FUNC:
		// func f(, and func (r T) f(, against the literal func(x T) U {
		depth := 0
		for i, t := range tokens[1:] {
			depth += t.Nesting()
			if depth == 0 {
				rest := tokens[i+2:]
				if i == 0 || len(rest) > 1 && rest[0].Token == token.IDENT && rest[1].Token == token.LPAREN {
					return Declaration
				}
				break
			}
		}
	}
	return Statement
}

// Clean makes text as editors and terminals deliver it read like plain Go.
func Clean(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
}

// Spelling returns what the compiler would see of some code: its tokens, less comments and line ends.
func Spelling(text string) (spelt []string) {
	tokens, _ := codeTokens(text)
	for _, t := range tokens {
		if t.Token != token.SEMICOLON {
			spelt = append(spelt, text[t.Start:t.End])
		}
	}
	return spelt
}

// SameCode reports whether two texts differ only in comments and layout.
func SameCode(a, b string) bool { return slices.Equal(Spelling(a), Spelling(b)) }
