package prompt

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/eval/typecheck"
)

// Complete returns the word that ends at the cursor, and what it could become.
func (p *Prompt) Complete(before string) (word string, candidates []string) {
	if IsCommand(before) {
		name, argument := SplitCommand(before)
		c := p.FindCommand(name)
		switch {
		case argument == "" && !strings.HasSuffix(before, " "):
			return name, withPrefix(name, p.commandNames())
		case c != nil && c.Complete != nil:
			return c.Complete(argument)
		}
		before = argument
	}
	stem := strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	word = before[len(stem):]
	tokens, _ := lexer.Tokens(before)
	for _, t := range tokens {
		if t.End == len(before) && (t.Token == token.STRING || t.Token == token.COMMENT) {
			return word, nil
		}
	}
	if operand, ok := strings.CutSuffix(stem, "."); ok {
		return word, withPrefix(word, p.members(operand))
	}
	if fields := withPrefix(word, p.unsetFields(stem)); len(fields) > 0 {
		return word, fields
	}
	p.evaluator.Inspect(func(c *typecheck.Checker) { candidates = c.Visible() })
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

// unsetFields lists the fields that can come next, if text ends where a key goes in a struct literal.
func (p *Prompt) unsetFields(text string) (names []string) {
	tokens, _ := lexer.CodeTokens(text)
	if len(tokens) == 0 || tokens[len(tokens)-1].Token != token.LBRACE && tokens[len(tokens)-1].Token != token.COMMA {
		return nil
	}
	var given []string
	brace := len(tokens) - 1
	for depth := 0; brace >= 0; brace-- {
		depth -= tokens[brace].Nesting()
		if depth < 0 {
			break
		}
		if depth == 0 && brace > 0 && tokens[brace].Token == token.COLON {
			given = append(given, text[tokens[brace-1].Start:tokens[brace-1].End])
		}
	}
	if brace < 0 || tokens[brace].Token != token.LBRACE {
		return nil
	}
	before := text[:tokens[brace].Start]
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		literal, _, err := c.Expression(before[operandStart(before):])
		if err != nil || !literal.IsType() {
			return
		}
		if fields, ok := literal.Type.Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				if (field.Exported() || field.Pkg().Path() == "main") && !slices.Contains(given, field.Name()) {
					names = append(names, field.Name())
				}
			}
		}
	})
	return names
}

// operandStart returns the offset of the operand with which text ends, such as boards[0].Attacks.
func operandStart(text string) int {
	tokens, _ := lexer.Tokens(text)
	start, depth := len(text), 0
	for i := len(tokens) - 1; i >= 0; i-- {
		t := tokens[i]
		depth -= t.Nesting()
		joined := t.End == start && (t.Token == token.IDENT || t.Token == token.PERIOD || t.Start == t.End || strings.Contains("()[]{}", t.String()))
		if depth < 0 || depth == 0 && !joined && !strings.Contains("([{", t.String()) {
			break
		}
		start = t.Start
	}
	return start
}

// members lists what can follow a dot after the operand with which text ends.
func (p *Prompt) members(text string) (names []string) {
	start := operandStart(text)
	p.evaluator.Inspect(func(c *typecheck.Checker) {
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
