package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
	"queenslab/repl/source"
	"queenslab/repl/step/probe"
)

// storyVersion is that of the format below, which notebooks store.
const storyVersion = 1

// A story is all that a player shows, in tables whose entries refer to each other by
// index. player.js reads it as JSON, and the terminal and the still read it as it is.
type story struct {
	Version  int
	Lines    []line
	Names    []shownName
	Values   []*probe.Value
	Groups   []probe.Group
	Calls    []shownCall
	Views    []view
	Pictures []picture
	Texts    []string

	// These have an entry for each step. The last step is the end of the run.
	Line, Call, View, Sentence []int
	Changed                    [][]int // the IDs of the variables that are new or have changed

	Printed map[int]string // by step, since the step before
	// Gap is the step that follows those that were not kept, and Skipped is how many they were.
	Gap, Skipped int
	Failure      int // the step at which the run failed, or -1
}

// A shownName is the declaration of a variable.
type shownName struct {
	Text    string
	Line    int    `json:",omitempty"` // only if another has the same name in its scope
	Colour  string `json:",omitempty"` // only if it hides, is hidden or is captured
	Title   string // tells it from all the others
	Changes []int  // the steps at which it comes to hold another value
}

// A shownCall is a node of the tree of calls.
type shownCall struct {
	Title, Label  string // without and with its arguments
	Result        string `json:",omitempty"`
	Parent, Depth int
	First, Last   int // its steps, with those of the calls that it makes
}

// A view is the variables at one step.
type view struct {
	Groups   []int   // as in probe.State
	Hidden   []int   `json:",omitempty"` // the IDs of those that the next line cannot name
	Shared   [][]int `json:",omitempty"` // the IDs in each set that shares memory
	Notes    []int   `json:",omitempty"` // the text for each of those sets
	Pictures []int   `json:",omitempty"`
}

// A picture is a variable drawn as squares.
type picture struct {
	Title    string
	Rows     [][]string
	Board    queens.Board `json:",omitempty"`
	Attacked []int        `json:",omitempty"` // the columns, from 0
}

// number returns a step's place in the whole run, from 1.
func (s *story) number(step int) int {
	if s.Skipped > 0 && step >= s.Gap {
		return step + s.Skipped + 1
	}
	return step + 1
}

// opening is the step that a player shows first.
func (s *story) opening() int { return max(0, s.Failure) }

// A builder makes a story of a recording.
type builder struct {
	*Trace
	texts    map[string]int
	views    map[viewKey]int
	pictures map[pictureKey]int
}

type viewKey struct{ state, call, site int }

type pictureKey struct{ title, squares string }

// indexIn returns the index of a key's entry in a table, and makes that if it is new.
func indexIn[K comparable, E any](indexes map[K]int, table *[]E, key K, makeEntry func() E) int {
	if _, known := indexes[key]; !known {
		entry := makeEntry()
		indexes[key], *table = len(*table), append(*table, entry)
	}
	return indexes[key]
}

func (b *builder) text(text string) int {
	return indexIn(b.texts, &b.Texts, text, func() string { return text })
}

func (t *Trace) build(failure error) {
	r := t.recording
	t.story = story{Version: storyVersion, Values: r.Values, Groups: r.Groups, Printed: map[int]string{}, Failure: -1}
	b := &builder{Trace: t, texts: map[string]int{}, views: map[viewKey]int{}, pictures: map[pictureKey]int{}}
	b.addNames()
	b.namePointers()
	b.addCalls()
	rows := b.addLines()
	steps := r.Steps
	if last := steps[len(steps)-1]; last.Kind != probe.Failing { // so the end gets a step of its own
		last.Number, last.Printed = last.Number+1, r.Printed
		steps = append(slices.Clip(steps), last)
	}
	n := newNarrator(b)
	for i, s := range steps {
		if i > 0 && s.Number > steps[i-1].Number+1 {
			t.Gap, t.Skipped = i, s.Number-steps[i-1].Number-1
		}
		if s.Printed != "" {
			t.Printed[i] = s.Printed
		}
		row, isListed := rows[t.positionOf(s)]
		if !isListed || i == len(steps)-1 && failure == nil {
			row = -1
		}
		if failure != nil && (s.Kind == probe.Failing || i == len(steps)-1 && !n.isUnwinding(failure)) {
			t.Failure = i
		}
		sentence, changed := n.narrate(i, s, i == len(steps)-1, failure)
		t.Line, t.Call, t.View = append(t.Line, row), append(t.Call, s.Call), append(t.View, b.view(s))
		t.Sentence, t.Changed = append(t.Sentence, b.text(sentence)), append(t.Changed, changed)
		b.extendCall(s.Call, i)
	}
	// The calls above one are in progress for as long as it is. Each comes after its parent.
	for _, c := range slices.Backward(t.Calls) {
		if c.Parent >= 0 && c.First >= 0 {
			b.extendCall(c.Parent, c.First)
			b.extendCall(c.Parent, c.Last)
		}
	}
}

