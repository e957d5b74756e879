package scope

import (
	"fmt"
	"go/version"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
)

// where tells a declaration from any other of the same name.
func (p *program) where(n *name) string {
	if slices.ContainsFunc(p.byText[n.text], func(m *name) bool { return m != n && m.at.line == n.at.line }) {
		return fmt.Sprintf("line %d, column %d", n.at.line, n.at.column)
	}
	return fmt.Sprintf("line %d", n.at.line)
}

// describe tells all about a name, in sentences that start with it.
func (p *program) describe(n *name) string {
	told := []string{n.text + " on " + p.where(n) + " is " + p.identity(n) + "."}
	tell := func(format string, args ...any) { told = append(told, fmt.Sprintf(format, args...)) }
	if end := p.place(n.object.Parent().End() - 1).line; n.block != "" && n.block != "switch" && end > 0 {
		tell("Its scope ends with the %s, on line %d.", n.block, end)
	}
	if p.replaces(n) {
		tell("Only the prompt allows that: in a program, a name cannot be declared twice in one block.")
	}
	if slices.ContainsFunc(n.uses, n.lent) {
		tell("Only the prompt lets a declared function see it: in a program, declare it with var outside main.")
	}
	var closures []string
	lines := map[useKind][]string{}
	for _, u := range n.uses {
		lines[u.kind] = append(lines[u.kind], fmt.Sprint(u.at.line))
		if n.captured(u) && !slices.Contains(closures, u.in.title) {
			closures = append(closures, u.in.title)
		}
	}
	on := func(kind useKind) string {
		if numbers := slices.Compact(slices.Clone(lines[kind])); len(numbers) > 1 {
			return "on lines " + listed(numbers)
		}
		return "on line " + lines[kind][0]
	}
	if closures != nil {
		tell("It is captured by %s: the variable itself is shared, not a copy.", listed(closures))
	}
	if closures != nil && n.perPass {
		if v := p.file.GoVersion; v != "" && version.Compare(v, "go1.22") < 0 {
			tell("Under %s, all passes of the loop share one %s.", v, n.text)
		} else {
			tell("Each pass of the loop has its own %s.", n.text)
		}
	}
	if lines[reusing] != nil {
		tell("The := %s assigns to it and makes no new %s, since it is in the same block.", on(reusing), n.text)
	}
	var uses []string
	if lines[assigning] != nil {
		uses = append(uses, "assigned "+on(assigning))
	}
	if lines[addressing] != nil {
		uses = append(uses, "pointed to "+on(addressing))
	}
	if lines[reading] != nil {
		uses = append(uses, "used "+on(reading))
	}
	if uses != nil {
		tell("It is %s.", strings.Join(uses, ", and "))
	} else if len(n.uses) == 0 {
		tell("Nothing here refers to it.")
	}
	return strings.Join(told, " ")
}

// replaces reports whether n is a variable of the prompt's that takes the name of another.
func (p *program) replaces(n *name) bool { return p.atPrompt && n.hides != nil && n.isOutermost() }

func (p *program) identity(n *name) string {
	what := "a " + n.kind
	switch {
	case n.owner == nil:
		what = "a package-level " + n.kind
	case n.hides != nil || n.hidesToo != "":
		what = "a new " + n.kind
	case n.owner.line > 0:
		what += " of " + n.owner.title
	}
	switch {
	case p.replaces(n):
		return what + " that replaces the " + n.hides.kind + " on " + p.where(n.hides)
	case n.hides != nil && n.hides.isVariable() == n.isVariable():
		return what + " that hides the one on " + p.where(n.hides)
	case n.hides != nil:
		return what + " that hides the " + n.hides.kind + " on " + p.where(n.hides)
	case n.hidesToo != "":
		return what + " that hides " + n.hidesToo
	}
	return what
}

// listed writes a, b and c.
func listed(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// highlight returns the source's lines as HTML, with each name tied to its
// declaration.
func (p *program) highlight() []string {
	marks := map[place]string{}
	for _, n := range p.names {
		mark := func(style string) string {
			if n.notable() {
				style += "border-radius:3px;padding:0 2px;background-color:" + figure.Tint(n.colour, 0.25)
			}
			return fmt.Sprintf(`<span style="%s">%s<sub style="line-height:0;opacity:0.8">%d</sub></span>`, style, n.text, n.at.line)
		}
		marks[n.at] = mark("border:1px solid " + figure.Tint(n.colour, 0.8) + ";border-radius:3px;padding:0 2px;")
		for _, u := range n.uses {
			marks[u.at] = mark("")
			if n.captured(u) {
				marks[u.at] = mark("border-bottom:2px dashed " + n.colour + ";")
			}
		}
	}
	return figure.Highlight(p.source, func(line, column int, _ string) string { return marks[place{line, column}] })
}

// listing returns the marked source, pointing out the lines that have problems.
func (p *program) listing(problems []problem) string {
	if strings.TrimSpace(p.source) == "" {
		return ""
	}
	lines := p.highlight()
	for i, line := range lines {
		sign, colour := " ", ""
		if slices.ContainsFunc(problems, func(e problem) bool { return e.line == i+1 }) {
			sign, colour = "!", figure.Red
		}
		lines[i] = figure.Line(fmt.Sprintf("%s%3d", sign, i+1), line, colour)
	}
	return figure.Listing(lines...)
}
