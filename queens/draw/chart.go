package draw

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"queenslab/queens/draw/figure"
)

const (
	maxSeries = 6
	maxPoints = 400 // drawn for one series; more are thinned evenly
	maxBars   = 60

	largestValue = 1e100 // that an axis holds
)

// A Series is a named line through the points (X[i], Y[i]). With no X, that counts 0, 1, 2 and so on.
type Series struct {
	Name string
	X, Y []float64
}

// A Chart holds the settings of a line chart.
type Chart struct {
	Title      string
	X, Y       string // the names of the axes
	LogX, LogY bool   // step the axis in powers of ten
}

// Lines draws up to six series. A point that cannot be placed, such as NaN, or 0
// on a log axis, leaves a gap, and the caption says so. It panics if a series has
// some values of X, but not as many as of Y.
func (c Chart) Lines(series ...Series) Picture {
	if len(series) > maxSeries {
		return notice("A chart holds at most %d series, not %d.", maxSeries, len(series))
	}
	p := newPlot(c, series, 410, 280)
	text := p.text()
	return Picture{
		caption: p.warning(), text: lines(text, p.warning()), body: fixed(figure.Image(text, p.width, p.height, p.shapes())),
		sketch: func(t terminal) string { return t.plot(p) },
	}
}

// A plot is a chart that has been laid out.
type plot struct {
	Chart
	series        []Series
	width, height int
	x, y          axis
	title         []string
	legend        string
	gaps          int
}

func seriesColour(i int) string {
	return [maxSeries]string{figure.Blue, figure.Orange, figure.Green, figure.Purple, figure.Grey, figure.Red}[i]
}

// Each series has a dash pattern as well as a colour.
func seriesLine(i int, path string, args ...any) string {
	dashes := [maxSeries]string{"none", "7 5", "1 4.5", "10 4 1 4", "3 5", "16 6"}[i]
	return stroke(seriesColour(i), 2.2, ` stroke-dasharray="`+dashes+`"`, path, args...)
}

func newPlot(c Chart, series []Series, width, height int) *plot {
	p := &plot{Chart: c, width: width, height: height}
	var xs, ys []float64
	for _, s := range series {
		s.X, s.Y = slices.Clone(s.X), slices.Clone(s.Y)
		if len(s.X) == 0 {
			for i := range s.Y {
				s.X = append(s.X, float64(i))
			}
		}
		p.series = append(p.series, s)
		if len(s.X) != len(s.Y) {
			panic(fmt.Sprintf("draw: the series %q has %d values of X but %d of Y", s.Name, len(s.X), len(s.Y)))
		}
		for i := range s.X {
			if p.fits(s, i) {
				xs, ys = append(xs, s.X[i]), append(ys, s.Y[i])
			} else {
				p.gaps++
			}
		}
	}
	p.title = figure.Wrap(c.Title, 14, width-20)
	x, top := 14, 42+linePitch*(len(p.title)-1)
	for i, s := range series {
		if s.Name == "" {
			continue
		}
		name := figure.Wrap(s.Name, 12, width-52)
		room := 48 + max(6*len([]rune(s.Name)), figure.TextWidth(s.Name, 12)-8)
		if x > 14 && x+room > width {
			x, top = 14, top+18
		}
		p.legend += seriesLine(i, "M%d %dh26", x, top-4) + labels(x+32, top, name, ` font-size="12"`)
		x, top = x+room, top+linePitch*(len(name)-1)
	}
	if p.legend == "" {
		top -= 18
	}
	p.height += top - 42
	p.x, p.y = newAxis(xs, c.LogX, 66, width-26), newAxis(ys, c.LogY, p.height-44, top+16)
	return p
}

func (p *plot) fits(s Series, i int) bool {
	ok := func(v float64, log bool) bool { return math.Abs(v) <= largestValue && (!log || v >= 1e-100) }
	return ok(s.X[i], p.LogX) && ok(s.Y[i], p.LogY)
}

func (p *plot) warning() string { return leftOut(p.gaps) }

func leftOut(points int) string {
	if points == 0 {
		return ""
	}
	return fmt.Sprintf("Left out: %s that the axes cannot hold.", counted(points, "point"))
}

func (p *plot) shapes() string {
	var out strings.Builder
	out.WriteString(labels(14, 22, p.title, bold) + p.legend)
	for _, tick := range p.y.ticks {
		out.WriteString(stroke("currentColor", 1, ` opacity=".13"`, "M%d %dH%d", p.x.from, p.y.at(tick), p.x.to) +
			label(p.x.from-7, p.y.at(tick)+4, tickLabel(tick), small+flush))
	}
	for _, tick := range p.x.ticks {
		out.WriteString(stroke(figure.Grey, 1, "", "M%d %dv4", p.x.at(tick), p.y.from) + label(p.x.at(tick), p.y.from+17, tickLabel(tick), small+centred))
	}
	out.WriteString(stroke(figure.Grey, 1, "", "M%d %dH%d", p.x.from, p.y.from, p.x.to) +
		label((p.x.from+p.x.to)/2, p.height-10, p.X, centred+` font-size="12"`) +
		label(-(p.y.from+p.y.to)/2, 17, p.Y, centred+` font-size="12" transform="rotate(-90)"`))
	for i, s := range p.series {
		var path strings.Builder
		pen := "M"
		for _, j := range spread(len(s.X), maxPoints) {
			if !p.fits(s, j) {
				pen = "M"
				continue
			}
			at := fmt.Sprint(p.x.at(s.X[j]), p.y.at(s.Y[j]))
			path.WriteString(pen + at)
			if len(s.X) <= 16 {
				out.WriteString(stroke(seriesColour(i), 6, "", "M%sh0", at))
			}
			pen = "L"
		}
		out.WriteString(seriesLine(i, "%s", &path))
	}
	return out.String()
}

