package tex

import (
	"html"
	"strings"
)

// A layout is how an environment sets its table.
type layout struct {
	left, right string // its brackets
	// columns are the classes of the page's style sheet, which repeat: l, c and r, and
	// for the two sides of an aligned relation, rr and ll.
	columns  string
	display  bool // its cells are in that style
	numbered bool // unless it has a star
}

var layouts = map[string]layout{
	"matrix": {columns: "c"}, "pmatrix": {"(", ")", "c", false, false}, "bmatrix": {"[", "]", "c", false, false}, "Bmatrix": {"{", "}", "c", false, false},
	"vmatrix": {"|", "|", "c", false, false}, "Vmatrix": {"‖", "‖", "c", false, false}, "smallmatrix": {columns: "c"}, "array": {}, "subarray": {},
	"cases": {"{", "", "l", false, false}, "dcases": {"{", "", "l", true, false}, "rcases": {"", "}", "l", false, false},
	"aligned": {columns: "rr ll", display: true}, "alignedat": {columns: "rr ll", display: true}, "split": {columns: "rr ll", display: true},
	"gathered": {columns: "c", display: true}, "displaymath": {columns: "c", display: true},
	"equation": {"", "", "c", true, true}, "multline": {"", "", "c", true, true}, "gather": {"", "", "c", true, true}, "eqnarray": {"", "", "rr mid ll", true, true},
	"align": {"", "", "rr ll", true, true}, "alignat": {"", "", "rr ll", true, true}, "flalign": {"", "", "rr ll", true, true},
}

// A line is a row of a table, or a whole formula.
type line struct {
	cells          []string
	ruled          bool   // above
	number, tag    string // as text, and as it is set
	labels         []string
	wanted, exempt bool // a number is, by its environment; and it has \nonumber
}

// lines reads rows up to whatever is not a cell's or a row's end. If they are equations, each may have a number.
func (p *parser) lines(columns []string, equations bool) (lines []*line, ruledBelow bool) {
	if equations {
		defer func(outer *line) { p.line = outer }(p.line)
	}
	for {
		l, empty := new(line), true
		if equations {
			p.line = l
		}
		for p.accept(`\hline`) {
			l.ruled = true
		}
		for more := true; more; more = p.accept("&") {
			atoms := p.list("")
			empty = empty && atoms == nil && l.cells == nil
			if strings.HasSuffix(columns[len(l.cells)%len(columns)], "ll") && atoms != nil { // so that a + there is no sign
				atoms = append([]atom{{markup: "<mi></mi>"}}, atoms...)
			}
			l.cells = append(l.cells, row(atoms))
		}
		if !p.accept(`\\`) && !p.accept(`\cr`) && !p.accept(`\newline`) {
			if empty && lines != nil && l.tag == "" && l.labels == nil {
				return lines, l.ruled
			}
			return append(lines, l), false
		}
		lines = append(lines, l)
		if strings.HasPrefix(p.rest, "[") { // more room, which the rows have anyway
			_, p.rest = dimension(p.rest[1:])
			p.expect("]")
		}
	}
}

func (p *parser) environment(name string) string {
	kind, starred := strings.CutSuffix(name, "*")
	how, known := layouts[kind]
	if !known || starred && !how.numbered {
		refuse("the environment %.40q is unknown", name)
	}
	columns := strings.Fields(how.columns)
	if len(columns) == 0 {
		columns = arrayColumns(p.raw())
	} else if strings.HasSuffix(kind, "at") {
		p.raw() // the number of columns
	}
	defer func(outer style) { p.style = outer }(p.style)
	p.display, p.script = how.display, kind == "smallmatrix" || kind == "subarray"
	single := kind == "equation" || kind == "multline" // with one number for all its lines
	lines, ruledBelow := p.lines(columns, how.numbered && !single)
	p.expect(`\end`)
	if p.raw() != name {
		refuse(`\begin{%.40s} has no \end`, name)
	}
	switch {
	case single && !starred:
		p.line.wanted = true
	case how.numbered && !single:
		for _, l := range lines {
			l.wanted = !starred
			p.number(l)
		}
	}
	if kind == "equation" && len(lines) == 1 && len(lines[0].cells) == 1 {
		return element("mstyle", `displaystyle="true"`, lines[0].cells[0])
	}
	attributes, classes := "", ""
	if how.display {
		attributes = `displaystyle="true" `
	}
	if p.script {
		attributes, classes = `scriptlevel="1" `, "tight"
	} else if ruledBelow {
		classes = "ruled"
	}
	markup := table(lines, columns, attributes, classes)
	if how.left+how.right == "" {
		return markup
	}
	return fenced(how.left, markup, how.right)
}

func arrayColumns(spec string) (columns []string) {
	rule := ""
	for _, r := range strings.Join(strings.Fields(strings.ReplaceAll(spec, "@{}", "")), "") {
		switch {
		case r == '|' && columns == nil:
			rule = "before "
		case r == '|':
			columns[len(columns)-1] = "after " + columns[len(columns)-1]
		case strings.ContainsRune("lcr", r):
			columns, rule = append(columns, rule+string(r)), ""
		default:
			refuse("the columns %.20q are not made of l, c, r and |", spec)
		}
	}
	if columns == nil {
		refuse("an array names no columns")
	}
	return columns
}

// table puts any numbers in a column at the right margin.
func table(lines []*line, columns []string, attributes, classes string) string {
	width, tagged := 0, false
	for _, l := range lines {
		width, tagged = max(width, len(l.cells)), tagged || l.tag != ""
	}
	var rows []string
	for _, l := range lines {
		var cells []string
		for i := range width {
			cells = append(cells, "")
			if i < len(l.cells) {
				cells[i] = l.cells[i]
			}
			cells[i] = element("mtd", `class="`+columns[i%len(columns)]+`"`, cells[i])
		}
		markup, rowAttributes := strings.Join(cells, ""), ""
		if tagged {
			markup = element("mtd", `class="margin"`) + markup + element("mtd", `class="margin r"`, l.tag)
		}
		if l.ruled {
			rowAttributes = `class="ruled"`
		}
		if l.labels != nil {
			rowAttributes += ` id="` + html.EscapeString(anchor(l.labels[0])) + `"`
		}
		rows = append(rows, element("mtr", strings.TrimSpace(rowAttributes), markup))
	}
	if tagged {
		classes += " tagged"
	}
	if classes != "" {
		attributes += `class="` + strings.TrimSpace(classes) + `"`
	}
	return element("mtable", attributes, rows...)
}
