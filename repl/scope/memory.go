package scope

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/repl/internal/probe"
)

// Variables are stacked in one column: names, then boxes, then room for arrows.
const (
	memoryWidth       = 384
	boxLeft, boxRight = 134, 318
	boxCharacters     = 23 // on a line
	maxOutputLines    = 12
)

// A memory is the picture of one step's variables.
type memory struct {
	*Trace
	step     probe.Step
	pieces   []string
	y        int
	middles  map[int]int // the height of each box that is drawn
	arrows   []arrow
	lastSeen map[int]string // each box's value in earlier steps
	interest int            // how much there is to see
}

type arrow struct{ y, box int }

func (t *Trace) drawMemory(step probe.Step, lastSeen map[int]string) *memory {
	m := &memory{Trace: t, step: step, y: 8, middles: map[int]int{}, lastSeen: lastSeen}
	boxes := slices.Clone(step.Boxes)
	slices.SortFunc(boxes, func(a, b probe.Box) int { return a.ID - b.ID })
	if step.Globals != nil {
		m.group("package level", "", func() {
			for _, box := range boxes {
				if slices.Contains(step.Globals, box.ID) {
					m.box(box, m.hides(box))
				}
			}
		})
	}
	for i, call := range step.Calls {
		if i == 1 && step.Omitted > 0 {
			m.text(18, m.y+12, fmt.Sprintf("… and %d more between these …", step.Omitted), ` opacity=".75"`)
			m.y += 24
		}
		m.call(call)
	}
	boxes = slices.DeleteFunc(boxes, func(box probe.Box) bool { return t.inScope(step, box) })
	if len(boxes) > 0 {
		m.group("out of scope, but still alive", ` stroke-dasharray="5 4"`, func() {
			for _, box := range boxes {
				m.box(box, m.hides(box))
			}
		})
	}
	m.drawArrows()
	return m
}

// drawArrows gives each target a lane of its own, lower ones further out.
func (m *memory) drawArrows() {
	var targets []int
	for _, a := range m.arrows {
		targets = append(targets, m.middles[a.box])
	}
	slices.Sort(targets)
	targets = slices.Compact(targets)
	for _, a := range m.arrows {
		to, colour := m.middles[a.box], m.p.names[m.find(a.box).Name].colour
		lane := boxRight + 20 + slices.Index(targets, to)*min(10, 40/max(1, len(targets)-1))
		from, bend := a.y, 5
		if from == to { // it leads to its own box
			from += 10
		}
		if to < from {
			bend = -5
		}
		m.add(`<path d="M%d %dH%dq5 0 5 %dV%dq0 %[4]d-5 %[4]dH%[6]d" fill="none" stroke="%[7]s" stroke-width="1.5"/><circle cx="%[1]d" cy="%[2]d" r="3" fill="%[7]s"/>%[8]s`,
			boxRight-8, from, lane-5, bend, to-bend, boxRight+8, colour, figure.Arrowhead(boxRight+1, to, 180, colour))
		m.interest++
	}
}

func (m *memory) find(id int) probe.Box {
	return m.step.Boxes[slices.IndexFunc(m.step.Boxes, func(b probe.Box) bool { return b.ID == id })]
}

func (m *memory) hides(box probe.Box) bool {
	return slices.Contains(m.sites[m.step.Site].hidden, m.p.names[box.Name])
}

func (m *memory) add(format string, args ...any) {
	m.pieces = append(m.pieces, fmt.Sprintf(format, args...))
}

func (m *memory) text(x, y int, text, attributes string) {
	m.add(`<text x="%d" y="%d" font-size="12"%s>%s</text>`, x, y, attributes, html.EscapeString(text))
}

func (m *memory) group(title, border string, rows func()) {
	top := m.y
	m.text(16, top+17, shorten(title, 46), ` font-weight="bold"`)
	m.y += 25
	rows()
	m.add(`<rect x="8" y="%d" width="%d" height="%d" rx="6" fill="none" stroke="%s"%s/>`, top, boxRight, m.y+2-top, figure.Grey, border)
	m.y += 10
}

func (m *memory) call(call probe.Call) {
	f, active := m.p.functions[call.Function], call.Serial == m.step.Active
	title, border := f.title, ""
	if active {
		title, border = "▶ "+title, ` stroke-width="2.5"`
	}
	m.group(title, border, func() {
		for _, id := range call.Boxes {
			box := m.find(id)
			if m.owns(call, box) {
				// Other calls of the running function have variables of their own.
				m.box(box, m.hides(box) && (active || f != m.sites[m.step.Site].in))
				continue
			}
			n := m.p.names[box.Name]
			m.label(n, "")
			m.add(`<path d="M%d %dH%d" stroke="%s" stroke-width="1.6" stroke-dasharray="4 3"/>`, boxLeft+62, m.y+11, boxRight-8, n.colour)
			m.text(boxLeft+2, m.y+15, "captured", ` font-style="italic"`)
			m.arrows, m.y = append(m.arrows, arrow{m.y + 11, id}), m.y+26
		}
	})
}

const mono = ` font-family="` + figure.Monospace + `"`

func (m *memory) label(n *name, attributes string) {
	m.add(`<text x="%d" y="%d" font-size="12" text-anchor="end"%s>%s<tspan dy="3" font-size="9">%d</tspan></text>`,
		boxLeft-6, m.y+15, mono+attributes, shorten(n.text, 14), n.at.line)
}

// box draws a variable. One that has just changed has a heavy border.
func (m *memory) box(box probe.Box, hidden bool) {
	n, dim, width := m.p.names[box.Name], "", 1
	if now := boxText(box); m.lastSeen[box.ID] != now {
		m.lastSeen[box.ID], width = now, 3
	}
	if hidden {
		dim = ` opacity=".5"`
		m.interest += 2
		if len(n.text) <= 8 {
			m.text(16, m.y+15, "hidden", ` font-style="italic" opacity=".75"`)
		}
	}
	m.label(n, dim)
	m.middles[box.ID] = m.y + 11
	for i, cell := range box.Cells {
		text := cell.Text
		if len(box.Cells) > 1 {
			text = fmt.Sprintf("[%d] %s", i, text)
		}
		lines := slices.Collect(slices.Chunk([]rune(text), boxCharacters))
		height := 22 + 15*max(0, len(lines)-1)
		look := fmt.Sprintf(`fill="%s"`, figure.Tint(n.colour, 0.2))
		if hidden {
			look = `fill="none" stroke-dasharray="3 3"`
		}
		m.add(`<rect x="%d" y="%d" width="%d" height="%d" rx="4" stroke="%s" stroke-width="%d" %s/>`, boxLeft, m.y, boxRight-boxLeft, height, n.colour, width, look)
		for j, line := range lines {
			m.text(boxLeft+6, m.y+15+15*j, string(line), mono+dim+` xml:space="preserve"`)
		}
		for _, id := range cell.Links {
			m.arrows = append(m.arrows, arrow{m.y + 11, id})
		}
		m.y += height
	}
	m.y += 5
}

// outputLines shows the end of what has been printed.
func outputLines(printed string) []string {
	heading := "Output so far:"
	lines := slices.Collect(strings.Lines(printed))
	if extra := len(lines) - maxOutputLines; extra > 0 {
		heading, lines = fmt.Sprintf("Output so far, from its line %d:", extra+1), lines[extra:]
	}
	pieces := []string{figure.Line(" "+heading, "", "")}
	for _, line := range lines {
		pieces = append(pieces, figure.Line("", html.EscapeString(shorten(strings.TrimSuffix(line, "\n"), 500)), ""))
	}
	return pieces
}