// text lists up to a dozen points of each series.
func (p *plot) text() string {
	told := []string{p.Title, fmt.Sprintf("%s, by %s", p.Y, p.X)}
	for _, s := range p.series {
		var points []string
		for _, j := range spread(len(s.X), 12) {
			points = append(points, number(s.X[j])+": "+number(s.Y[j]))
		}
		told = append(told, "  "+strings.TrimSpace(s.Name+"  "+strings.Join(points, "; ")))
	}
	return lines(told...)
}

// spread picks at most so many of n indexes, evenly, with the first and the last.
func spread(n, most int) []int {
	picks := make([]int, min(n, most))
	for i := 1; i < len(picks); i++ {
		picks[i] = i * (n - 1) / (len(picks) - 1)
	}
	return picks
}

func number(v float64) string {
	if size := math.Abs(v); size < 1e7 && (size >= 1000 || v == math.Trunc(v)) {
		return figure.Grouped(int(math.Round(v)))
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// tickLabel is number, with more digits where that would round: the ticks of a narrow range differ only in their last.
func tickLabel(v float64) string {
	short, exact := number(v), strconv.FormatFloat(v, 'g', 12, 64)
	if shown, _ := strconv.ParseFloat(strings.ReplaceAll(short, ",", ""), 64); strconv.FormatFloat(shown, 'g', 12, 64) == exact {
		return short
	}
	return exact
}

// An axis maps its first tick to the pixel from, and its last to the pixel to.
type axis struct {
	ticks    []float64
	log      bool
	from, to int
}

func newAxis(values []float64, log bool, from, to int) axis {
	a := axis{log: log, from: from, to: to}
	if len(values) == 0 {
		values = []float64{1}
	}
	low, high := slices.Min(values), slices.Max(values)
	if log {
		low, high = math.Log10(low), math.Log10(high)
	} else if low > 0 && low < high/3 {
		low = 0
	}
	if high-low <= 1e-9*math.Abs(high) || high-low < 1e-100 {
		high = low + max(1, math.Abs(low)/100)
	}
	whole := log || !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / 6))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= 6 {
			step *= factor
			break
		}
	}
	if whole {
		step = max(step, 1)
	}
	const slack = 1e-9 // lest rounding add a tick
	for i := math.Floor(low/step + slack); len(a.ticks) < 2 || (i-1)*step < high-slack*step; i++ {
		if log {
			a.ticks = append(a.ticks, math.Pow10(int(i*step)))
		} else {
			a.ticks = append(a.ticks, i*step)
		}
	}
	return a
}

func (a axis) at(v float64) int {
	low, high := a.ticks[0], a.ticks[len(a.ticks)-1]
	if a.log {
		v, low, high = math.Log10(v), math.Log10(low), math.Log10(high)
	}
	// Halves are common, and processors differ in the last bit: round off centre.
	return a.from + int(math.Floor((v-low)/(high-low)*float64(a.to-a.from)+0.5001))
}

// Bars draws up to 60 named values as bars from zero. It panics if a value is
// negative or not finite, or if names and values differ in number.
func Bars(title string, names []string, values []float64) Picture {
	if len(names) != len(values) {
		panic(fmt.Sprintf("draw.Bars: there are %d names but %d values", len(names), len(values)))
	}
	if len(names) > maxBars {
		return notice("A chart holds at most %d bars, not %d.", maxBars, len(names))
	}
	longest, widest, most := 0, 0, math.SmallestNonzeroFloat64
	for i, v := range values {
		if !(v >= 0) || math.IsInf(v, 0) {
			panic(fmt.Sprintf("draw.Bars: a bar cannot have the length %v", v))
		}
		longest, widest, most = max(longest, len([]rune(names[i]))), max(widest, figure.TextWidth(names[i], 13)), max(most, v)
	}
	const widestName = 240
	left := 22 + min(widestName, max(7*longest, widest))
	shapes, told, y := label(14, 22, title, bold), []string{title}, 36
	for i, v := range values {
		name, length := figure.Wrap(names[i], 13, widestName), int(v/most*220)
		extra := linePitch * (len(name) - 1)
		shapes += labels(left-8, y+13, name, flush) + label(left+length+6, y+extra/2+13, number(v), ` font-size="12"`) +
			fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="17" rx="2" fill="%s"/>`, left, y+extra/2, max(length, 1), figure.Blue)
		told = append(told, fmt.Sprintf("%*s %s %s", longest, names[i], strings.Repeat("#", length/8), number(v)))
		y += 22 + extra
	}
	text := lines(told...)
	names, values = slices.Clone(names), slices.Clone(values)
	return Picture{
		text: text, body: fixed(figure.Image("Bar chart. "+text, max(left+290, 28+figure.TextWidth(title, 14)), y+10, shapes)),
		sketch: func(t terminal) string { return lines(title, t.bars(names, values, most)) },
	}
}
