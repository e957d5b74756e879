package source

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

	"queenslab/internal/lexer"
)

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

// Parse parses the chunk as a file. Statements become the body of its only
// function. Start is the position of the chunk's first byte. A failure is an
// [*Error], in the compiler's words if it is a common one.
func (c Chunk) Parse(files *token.FileSet) (file *ast.File, start token.Pos, err error) {
	return c.ParseAfter(files, "", parser.SkipObjectResolution)
}

// ParseAfter is [Chunk.Parse] with a keyword put in front, for a chunk that is one line of a group.
func (c Chunk) ParseAfter(files *token.FileSet, keyword string, mode parser.Mode) (*ast.File, token.Pos, error) {
	prefix, suffix := declarationPrefix+keyword, ""
	switch c.Kind {
	case Statement:
		prefix, suffix = statementPrefix, statementSuffix
	case PackageClause:
		prefix = ""
	}
	start := token.Pos(files.Base() + len(prefix))
	file, err := parser.ParseFile(files, c.Source.Name, prefix+c.Text()+suffix, mode)
	// Some of the type checker's messages quote a position, so the file's own must be right too.
	line, column := c.At(0).Place()
	files.File(start).AddLineColumnInfo(len(prefix), c.Source.Name, line, column)
	if newer := c.newerGo(file, start, err); newer != nil {
		return nil, start, newer
	}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		// Later syntax errors are mostly echoes of the first.
		return nil, start, c.syntaxError(list[0].Pos.Offset-len(prefix), list[0].Msg)
	}
	if err == nil && c.Kind == Statement && len(file.Decls) > 1 {
		return nil, start, &Error{Position: c.At(int(file.Decls[0].End() - 1 - start)), Message: "syntax error: unexpected }"}
	}
	return file, start, err
}

func (c Chunk) syntaxError(at int, message string) *Error {
	text := c.Text()
	problem := &Error{Position: c.At(at), Message: "syntax error: " + message}
	tokens, _ := lexer.CodeTokens(text)
	if i := slices.IndexFunc(tokens, func(t lexer.Token) bool { return t.Start >= at }); i >= 0 {
		problem.Message = compilersWords(message, tokens[i].Token, text[tokens[i].Start:tokens[i].End])
	}
	if at > len(text) && strings.HasSuffix(text, "}") && lexer.Depth(text) == 0 {
		problem.Message = "syntax error: unexpected }"
	} else if at > len(text) || at == len(text) && Incomplete(text) { // the parser would speak of the suffix
		problem.Message = "syntax error: unexpected end of input"
	}
	for _, t := range tokens {
		r, _ := utf8.DecodeRuneInString(text[t.Start:])
		if like, ok := lookalikes[r]; ok && t.Token == token.ILLEGAL {
			problem.Position = c.At(t.Start)
			problem.Message = fmt.Sprintf("syntax error: %s %s (%U), as pasted from elsewhere", like.name, strings.Trim(strconv.QuoteRune(r), "'"), r)
			problem.Hint = "type " + like.plain + " instead"
			return problem
		}
	}
	problem.Hint = syntaxHint(problem.Code(), problem.Message)
	if name, isNamed := strings.CutPrefix(problem.Message, "syntax error: unexpected name "); isNamed && c.Kind != Statement {
		if name, _, _ = strings.Cut(name, ","); strings.HasPrefix(problem.Code(), "func "+name+"(") {
			problem.Hint = "inside a function, write " + name + " := func(…) {; or is a } missing above?"
		}
	}
	return problem
}

// compilersWords rewords the commonest messages of go/parser, which is not the
// compiler's parser, so that students meet one wording. Found is the token at fault.
func compilersWords(message string, found token.Token, text string) string {
	switch {
	case found == token.SEMICOLON && text == "":
		text = "newline"
	case found == token.SEMICOLON:
		text = "semicolon"
	case found == token.COMMA:
		text = "comma"
	case found == token.IDENT:
		text = "name " + text
	case found.IsLiteral():
		text = "literal " + text
	case found.IsKeyword():
		text = "keyword " + text
	}
	wanted, _, _ := strings.Cut(strings.TrimPrefix(message, "expected "), ", found ")
	_, list, _ := strings.Cut(message, " in ")
	switch {
	case message == "string literal not terminated":
		return "newline in string"
	case message == "illegal rune literal":
		return "more than one character in rune literal"
	case strings.HasPrefix(message, "missing ','") && list == "composite literal":
		message = "unexpected " + text + " in " + list + "; possibly missing comma or }"
	case strings.HasPrefix(message, "missing ','"):
		message = "unexpected " + text + " in " + list + "; possibly missing comma or )"
	case !strings.HasPrefix(message, "expected ") || !strings.Contains(message, ", found ") || wanted == "'package'":
	case wanted == "statement":
		message = "unexpected " + text + ", expected }"
	case wanted == "';'":
		message = "unexpected " + text + " at end of statement"
	case wanted == "operand":
		message = "unexpected " + text + ", expected expression"
	case wanted == "'IDENT'":
		message = "unexpected " + text + ", expected name"
	case wanted == "type" || strings.HasPrefix(wanted, "'"):
		message = "unexpected " + text + ", expected " + strings.Trim(wanted, "'")
	}
	return "syntax error: " + message
}
