// Package highlight turns code, and text with a terminal's colours, into HTML.
//
// It knows only Go and Python. Libraries that know every language take longer
// to start than the prompt, which is in the same binary, is allowed in all.
package highlight

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"queenslab/internal/lexer"
	"queenslab/repl/notebook"
)

// The classes of the spans, as the pages' style sheet knows them.
const (
	keyword  = "k"
	builtin  = "b"
	function = "f"
	text     = "s"
	number   = "n"
	comment  = "c"
	magic    = "m"      // a line for the kernel
	mainRule = "m main" // GoNB's %%
)

// Code returns source as HTML whose text is exactly the source.
func Code(language, source string) string {
	var out writer
	language = strings.ToLower(language)
	switch {
	case language == "go" || language == "golang":
		out.golang(source)
	case language == "py" || strings.HasPrefix(strings.TrimPrefix(language, "i"), "python"):
		out.python(source)
	default:
		out.span("", source)
	}
	return out.String()
}

type writer struct{ strings.Builder }

func (w *writer) span(class, s string) {
	if class == "" {
		w.WriteString(html.EscapeString(s))
	} else {
		w.WriteString(`<span class="` + class + `">` + html.EscapeString(s) + "</span>")
	}
}

// words is a list with a space on each side of every word.
func among(word, words string) bool { return strings.Contains(words, " "+word+" ") }

var classes = map[lexer.Class]string{
	lexer.Keyword: keyword, lexer.Builtin: builtin, lexer.Function: function, lexer.String: text, lexer.Number: number, lexer.Comment: comment,
}

func (w *writer) golang(source string) {
	done := 0
	for _, command := range notebook.Commands(source) {
		w.plainGo(source[done:command.Start])
		done = command.End
		if command.StartsMain() {
			w.span(mainRule, source[command.Start:done])
		} else {
			w.span(magic, source[command.Start:done])
		}
		// After %%bash or %%writefile the cell is not Go, unless it is a Go file's text.
		if command.TakesCell() && !strings.HasSuffix(command.Argument, ".go") {
			w.span("", source[done:])
			return
		}
	}
	w.plainGo(source[done:])
}

func (w *writer) plainGo(source string) {
	done := 0
	for _, span := range lexer.Colour(source) {
		w.span("", source[done:span.Start])
		w.span(classes[span.Class], source[span.Start:span.End])
		done = span.End
	}
	w.span("", source[done:])
}

const (
	pythonKeywords = " and as assert async await break class continue def del elif else except finally for from global" +
		" if import in is lambda nonlocal not or pass raise return try while with yield "
	pythonConstants = " True False None "
	pythonBuiltins  = " abs all any bool bytes dict enumerate filter float input int isinstance iter len list map max min" +
		" next object open print range repr reversed round self set sorted str sum super tuple type zip "
)

var pythonToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[%!].*|#.*` +
		`|(?i:[rbfut]{0,2})(?:"""(?s:\\.|[^\\])*?(?:"""|\z)|'''(?s:\\.|[^\\])*?(?:'''|\z)|"(?:\\(?s:.)|[^"\\\n])*"?|'(?:\\(?s:.)|[^'\\\n])*'?)` +
		`|[\pL_][\pL\pN_]*|\d(?:[eE][-+]|[\w.])*`)
})

func (w *writer) python(source string) {
	done := 0
	for _, at := range pythonToken().FindAllStringIndex(source, -1) {
		class, word := "", source[at[0]:at[1]]
		switch {
		case word[0] == '%' || word[0] == '!':
			class = magic
		case word[0] == '#':
			class = comment
		case strings.ContainsAny(word, `"'`):
			class = text
		case word[0] >= '0' && word[0] <= '9', among(word, pythonConstants):
			class = number
		case among(word, pythonKeywords):
			class = keyword
		case among(word, pythonBuiltins) && !strings.HasSuffix(source[:at[0]], "."):
			class = builtin
		case strings.HasPrefix(source[at[1]:], "("):
			class = function
		}
		w.span("", source[done:at[0]])
		w.span(class, word)
		done = at[1]
	}
	w.span("", source[done:])
}
