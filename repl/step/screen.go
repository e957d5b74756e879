package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"queenslab/queens/draw/figure"
	"queenslab/repl/source"
	"queenslab/repl/step/probe"
)

// A row is a line of a terminal's screen.
type row struct {
	text  string
	style string // the parameters of an escape sequence
}

const (
	plain, strong, dim, inverse = "", "1", "2", "7"
	alarm                       = "1;31"
)

// Screen draws the cursor's step in lines that fit a terminal.
func (c *Cursor) Screen(width, height int, colour bool) (lines []string) {
	paint := func(r row, width int) string {
		text := fit(source.Printable(strings.ReplaceAll(r.text, "\t", " ")), width)
		if colour && r.style != plain {
			return "\x1b[" + r.style + "m" + text + "\x1b[0m"
		}
		return text
	}
	top := []row{{text: c.heading(), style: strong}}
	if c.followed > 0 {
		top[0].text += "  Following " + c.Names[c.followed-1].Title + "."
	}
	style := plain
	if c.At == c.Failure {
		style = alarm
	}
	sentence := append(wrap(c.Texts[c.Sentence[c.At]], width), "", "")
	top = append(top, row{sentence[0], style}, row{sentence[1], style}, row{})
	var bottom []row
	for _, printed := range c.output(c.At, 2) {
		bottom = append(bottom, row{"│ " + printed, plain})
	}

	// The code and the calls are on the left, and the pictures and the variables on the right.
	room := max(4, height-len(top)-len(bottom))
	calls, current := c.tree()
	callRoom := min(len(calls), room/3)
	left := slices.Concat(window(c.code(), c.Line[c.At], room-callRoom-1), []row{{}}, window(calls, current, callRoom))
	right := c.pictures(room * 2 / 3)
	variables := c.variables()
	right = append(right, window(variables, len(variables), room-len(right))...)
	leftWidth := width * 11 / 20
	for _, r := range top {
		lines = append(lines, paint(r, width))
	}
	for i := range room {
		left, right = append(left, row{}), append(right, row{})
		lines = append(lines, paint(left[i], leftWidth-1)+" "+paint(right[i], width-leftWidth))
	}
	for _, r := range bottom {
		lines = append(lines, paint(r, width))
	}
	return lines
}

// fit cuts or pads text to a number of columns.
func fit(text string, width int) string {
	text = shorten(text, max(1, width))
	return text + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text)))
}

// wrap breaks text once, between words.
func wrap(text string, width int) []string {
	if runes := []rune(text); len(runes) > width {
		if end := strings.LastIndex(string(runes[:width]), " "); end > 0 {
			return []string{text[:end], text[end+1:]}
		}
	}
	return []string{text}
}

// window returns at most so many rows, around one of them.
func window(rows []row, around, most int) []row {
	most = max(0, min(most, len(rows)))
	start := max(0, min(around-most/2, len(rows)-most))
	return rows[start : start+most]
}

func (c *Cursor) heading() string {
	return fmt.Sprintf("Step %s of %s.", figure.Grouped(c.number(c.At)), figure.Grouped(c.number(len(c.Line)-1)))
}

func (c *Cursor) code() (rows []row) {
	for i, l := range c.Lines {
		switch {
		case i == c.Line[c.At]:
			rows = append(rows, row{"▶" + l.gutter() + l.text(), inverse})
		case l.Number == 0:
			rows = append(rows, row{l.text(), dim})
		default:
			rows = append(rows, row{" " + l.gutter() + l.text(), plain})
		}
	}
	return rows
}