func (t *Trace) functionOf(s probe.Step) *function {
	return t.plan.functions[t.recording.Calls[s.Call].Function]
}

// siteOf returns the last site that a step's call has passed. An empty function has none, and gets a stand-in.
func (t *Trace) siteOf(s probe.Step) site {
	if f := t.functionOf(s); s.Site >= len(t.plan.sites) || t.plan.sites[s.Site].in != f {
		return site{in: f}
	}
	return t.plan.sites[s.Site]
}

// positionOf returns the place that a step points at.
func (t *Trace) positionOf(s probe.Step) source.Position {
	here := t.siteOf(s)
	if s.Kind == probe.Returning && !here.isReturn && here.in.end.Source != nil {
		return here.in.end
	}
	return here.at
}

func (b *builder) extendCall(call, step int) {
	c := &b.Calls[call]
	if c.First < 0 || step < c.First {
		c.First = step
	}
	c.Last = max(c.Last, step)
}

func (b *builder) addNames() {
	palette, next := []string{figure.Blue, figure.Orange, figure.Purple, figure.Green}, 0
	titles := map[string]int{}
	for _, n := range b.plan.names {
		shown := shownName{Text: n.text, Title: n.text}
		if n.owner != nil {
			shown.Title += " in " + n.owner.title
		}
		if n.hides != nil || n.isHidden {
			shown.Line = n.line()
		}
		if n.hides != nil && b.Names[n.hides.id].Colour == palette[next%len(palette)] {
			next++
		}
		if n.hides != nil || n.isHidden || n.captured {
			shown.Colour, next = palette[next%len(palette)], next+1
		}
		titles[shown.Title]++
		if titles[shown.Title] > 1 {
			shown.Title += fmt.Sprint(", line ", n.line())
		}
		b.Names = append(b.Names, shown)
	}
}

// namePointers writes a pointer to a variable as &name. The probe knows its target only by a number.
func (b *builder) namePointers() {
	names := map[int]string{}
	for _, g := range b.Groups {
		for _, box := range g.Boxes {
			names[box.ID] = b.Names[box.Name].Text
		}
	}
	for _, v := range b.Values {
		for i, cell := range v.Cells {
			if len(cell.Links) == 1 && cell.Text == probe.Pointer && names[cell.Links[0]] != "" {
				v.Cells[i].Text = "&" + names[cell.Links[0]]
			}
		}
	}
}

func (b *builder) addCalls() {
	list := func(values []int) string {
		texts := make([]string, len(values))
		for i, v := range values {
			texts[i] = shorten(valueText(b.Values[v]), 28)
		}
		return strings.Join(texts, ", ")
	}
	for _, c := range b.recording.Calls {
		f := b.plan.functions[c.Function]
		shown := shownCall{Title: f.title, Label: f.title, Result: list(c.Results), Parent: c.Parent, Depth: c.Depth, First: -1}
		if f.isNamed || c.Arguments != nil {
			shown.Label += "(" + list(c.Arguments) + ")"
		}
		b.Calls = append(b.Calls, shown)
	}
}

