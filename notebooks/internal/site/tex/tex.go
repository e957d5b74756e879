// Package tex turns the TeX formulas of one document into MathML.
package tex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// MaxSize is the length in bytes of the longest formula, with its macros expanded.
const MaxSize = 10_000

// A Document remembers the macros that its formulas define. The zero value has none.
type Document struct{ macros map[string]macro }

var errUnmatched = errors.New("its brackets do not match, or a command lacks its argument")

var (
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`</?(?:m(?:ath|row|[inos]|text|space|style|error|frac|sqrt|root|su[bp]|subsup|under|over|underover|table|t[rd]|` +
			`labeledtr|padded|phantom|enclose|multiscripts|prescripts)|none|semantics|annotation)(?: [^<>]*)?/?>|<`)
	})
	// The converter can loop on these, so they are refused without the wait.
	endless = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\ce|\\sideset)(?:[^a-zA-Z]|$)`) })
	unknown = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<merror[^>]*>\s*\\?([^<]*)`) })
)

// MathML converts a formula that has no delimiters, and gives "" for one that only
// defines macros. The result is not safe until it has been sanitised, and its
// attributes come in any order.
func (d *Document) MathML(formula string, display bool) (string, error) {
	formula, err := d.expand(formula)
	if err != nil || strings.TrimSpace(formula) == "" {
		return "", err
	}
	if strings.Contains(formula, `\\`) && !strings.Contains(formula, `\begin`) && !strings.Contains(formula, `\substack`) {
		formula = `\begin{matrix}` + formula + `\end{matrix}` // browsers break lines only in tables
	}
	if strings.Contains(formula, `\begin{aligned}`) { // it may have been an eqnarray
		formula = strings.NewReplacer("&=&", "&=", "& = &", "&=").Replace(formula)
	}
	if found := endless().FindStringSubmatch(formula); found != nil {
		return "", fmt.Errorf("%s is not supported", found[1])
	}
	mathML, err := shared.convert(request{explicit(formula), display})
	if err != nil {
		return "", err
	}
	if found := unknown().FindStringSubmatch(mathML); found != nil {
		return "", fmt.Errorf("%.40q is unknown or misused", strings.TrimSpace(found[1]))
	}
	// The converter leaves the < in \text{a<b} as it is.
	return markup().ReplaceAllStringFunc(classesToStyles(strings.TrimSpace(mathML)), func(tag string) string {
		if tag == "<" {
			return "&lt;"
		}
		return tag
	}), nil
}
