package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Printable replaces the characters that could drive a terminal or reorder the text around them.
// It keeps newlines and tabs.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// OneLine is [Printable] with spaces in place of newlines and tabs.
func OneLine(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Printable(s), "\n", " "), "\t", " ")
}

// Pattern compiles a regular expression on first use, so that the prompt's start-up does not pay for it.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
