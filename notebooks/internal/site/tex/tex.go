// Package tex turns the TeX formulas of one document into MathML.
//
// It knows the commands that courses use, and refuses a formula with any other, so that none
// is set wrongly. A test holds it to KaTeX. Its markup is safe, and uses classes of the page's style sheet.
package tex

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// MaxSize is the length in bytes of the longest formula, and of what its macros may add to it.
const MaxSize = 10_000

// A Document remembers what its formulas define, and numbers its equations. The zero value is an empty one.
type Document struct {
	macros    map[string]macro
	equations int
	labels    map[string]target
	early     map[string]bool // the labels that were wanted before they were known
}

// A target is what a label stands for.
type target struct{ number, anchor string }

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var onlyReference = pattern(`^\s*(\\(?:eq)?ref)\s*\{([^{}]*)\}\s*$`)

// MathML converts a formula that has no delimiters, and gives "" for one that only defines macros.
// One that is only a reference becomes a link.
func (d *Document) MathML(formula string, display bool) (markup string, err error) {
	if len(formula) > MaxSize {
		return "", fmt.Errorf("it passes the limit of %d bytes", MaxSize)
	}
	if d.macros == nil {
		d.macros, d.early = map[string]macro{}, map[string]bool{}
	}
	defer func() {
		if failure := recover(); failure != nil {
			markup, err = "", failure.(refusal).error
		}
	}()
	p := &parser{Document: d, rest: strings.ToValidUTF8(formula, "\ufffd"), style: style{display: display}, line: new(line)}
	if m := onlyReference().FindStringSubmatch(formula); m != nil {
		number := p.reference(m[1], m[2])
		return `<a href="#` + html.EscapeString(url.PathEscape(d.labels[strings.TrimSpace(m[2])].anchor)) + `">` + html.EscapeString(number) + "</a>", nil
	} else if p.peek() == "" {
		return "", nil
	}
	lines, _ := p.lines([]string{"c"}, false)
	p.expect("")
	for _, l := range lines {
		if len(l.cells) > 1 {
			refuse("it has an & outside an environment")
		}
	}
	attributes, style := "", ""
	if display {
		attributes, style = `display="block"`, `displaystyle="true" `
	}
	markup = lines[0].cells[0]
	if len(lines) > 1 { // browsers break lines only in tables
		markup = table(lines, []string{"c"}, style, "")
	}
	p.number(p.line)
	if p.line.tag != "" {
		p.line.cells = []string{markup}
		markup = table([]*line{p.line}, []string{"c"}, style, "")
	}
	return element("math", attributes, element("semantics", "", markup, element("annotation", `encoding="application/x-tex"`, html.EscapeString(formula)))), nil
}

// Again reports whether some formula referred to a later one. If so, converting them all once more gives the right numbers.
func (d *Document) Again() bool {
	for label := range d.early {
		if _, known := d.labels[label]; known {
			*d = Document{labels: d.labels}
			return true
		}
	}
	return false
}

func (p *parser) annotate(command string) {
	switch command {
	case `\label`:
		p.line.labels = append(p.line.labels, strings.TrimSpace(p.raw()))
	case `\tag`:
		bare := p.accept("*")
		p.line.number = p.raw()
		p.line.tag = p.text(p.line.number, "")
		if !bare {
			p.line.tag = p.text("("+p.line.number+")", "")
		}
	default:
		p.line.exempt = true
	}
}

// number gives a line the next one, as LaTeX would, or if it has a label and would otherwise have none.
func (p *parser) number(l *line) {
	if l.tag == "" && (l.wanted && !l.exempt || l.labels != nil) {
		p.equations++
		l.number = fmt.Sprint(p.equations)
		l.tag = element("mtext", "", "("+l.number+")")
	}
	for _, label := range l.labels {
		if p.labels == nil {
			p.labels = map[string]target{}
		}
		if _, taken := p.labels[label]; !taken {
			p.labels[label] = target{l.number, anchor(l.labels[0])}
		} else if p.labels[label].number != l.number {
			refuse("the label %.40q is used twice", label)
		}
	}
}

func anchor(label string) string { return "equation:" + strings.Join(strings.Fields(label), "_") }

func (p *parser) reference(command, label string) string {
	to, known := p.labels[strings.TrimSpace(label)]
	if !known {
		p.early[strings.TrimSpace(label)] = true
		refuse("no equation has the label %.40q", label)
	}
	number := to.number
	if tag := strings.Trim(number, "$"); symbols()[tag].text != "" && tag != number { // as in \tag{$\star$}
		number = symbols()[tag].text
	} else if strings.ContainsAny(number, `$\`) {
		refuse("it refers to a tag with maths in it")
	}
	if command == `\eqref` {
		return "(" + number + ")"
	}
	return number
}

func negated(relation string) string { return norm.NFC.String(relation + "\u0338") }
