package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"queenslab/internal/lexer"
)

// A habit is a way of writing that students bring from another language, most often Python.
type habit struct {
	pattern *regexp.Regexp
	hint    string // may name the pattern's groups, as ${1}
}

func habitOf(pattern, hint string) habit { return habit{regexp.MustCompile(pattern), hint} }

// syntaxHabits are looked for, in this order, in a line that has a syntax error.
var syntaxHabits = sync.OnceValue(func() []habit {
	return []habit{
		habitOf(`^#`, "a comment starts with //"),
		habitOf(`^else\s*:`, "Go writes } else {"),
		habitOf(`^else\b`, "else belongs on the same line as the } before it"),
		habitOf(`^while\b`, "Go has no while: write for, as in for n > 0 {"),
		habitOf(`^do\b`, "Go has no do: write for {, and break out of it"),
		habitOf(`^foreach\b`, "Go has no foreach: write for i, x := range list {"),
		habitOf(`^(?:} *)?elif\b`, "Go writes } else if"),
		habitOf(`^def\b`, "Go declares a function with func"),
		habitOf(`^(nonlocal|global) +(\w+)`, "Go needs no ${1}: ${2} = … changes the outer variable, and ${2} := … makes a new one"),
		habitOf(`^for +(\w+) +in +range *\(([^,]+)\) *[:{]`, "Go writes for ${1} := range ${2} {"),
		habitOf(`^for +(\w+) +in +range *\(([^,]+), *([^,]+)\) *[:{]`, "Go writes for ${1} := ${2}; ${1} < ${3}; ${1}++ {"),
		habitOf(`^for +(\w+), *(\w+) +in +enumerate\((.+)\) *[:{]`, "Go writes for ${1}, ${2} := range ${3} {"),
		habitOf(`^for +(\w+) +in +([\w.]+) *[:{]`, "Go writes for _, ${1} := range ${2} {"),
		habitOf(`^for .* in `, "Go has no in: write for i := range n {, or for i, x := range list {"),
		habitOf(`[\w)\]"'] +and +[\w(!-]`, "Go writes && for and"),
		habitOf(`[\w)\]"'] +or +[\w(!-]`, "Go writes || for or"),
		habitOf(`\bnot +[\w(]`, "Go writes ! for not"),
		habitOf(`^(?:} *else|if|for|func|switch)\b.*: *(?:#.*)?$`, "a block starts with { in place of the colon, and ends with }"),
		habitOf(`#`, "a comment starts with //"),
		habitOf(`'text'`, "text goes in double quotes, and single quotes are for one character"),
		habitOf(`(?:[=(,]|^return|^) *\[( *-?\d+(?: *, *-?\d+)* *)\] *(?:$|[,)])`, "a list has its type in front, and braces: []int{${1}}"),
		habitOf(`(?:[=(,]|^return|^) *\[[^\[\]]*\] *(?:$|[,)])`, "a list has its type in front, and braces, as in []int{1, 2, 3}"),
	}
})

// typeHabits are looked for in the message of any other error.
var typeHabits = sync.OnceValue(func() []habit {
	return []habit{
		habitOf(`^(\S+)\.append undefined`, "append is a function that returns the longer list: write ${1} = append(${1}, …)"),
		habitOf(`^append\(([^,]+),.* is not used`, "append returns the longer list, so keep it: ${1} = append(${1}, …)"),
		habitOf(`^undefined: True$`, "Go writes true"),
		habitOf(`^undefined: False$`, "Go writes false"),
		habitOf(`^undefined: None$`, "Go writes nil"),
	}
})

func hintFrom(habits []habit, text string) string {
	for _, h := range habits {
		if match := h.pattern.FindStringSubmatchIndex(text); match != nil {
			return string(h.pattern.ExpandString(nil, h.hint, text, match))
		}
	}
	return ""
}

var quoted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\"(?:\\\\.|[^\"\\\\])*\"|`[^`]*`|'(?:\\\\.|[^'\\\\])*'|//.*")
})

// syntaxHint returns advice for a line with a syntax error, or "".
func syntaxHint(line, message string) string {
	// What is inside quotes and comments is no habit, so it is left out.
	line = quoted().ReplaceAllStringFunc(line, func(text string) string {
		switch {
		case text[0] == '/':
			return ""
		case text[0] == '\'' && strings.Contains(message, "rune literal"):
			return "'text'"
		}
		return `""`
	})
	return hintFrom(syntaxHabits(), strings.TrimSpace(line))
}

var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|[{;]|\bif|\bfor)[ \t]*((?:[\w.\[\]]+, *)*[\w.\[\]]+) *=[^=]`)
})

// AddAdvice gives a type error the hint for a habit from another language, if it shows one.
// It goes by the text alone, so that the compiler's errors get the same hints as the evaluator's.
func (e *Error) AddAdvice() {
	if hint := hintFrom(typeHabits(), e.Message); hint != "" {
		e.Hint = hint
	}
	name, isUndefined := strings.CutPrefix(e.Message, "undefined: ")
	if !isUndefined || e.Source == nil {
		return
	}
	// A name that is assigned and then used again is a new variable, and no slip for a name like it.
	if uses := len(slices.DeleteFunc(lexer.Words(e.Source.Text), func(word string) bool { return word != name })); uses < 2 && e.Hint != "" {
		return
	}
	for _, match := range assignment().FindAllStringSubmatch(e.Source.Text, -1) {
		switch targets := strings.Split(strings.ReplaceAll(match[1], " ", ""), ","); {
		case !slices.Contains(targets, name):
			continue
		case len(targets) == 1:
			e.Hint = "use := to declare a new variable"
		default:
			e.Hint = fmt.Sprintf("declare %s first, as in var %[1]s int; in an inner block, := would also make the other variables afresh", name)
		}
		return
	}
}