func valueText(v *probe.Value) string {
	if len(v.Cells) == 1 {
		return v.Cells[0].Text
	}
	var texts []string
	for _, cell := range v.Cells {
		texts = append(texts, cell.Text)
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// owned returns a group's own variables, without those that it has captured.
func owned(g probe.Group) []probe.Box { return g.Boxes[min(g.Captured, len(g.Boxes)):] }

func (b *builder) view(s probe.Step) int {
	here, key := b.siteOf(s), viewKey{state: s.State}
	if here.hidden != nil {
		key.call, key.site = s.Call+1, s.Site
	}
	return indexIn(b.views, &b.Views, key, func() view {
		state := b.recording.States[s.State]
		v := view{Groups: state.Groups}
		names := map[int]string{} // by ID
		for _, index := range state.Groups {
			g := b.Groups[index]
			// Other calls of the running function have variables of their own, which nothing here hides.
			isOtherCall := g.Call >= 0 && g.Call != s.Call && b.recording.Calls[g.Call].Function == here.in.id
			for _, box := range owned(g) {
				if state.Shared != nil {
					names[box.ID] = b.Names[box.Name].Text
				}
				if !isOtherCall && slices.Contains(here.hidden, b.plan.names[box.Name]) {
					v.Hidden = append(v.Hidden, box.ID)
				}
			}
		}
		for _, set := range state.Shared {
			var ids []int
			for _, part := range set {
				ids = append(ids, part.ID)
			}
			v.Shared, v.Notes = append(v.Shared, slices.Compact(ids)), append(v.Notes, b.text(sharingNote(set, names)))
		}
		v.Pictures = b.picturesOf(state)
		return v
	})
}

func sharingNote(set []probe.Part, names map[int]string) string {
	const most = 5
	var parts []string
	for _, part := range set {
		if text := names[part.ID] + part.Path; !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	switch {
	case len(parts) == 1:
		return "Each " + parts[0] + " has the same memory."
	case len(parts) > most:
		parts = append(parts[:most-1], fmt.Sprint(len(parts)-most+1, " more"))
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1] + " share memory."
}

// picturesOf draws up to three different boards and grids, preferring those of the latest calls.
func (b *builder) picturesOf(state probe.State) (indexes []int) {
	const most = 3
	var drawn []pictureKey
	var grids []*probe.Grid
	for _, g := range slices.Backward(state.Groups) {
		for _, box := range owned(b.Groups[g]) {
			grid := b.Values[box.Value].Grid
			if grid == nil || len(drawn) == most || !isDrawable(grid) {
				continue
			}
			title := b.Names[box.Name].Text + grid.Path
			isSame := func(other *probe.Grid) bool {
				return slices.Equal(grid.Queens, other.Queens) && slices.EqualFunc(grid.Rows, other.Rows, slices.Equal)
			}
			if slices.ContainsFunc(grids, isSame) || slices.ContainsFunc(drawn, func(key pictureKey) bool { return key.title == title }) {
				continue
			}
			key := pictureKey{title, fmt.Sprintf("%v%q", grid.Queens, grid.Rows)}
			drawn, grids = append(drawn, key), append(grids, grid)
			indexes = append(indexes, indexIn(b.pictures, &b.Pictures, key, func() picture { return newPicture(title, grid) }))
		}
	}
	// By name, so that they keep their places from step to step.
	slices.SortFunc(indexes, func(i, j int) int { return cmp.Compare(b.Pictures[i].Title, b.Pictures[j].Title) })
	return indexes
}

// isDrawable is false for what is better read as numbers: a board with a queen
// that is off it, or a list of pairs, such as the moves of a knight.
func isDrawable(grid *probe.Grid) bool {
	if grid.Queens == nil {
		columns := len(slices.MaxFunc(grid.Rows, func(a, b []string) int { return len(a) - len(b) }))
		return columns > 2 || columns > 0 && len(grid.Rows) <= 3
	}
	return slices.Min(grid.Queens) >= 0 && slices.Max(grid.Queens) <= len(grid.Queens)
}

const queen = "♛"

func newPicture(title string, grid *probe.Grid) picture {
	p := picture{Title: title, Rows: grid.Rows, Board: grid.Queens}
	if p.Board == nil {
		return p
	}
	p.Rows = make([][]string, len(p.Board))
	for i := range p.Rows {
		p.Rows[i] = make([]string, len(p.Board))
	}
	for _, s := range p.Board.Queens() {
		p.Rows[s.Row-1][s.Column-1] = queen
	}
	for _, a := range p.Board.Attacks() {
		p.Attacked = append(p.Attacked, a.A.Column-1, a.B.Column-1)
	}
	return p
}

// title says whose variables a view's ith group holds.
func (s *story) title(v view, i int) string {
	switch call := s.Groups[v.Groups[i]].Call; {
	case call >= 0:
		return s.Calls[call].Title
	case i == 0:
		return "package level"
	case s.Calls[s.Groups[v.Groups[i-1]].Call].Depth >= probe.ShownCalls:
		return "elsewhere"
	}
	return "out of scope, but still alive"
}

// callsBetween returns how many calls in progress are not shown above a view's ith group.
func (s *story) callsBetween(v view, i int) int {
	if i < 2 || s.Groups[v.Groups[i]].Call < 0 {
		return 0
	}
	return s.Calls[s.Groups[v.Groups[i]].Call].Depth - s.Calls[s.Groups[v.Groups[i-1]].Call].Depth - 1
}

// output returns the last lines that have been printed by a step.
func (s *story) output(step, most int) []string {
	printed := ""
	for i := step; i >= 0 && strings.Count(printed, "\n") <= most; i-- {
		printed = s.Printed[i] + printed
		if s.Skipped > 0 && i == s.Gap {
			break
		}
	}
	if printed == "" {
		return nil
	}
	lines := strings.Split(strings.TrimSuffix(printed, "\n"), "\n")
	return lines[max(0, len(lines)-most):]
}
