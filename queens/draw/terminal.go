package draw

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Terminal returns the picture for a terminal of so many columns, on which charts are drawn with
// characters. Any other picture is its ANSI form, or without colour its String.
func (p Picture) Terminal(columns int, colour bool) string {
	switch {
	case p.sketch != nil:
		return lines(p.title, p.sketch(terminal{min(max(columns, 40), 100) - 1, colour}))
	case colour:
		return p.ANSI()
	}
	return p.String()
}

// A terminal draws charts with characters.
type terminal struct {
	columns int
	colour  bool
}

// paint gives text the colour of series i. Each also has a mark of its own, so colour is never needed.
func (t terminal) paint(i int, text string) string {
	if !t.colour {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", [maxSeries]int{34, 33, 32, 35, 36, 31}[i%maxSeries], text)
}

func (t terminal) mark(i int) string {
	return t.paint(i, [maxSeries]string{"•", "+", "o", "x", "#", "*"}[i])
}

// across returns an axis with the same ticks, for character positions from 0 to last.
func (a axis) across(last int) axis { return axis{a.ticks, a.log, 0, last} }

func (t terminal) plot(p *plot) string {
	const height = 12
	intervals := len(p.y.ticks) - 1
	y := p.y.across(intervals * max(1, height/intervals)) // so that each tick has a row of its own
	ticks, margin := make([]string, y.to+1), 0
	for _, tick := range y.ticks {
		ticks[y.at(tick)] = tickLabel(tick)
		margin = max(margin, len(tickLabel(tick)))
	}
	x := p.x.across(t.columns - margin - 6)
	cells := make([][]string, y.to+1)
	for row := range cells {
		cells[row] = slices.Repeat([]string{" "}, x.to+1)
	}
	var legend []string
	for i, s := range slices.Backward(p.series) { // the first is drawn last, on top
		for j := range s.X {
			if !p.fits(s, j) {
				continue
			}
			from := j
			if j > 0 && p.fits(s, j-1) {
				from = j - 1
			}
			x0, y0 := x.at(s.X[from]), y.at(s.Y[from])
			dx, dy := float64(x.at(s.X[j])-x0), float64(y.at(s.Y[j])-y0)
			steps := max(math.Abs(dx), math.Abs(dy), 1)
			for step := 0.0; step <= steps; step++ {
				cells[y0+int(math.Round(dy*step/steps))][x0+int(math.Round(dx*step/steps))] = t.mark(i)
			}
		}
		if s.Name != "" {
			legend = slices.Insert(legend, 0, t.mark(i)+" "+oneLine(s.Name))
		}
	}
	told := []string{p.Title, p.Y}
	for row := y.to; row >= 0; row-- {
		edge := "│"
		if ticks[row] != "" {
			edge = "┤"
		}
		told = append(told, strings.TrimRight(fmt.Sprintf("%*s %s%s", margin, ticks[row], edge, strings.Join(cells[row], "")), " "))
	}
	told = append(told, ruler(margin+1, "└", x))
	if p.X != "" {
		told = append(told, strings.Repeat(" ", max(0, margin+2+(x.to-len(p.X))/2))+p.X)
	}
	return lines(append(told, strings.Join(legend, "   "), p.warning())...)
}

// ruler draws a horizontal axis after an indent and a corner, with as many of its numbers below as fit.
func ruler(indent int, corner string, x axis) string {
	line, numbers := slices.Repeat([]string{"─"}, x.to+1), ""
	for _, tick := range x.ticks {
		line[x.at(tick)] = "┬"
		text := tickLabel(tick)
		if start := min(indent+1+x.at(tick)-len(text)/2, indent+x.to+4-len(text)); numbers == "" || start > len(numbers) {
			numbers += strings.Repeat(" ", max(0, start-len(numbers))) + text
		}
	}
	return strings.Repeat(" ", indent) + corner + strings.Join(line, "") + "\n" + numbers
}

func (t terminal) boxes(boxes []box, x axis) string {
	const indent = 3 // for half of the axis's first number
	x = x.across(t.columns - indent - 5)
	var told []string
	for i, b := range boxes {
		told = append(told, oneLine(b.name)+": "+b.median())
		if b.five == nil {
			continue
		}
		cells := slices.Repeat([]string{" "}, x.at(b.five[4])+1)
		fill := func(from, to float64, with string) {
			for c := x.at(from); c <= x.at(to); c++ {
				cells[c] = with
			}
		}
		v := b.five
		fill(v[0], v[4], "─")
		fill(v[0], v[0], "├")
		fill(v[4], v[4], "┤")
		fill(v[1], v[3], "▒")
		fill(v[2], v[2], "█")
		told = append(told, strings.Repeat(" ", indent+1)+t.paint(i, strings.Join(cells, "")))
	}
	return lines(append(told, ruler(indent, " ", x))...)
}

func (t terminal) bars(names []string, values []float64, most float64) string {
	widest := 0
	for _, name := range names {
		widest = max(widest, utf8.RuneCountInString(name))
	}
	var told []string
	for i, v := range values {
		eighths := int(math.Round(v / most * 8 * float64(max(10, t.columns-widest-12))))
		bar := strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		told = append(told, fmt.Sprintf("%*s %s %s", widest, oneLine(names[i]), t.paint(0, bar), number(v)))
	}
	return lines(told...)
}