// variables has a * beside those that have just changed, and an arrow to whatever a value leads to.
func (c *Cursor) variables() (rows []row) {
	v := c.Views[c.View[c.At]]
	boxes := map[int]probe.Box{}
	for _, g := range v.Groups {
		for _, box := range c.Groups[g].Boxes {
			boxes[box.ID] = box
		}
	}
	for i, index := range v.Groups {
		g := c.Groups[index]
		if g.Call < 0 && len(g.Boxes) == 0 {
			continue
		}
		if between := c.callsBetween(v, i); between > 0 {
			rows = append(rows, row{fmt.Sprintf("… %d more calls …", between), dim})
		}
		rows = append(rows, row{c.title(v, i), dim})
		if g.Call == c.Call[c.At] {
			rows[len(rows)-1] = row{"▶ " + c.title(v, i), strong}
		}
		for j, box := range g.Boxes {
			rows = append(rows, c.variable(v, box, j < g.Captured, boxes))
		}
	}
	for i, note := range v.Notes {
		rows = append(rows, row{fmt.Sprintf("#%d: %s", i+1, c.Texts[note]), plain})
	}
	return rows
}

func (c *Cursor) variable(v view, box probe.Box, isCaptured bool, boxes map[int]probe.Box) row {
	label := func(box probe.Box) string {
		if n := c.Names[box.Name]; n.Line > 0 {
			return fmt.Sprintf("%s (line %d)", n.Text, n.Line)
		}
		return c.Names[box.Name].Text
	}
	var cells []string
	for _, cell := range c.Values[box.Value].Cells {
		for _, id := range cell.Links {
			if to, isShown := boxes[id]; isShown {
				cell.Text += " → " + label(to) + " = " + shorten(valueText(c.Values[to.Value]), 12)
			}
		}
		cells = append(cells, cell.Text)
	}
	r := row{text: "  " + label(box)}
	for i, set := range v.Shared {
		if slices.Contains(set, box.ID) {
			r.text += fmt.Sprint(" #", i+1)
		}
	}
	r.text += " = " + strings.Join(cells, "; ")
	switch {
	case isCaptured:
		r.text += ", captured"
	case slices.Contains(v.Hidden, box.ID):
		r.text, r.style = r.text+", hidden", dim
	}
	if slices.Contains(c.Changed[c.At], box.ID) {
		r.text, r.style = "*"+r.text[1:], strong
	}
	return r
}

// pictures returns those that fit in so many rows.
func (c *Cursor) pictures(most int) (rows []row) {
	for _, index := range c.Views[c.View[c.At]].Pictures {
		p, width := c.Pictures[index], 1
		if len(rows)+1+len(p.Rows) > most {
			continue
		}
		for _, square := range slices.Concat(p.Rows...) {
			width = max(width, utf8.RuneCountInString(square))
		}
		rows = append(rows, row{p.Title, dim})
		for _, squares := range p.Rows {
			line := " "
			for _, square := range squares {
				line += fmt.Sprintf(" %*s", width, cmp.Or(square, "·"))
			}
			rows = append(rows, row{line, plain})
		}
	}
	return rows
}

// tree returns the calls in progress, each with the last few that it has made, and the row of the running one.
func (c *Cursor) tree() (rows []row, current int) {
	const earlier, deepest = 2, 12
	var path []int
	for call := c.Call[c.At]; call >= 0 && len(path) < deepest; call = c.Calls[call].Parent {
		path = append(path, call)
	}
	slices.Reverse(path)
	add := func(call, level int, style string) {
		shown := c.Calls[call]
		text := strings.Repeat(" ", level) + shown.Label
		if shown.Result != "" && shown.Last <= c.At {
			text += " → " + shown.Result
		}
		rows = append(rows, row{text, style})
	}
	for level, call := range path {
		current = len(rows)
		add(call, level, plain)
		var finished []int
		for child := call + 1; child < len(c.Calls) && c.Calls[child].First <= c.At; child++ {
			if c.Calls[child].Parent == call && c.Calls[child].Last < c.At {
				finished = append(finished, child)
			}
		}
		for _, child := range finished[max(0, len(finished)-earlier):] {
			add(child, level+1, dim)
		}
	}
	rows[current].style = strong
	return rows, current
}
