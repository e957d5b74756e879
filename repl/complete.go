package repl

import (
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"queenslab/repl/internal/eval/typecheck"
)

// complete returns the word that ends at the cursor, and what it could become.
func (p *prompt) complete(before string) (word string, candidates []string) {
	if isCommand(before) {
		name, argument := splitCommand(before)
		c := findCommand(name)
		switch {
		case argument == "" && !strings.HasSuffix(before, " "):
			return name, withPrefix(name, commandNames())
		case c != nil && c.takesFile:
			return completeFile(argument)
		}
		before = argument
	}
	stem := strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	word = before[len(stem):]
	tokens, _ := typecheck.Tokens(before)
	for _, t := range tokens {
		if t.End == len(before) && (t.Token == token.STRING || t.Token == token.COMMENT) {
			return word, nil
		}
	}
	if operand, ok := strings.CutSuffix(stem, "."); ok {
		return word, withPrefix(word, p.members(operand))
	}
	p.session.Inspect(func(c *typecheck.Checker) { candidates = c.Visible() })
	for _, t := range tokens { // the block's own names
		if t.Token == token.IDENT && t.End < len(before) {
			candidates = append(candidates, before[t.Start:t.End])
		}
	}
	for tok := token.BREAK; tok.IsKeyword(); tok++ {
		candidates = append(candidates, tok.String())
	}
	return word, withPrefix(word, candidates)
}

// members lists what can follow a dot after the operand with which text ends.
func (p *prompt) members(text string) (names []string) {
	tokens, _ := typecheck.Tokens(text)
	start, depth := len(text), 0
	for i := len(tokens) - 1; i >= 0; i-- {
		t := tokens[i]
		switch t.Token {
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth++
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth--
		}
		joined := t.End == start && (t.Token == token.IDENT || t.Token == token.PERIOD || t.Start == t.End || strings.Contains("()[]{}", t.String()))
		if depth < 0 || depth == 0 && !joined && !strings.Contains("([{", t.String()) {
			break
		}
		start = t.Start
	}
	p.session.Inspect(func(c *typecheck.Checker) {
		if value, obj, err := c.Expression(text[start:]); err == nil {
			names = typecheck.Members(obj, value.Type)
		} else {
			names = typecheck.Members(nil, c.TypeWithin(text, start))
		}
	})
	return names
}

func withPrefix(prefix string, names []string) []string {
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	slices.Sort(names)
	return slices.Compact(names)
}

func completeFile(typed string) (word string, names []string) {
	dir, word := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(filePath(dir)))
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() {
			names = append(names, name+"/")
		} else {
			names = append(names, name)
		}
	}
	return word, withPrefix(word, names)
}
