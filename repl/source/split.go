package source

import (
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"queenslab/internal/lexer"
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
func (c Chunk) At(offset int) Position { return c.Source.At(min(max(c.Start+offset, c.Start), c.End)) }

// Incomplete reports whether more lines could finish text. A line that no
// continuation could mend is complete, so that its error is shown at once.
func Incomplete(text string) bool {
	tokens, open := lexer.CodeTokens(text)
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
	tokens, _ := lexer.CodeTokens(source.Text)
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
			if inHeader && !t.EndsLine() && !parses(source.Text[tokens[first].Start:end]) && i < len(tokens)-1 {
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

func kindOf(tokens []lexer.Token) Kind {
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
				if i == 0 || startsMethod(tokens[i+2:]) {
					return Declaration
				}
				break
			}
		}
	}
	return Statement
}

// startsMethod reports whether tokens start with a name, any type parameters, and a list of parameters.
func startsMethod(tokens []lexer.Token) bool {
	if len(tokens) < 2 || tokens[0].Token != token.IDENT {
		return false
	}
	depth := 0
	for _, t := range tokens[1:] {
		if depth == 0 && t.Token != token.LBRACK {
			return t.Token == token.LPAREN
		}
		depth += t.Nesting()
	}
	return false
}

// Clean makes text as editors and terminals deliver it read like plain Go.
func Clean(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
}
