package prompt

import (
	"fmt"
	"slices"

	"queenslab/notebooks/show"
	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/repl/notebook/walkthrough"
)

// maxDisplays is how much of one input's pictures and standard error is kept, in bytes.
const maxDisplays = 8 << 20

// A display is an output that a notebook would hold in the place of a part of a recording's text, which may be empty.
type display struct {
	start, end int
	id         string // a later picture with the same one replaces it
	walkthrough.Output
}

// PictureOf returns what a notebook draws for the values of a bare expression, or nil, and whether their text follows.
func PictureOf(values []any) (picture show.Picture, withText bool) {
	if board, ok := values[0].(queens.Board); ok && Drawable(board) {
		return draw.Board(board), len(values) > 1 // the caption has its rows
	}
	if picture, ok := values[0].(show.Picture); ok && len(values) == 1 {
		return picture, false
	}
	return nil, true
}

// recordValues records a bare expression's result.
func (p *Prompt) recordValues(values []any, line string) {
	switch picture, withText := PictureOf(values); {
	case picture == nil:
		p.recorder.add(line)
	case withText:
		p.recordPicture("", picture, "")
		p.recorder.add(line)
	default:
		p.recordPicture("", picture, line)
	}
}

// recordPicture records the text that was printed for a picture, and the picture as it is now.
func (p *Prompt) recordPicture(id string, picture show.Picture, text string) {
	if !p.front.KeepsDisplays || p.recorder.isFull() {
		p.recorder.add(text)
		return
	}
	p.recorder.addDisplay(display{id: id, Output: walkthrough.Output{Forms: show.Forms(picture)}}, text)
}

// isFull reports whether the current recording has no room for another display, and notes that one was lost.
func (r *recorder) isFull() bool {
	r.Lock()
	defer r.Unlock()
	c := r.current
	if c == nil {
		return true
	}
	c.lostDisplays = c.displayed > maxDisplays
	return c.lostDisplays
}

func (r *recorder) addDisplay(d display, text string) {
	r.Lock()
	defer r.Unlock()
	c := r.current
	d.start = len(c.text)
	c.add(text)
	d.end = len(c.text)
	const overhead = 100 // so that a flood of tiny writes counts too
	c.displayed += overhead + len(d.Text)
	for _, form := range d.Forms {
		c.displayed += len(fmt.Sprint(form))
	}
	if d.id != "" {
		if i := slices.IndexFunc(c.displays, func(earlier display) bool { return earlier.id == d.id }); i >= 0 {
			c.displays[i].Forms, d.Forms = d.Forms, nil
		}
	}
	c.displays = append(c.displays, d)
}

// An errorRecorder records standard error.
type errorRecorder struct{ *Prompt }

func (e errorRecorder) Write(text []byte) (int, error) {
	if e.front.KeepsDisplays && !e.recorder.isFull() {
		e.recorder.addDisplay(display{Output: walkthrough.Output{Stream: "stderr", Text: string(text)}}, "")
	}
	return len(text), nil
}

// Displays returns an input's outputs as a notebook would hold them, and whether they are cut short.
func (p *Prompt) Displays(e *Entry) (outputs []walkthrough.Output, cut bool) {
	p.recorder.Lock()
	defer p.recorder.Unlock()
	add := func(o walkthrough.Output) {
		switch last := len(outputs) - 1; {
		case o.Text == "" && o.Forms == nil:
		case o.Stream != "" && last >= 0 && outputs[last].Stream == o.Stream:
			outputs[last].Text += o.Text
		default:
			outputs = append(outputs, o)
		}
	}
	done := 0
	for _, d := range e.output.displays {
		add(walkthrough.Output{Stream: "stdout", Text: string(e.output.text[done:d.start])})
		add(d.Output)
		done = d.end
	}
	add(walkthrough.Output{Stream: "stdout", Text: string(e.output.text[done:])})
	return outputs, e.output.cut || e.output.lostDisplays
}
