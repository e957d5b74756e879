package typecheck

import (
	"go/token"
	"strings"
)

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
