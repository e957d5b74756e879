// Package highlight turns code, and text with a terminal's colours, into HTML.
//
// It knows only Go and Python. Libraries that know every language take longer
// to start than the prompt, which is in the same binary, is allowed in all.
package highlight

import (
	"go/scanner"
	"go/token"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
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
	switch language = strings.ToLower(language); {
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

const (
	goConstants = " true false nil iota "
	goBuiltins  = " any append bool byte cap clear close comparable complex complex64 complex128 copy delete error" +
		" float32 float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune" +
		" string uint uint8 uint16 uint32 uint64 uintptr "
)

func (w *writer) golang(source string) {
	data := []byte(source)
	for at := 0; at < len(source); {
		if at += w.goUntilMagic(source[at:], data[at:]); at == len(source) {
			return
		}
		line, _, _ := strings.Cut(source[at:], "\n")
		words := strings.Fields(line)
		if words[0] == "%%" || words[0] == "%main" {
			w.span(mainRule, line)
		} else {
			w.span(magic, line)
		}
		at += len(line)
		// After %%bash or %%writefile the cell is not Go, unless it is a Go file's text.
		if len(words[0]) > 2 && strings.HasPrefix(line, "%%") && !slices.ContainsFunc(words, func(s string) bool { return strings.HasSuffix(s, ".go") }) {
			w.span("", source[at:])
			return
		}
	}
}

// goUntilMagic writes Go up to a line that starts with % or !, and returns how
// much it wrote.
func (w *writer) goUntilMagic(source string, data []byte) int {
	file := token.NewFileSet().AddFile("", -1, len(data))
	var s scanner.Scanner
	s.Init(file, data, nil, scanner.ScanComments)
	done := 0
	for previous := token.ILLEGAL; ; {
		pos, tok, literal := s.Scan()
		start := file.Offset(pos)
		if tok == token.EOF {
			start = len(source)
		}
		if tok == token.EOF || (tok == token.REM || tok == token.NOT) && (start == 0 || source[start-1] == '\n') {
			w.span("", source[done:start])
			return start
		}
		class, end := "", start+len(literal)
		switch {
		case start < done || !strings.HasPrefix(source[start:], literal): // the scanner drops carriage returns
		case tok.IsKeyword():
			class = keyword
		case tok == token.COMMENT:
			class = comment
		case tok == token.STRING || tok == token.CHAR:
			class = text
		case tok != token.IDENT && tok.IsLiteral(), tok == token.IDENT && among(literal, goConstants):
			class = number
		case tok == token.IDENT && previous != token.PERIOD && among(literal, goBuiltins):
			class = builtin
		case tok == token.IDENT && strings.HasPrefix(source[end:], "("):
			class = function
		}
		if class != "" {
			w.span("", source[done:start])
			w.span(class, literal)
			done = end
		}
		previous = tok
	}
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
