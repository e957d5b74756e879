package step

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/source"
)

// A line is one of the user's code, or with no Number a heading that names a cell or an input.
type line struct {
	Number int `json:",omitempty"`
	Spans  []span
}

// A span is a part of a line that has one look.
type span struct {
	Text  string
	Class string `json:",omitempty"` // of its token, as player.css knows it
	Name  int    `json:",omitempty"` // the variable that it means, from 1, if that has a colour
}

var classes = map[lexer.Class]string{lexer.Keyword: "keyword", lexer.String: "string", lexer.Comment: "comment"}

func (l line) gutter() string {
	if l.Number == 0 {
		return ""
	}
	return fmt.Sprintf("%3d  ", l.Number)
}

func (l line) text() (text string) {
	for _, s := range l.Spans {
		text += s.Text
	}
	return text
}

// addLines lists the code that ran, and returns the row of each position that a step can point at.
// A short cell or input is listed whole. Of a long one, only the functions that were called are.
func (b *builder) addLines() map[source.Position]int {
	const shortSource = 40 // lines
	var order []*source.Source
	wanted := map[*source.Source]map[int]bool{}
	want := func(from, to source.Position) {
		if from.Source == nil {
			return
		}
		if wanted[from.Source] == nil {
			order, wanted[from.Source] = append(order, from.Source), map[int]bool{}
		}
		for number, last := lineOf(from), lineOf(to); number <= last; number++ {
			wanted[from.Source][number] = true
		}
	}
	called := map[*function]bool{}
	for _, c := range b.recording.Calls {
		called[b.plan.functions[c.Function].outermost] = true
	}
	var places []source.Position
	for _, f := range b.plan.functions {
		if called[f.outermost] {
			want(f.start, f.end)
			places = append(places, f.end)
		}
	}
	for _, s := range b.plan.sites {
		if called[s.in.outermost] {
			want(s.at, s.at)
			places = append(places, s.at)
		}
		if called[s.in.outermost] && s.in.outermost.start.Source == nil { // loose statements, whose closing braces have no sites
			want(s.at, source.Position{Source: s.at.Source, Offset: len(s.at.Source.Text)})
		}
	}

	type place struct {
		*source.Source
		line int
	}
	rowOf := map[place]int{}
	needsHeadings := slices.ContainsFunc(order, func(typed *source.Source) bool { return typed.Name != order[0].Name })
	for i, typed := range order {
		if needsHeadings && (i == 0 || typed.Name != order[i-1].Name) {
			b.Lines = append(b.Lines, line{Spans: []span{{Text: typed.Name}}})
		}
		lines := b.colour(typed)
		for _, l := range lines {
			isBlank := strings.TrimSpace(l.text()) == ""
			followsCode := len(b.Lines) > 0 && b.Lines[len(b.Lines)-1].Number > 0 && strings.TrimSpace(b.Lines[len(b.Lines)-1].text()) != ""
			if (len(lines) <= shortSource || wanted[typed][l.Number]) && (!isBlank || followsCode) {
				rowOf[place{typed, l.Number}] = len(b.Lines)
				b.Lines = append(b.Lines, l)
			}
		}
	}
	rows := map[source.Position]int{}
	for _, at := range places {
		if row, isListed := rowOf[place{at.Source, lineOf(at)}]; isListed {
			rows[at] = row
		}
	}
	return rows
}

// colour divides a source into lines of spans.
func (b *builder) colour(typed *source.Source) (lines []line) {
	looks := map[int]span{} // by offset
	for _, s := range lexer.Colour(typed.Text) {
		if classes[s.Class] != "" {
			looks[s.Start] = span{Text: typed.Text[s.Start:s.End], Class: classes[s.Class]}
		}
	}
	for _, n := range b.plan.names {
		for _, at := range append(n.uses, n.at) {
			if at.Source == typed && b.Names[n.id].Colour != "" && strings.HasPrefix(typed.Text[at.Offset:], n.text) {
				looks[at.Offset] = span{Text: n.text, Name: n.id + 1}
			}
		}
	}
	lines = []line{{Number: typed.LineShift + 1}}
	add := func(s span) {
		for i, part := range strings.Split(s.Text, "\n") {
			if i > 0 {
				lines = append(lines, line{Number: lines[len(lines)-1].Number + 1})
			}
			if s.Text = source.Printable(strings.ReplaceAll(part, "\t", "    ")); s.Text != "" {
				lines[len(lines)-1].Spans = append(lines[len(lines)-1].Spans, s)
			}
		}
	}
	done := 0
	for _, offset := range slices.Sorted(maps.Keys(looks)) {
		add(span{Text: typed.Text[done:offset]})
		add(looks[offset])
		done = offset + len(looks[offset].Text)
	}
	add(span{Text: strings.TrimRight(typed.Text[done:], " \t\n")})
	return lines
}
