// Package scope says which declaration each name in a small Go program means.
//
// [Explain] reads a program and needs no Go toolchain. [Step] compiles it, runs
// it and plays it back a line at a time. Both give a picture, with the HTML and
// String methods that package show wants, and both number lines as their source does.
//
// The source is a whole program, or loose declarations and statements as in a
// notebook. Loose statements become the body of main, and need no imports.
package scope

import (
	"errors"
	"fmt"
	"go/types"
	"html"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
)

// An Explainer is [Explain] with settings.
type Explainer struct {
	// Importer supplies imported packages. What it cannot supply, or everything
	// if it is nil, is taken on trust: a slip such as fmt.Printn goes unreported.
	Importer types.Importer
	// AtPrompt reads loose source as the prompt does, where a variable can be declared
	// again and functions see it. The explanation says where a program would differ.
	AtPrompt bool
}

// An Explanation ties each name in a program to its declaration.
type Explanation struct {
	p     *program
	names []*name // those that it tells of
}

// Explain works out what each name in source means, and which names are hidden
// or captured. A mistake in the program is part of the explanation.
func Explain(source string) *Explanation { return Explainer{}.Explain(source) }

// Explain is [Explain], with x's importer.
func (x Explainer) Explain(source string) *Explanation {
	p := x.read(source)
	return &Explanation{p, p.names}
}

// OfLast returns the explanation of just the names that are declared or used in the last so many lines.
func (e *Explanation) OfLast(lines int) *Explanation {
	isWithin := func(u use) bool { return u.at.line > e.p.lastLine()-lines }
	return &Explanation{e.p, slices.DeleteFunc(slices.Clone(e.names), func(n *name) bool {
		return !isWithin(use{at: n.at}) && !slices.ContainsFunc(n.uses, isWithin)
	})}
}

// Err returns the program's mistakes, a line for each, or nil.
func (e *Explanation) Err() error { return joinProblems(e.p.problems) }

// String returns the numbered source and then the explanation, in plain text.
func (e *Explanation) String() string {
	told := []string{e.p.numbered(), ""}
	if err := e.Err(); err != nil {
		told = append(told, err.Error())
	}
	for _, n := range e.names {
		told = append(told, e.p.describe(n))
	}
	return strings.Trim(strings.Join(append(told, e.nothing()), "\n"), "\n")
}

func (e *Explanation) nothing() string {
	if len(e.p.names) == 0 && len(e.p.problems) == 0 {
		return "This declares no names, so there is nothing to explain."
	}
	return ""
}

// HTML returns the source with its names marked, and the explanation beside it.
func (e *Explanation) HTML() string {
	var notable, others strings.Builder
	for _, n := range e.names {
		rest := strings.TrimPrefix(e.p.describe(n), n.text)
		if n.notable() {
			fmt.Fprintf(&notable, `<div style="margin-bottom:8px;padding-left:8px;border-left:3px solid %s"><b>%s</b>%s</div>`, n.colour, n.text, html.EscapeString(rest))
		} else {
			fmt.Fprintf(&others, `<div style="margin-top:4px"><b>%s</b>%s</div>`, n.text, html.EscapeString(rest))
		}
	}
	told, key := problemsHTML(e.p.problems)+notable.String(), e.nothing()
	if notable.Len() > 0 && others.Len() > 0 {
		told += "<details><summary>The other names</summary>" + others.String() + "</details>"
	} else {
		told += others.String()
	}
	if len(e.p.names) > 0 {
		key = "The small number after a name is the line that declares it. A box marks a declaration, and a dashed underline a captured variable."
	}
	const column = `<div style="display:inline-block;vertical-align:top;max-width:100%;`
	return figure.Frame("", column+`box-sizing:border-box;padding-right:14px">`+e.p.listing(e.p.problems)+"</div>"+column+`width:340px">`+told+"</div>", key)
}

// A problem is a mistake in the program, or what ended its run.
type problem struct {
	line    int // 0 if it has none
	message string
}

func (p problem) Error() string {
	if p.line == 0 {
		return p.message
	}
	return fmt.Sprintf("line %d: %s", p.line, p.message)
}

func joinProblems(problems []problem) error {
	var all []error
	for _, p := range problems {
		all = append(all, p)
	}
	return errors.Join(all...)
}

func problemsHTML(problems []problem) (out string) {
	for _, p := range problems {
		out += fmt.Sprintf(`<div style="margin-bottom:8px;padding:4px 8px;white-space:pre-wrap;border-left:3px solid %s;background-color:%s">%s</div>`,
			figure.Red, figure.Tint(figure.Red, 0.15), html.EscapeString(p.Error()))
	}
	return out
}
