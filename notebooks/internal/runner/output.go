package runner

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// An Event is a piece of a cell's output: text, or else a display.
type Event struct {
	Stream string `json:"stream,omitempty"` // "stdout" or "stderr"
	Text   string `json:"text,omitempty"`

	Data     map[string]any `json:"data,omitempty"` // by MIME type
	Metadata map[string]any `json:"metadata,omitempty"`
	ID       string         `json:"id,omitempty"`
	Update   bool           `json:"update,omitempty"` // it replaces the display with the same ID
}

// Limits say how much of a cell's output is shown.
type Limits struct{ Lines, Text, Pieces, Pictures int }

var (
	// ForBrowser keeps a tab alive. A piece is a display, or a change of stream. Text and Pictures are in bytes.
	ForBrowser = Limits{Lines: 5000, Text: 1 << 20, Pieces: 500, Pictures: 16 << 20}
	// ForFile is for a run that nobody watches.
	ForFile = Limits{Lines: 32 << 20, Text: 32 << 20, Pieces: 1 << 20, Pictures: 32 << 20}
)

const (
	batchTime = 50 * time.Millisecond
	tailLines = 20
	tailBytes = 4000
)

// An Output batches and caps what cells print and display. It is safe for concurrent use.
type Output struct {
	mu      sync.Mutex
	send    func(Event)
	limits  Limits
	left    Limits
	pending []Event
	text    []byte // printed to stream, after all that is pending
	stream  string
	timer   *time.Timer
	shown   map[string]bool // the IDs of displays

	held *strings.Builder // standard output, while it is not to be shown

	cut                   bool
	lostLines, lostPieces int
	tail                  []byte
}

// Begin starts a cell, whose output goes to send. So does that of any goroutine which an earlier cell left.
func (o *Output) Begin(limits Limits, send func(Event)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush(true)
	o.send, o.limits, o.left, o.stream = send, limits, limits, ""
	o.cut, o.lostLines, o.lostPieces, o.tail = false, 0, 0, nil
}

// Writer returns "stdout" or "stderr".
func (o *Output) Writer(stream string) io.Writer { return streamWriter{o, stream} }

type streamWriter struct {
	*Output
	name string
}

func (w streamWriter) Write(p []byte) (int, error) {
	w.Print(w.name, string(p))
	return len(p), nil
}

// Print adds text to a stream.
func (o *Output) Print(stream, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held != nil && stream == "stdout" && o.held.Len() < o.limits.Text {
		o.held.WriteString(text)
		return
	}
	if text == "" {
		return
	}
	if stream != o.stream && !o.cut && o.left.Pieces > 0 {
		o.seal(true)
		o.stream = stream
		o.left.Pieces--
	}
	fits := 0
	for line := range strings.Lines(text) {
		if o.cut || stream != o.stream || o.left.Lines == 0 {
			break
		}
		n := min(len(line), o.left.Text)
		fits, o.left.Text = fits+n, o.left.Text-n
		o.left.Lines -= strings.Count(line[:n], "\n")
	}
	o.text = append(o.text, text[:fits]...)
	if lost := text[fits:]; lost != "" {
		o.cutOff()
		o.lostLines += strings.Count(lost, "\n")
		o.tail = append(o.tail, lost...)
		if len(o.tail) > 2*tailBytes {
			o.tail = o.tail[:copy(o.tail, o.tail[len(o.tail)-tailBytes:])]
		}
	}
	o.schedule()
}

// HoldStdout keeps back standard output, up to the limit on text, until release is called and returns it.
func (o *Output) HoldStdout() (release func() string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.held = new(strings.Builder)
	return func() string {
		o.mu.Lock()
		defer o.mu.Unlock()
		text := o.held.String()
		o.held = nil
		return text
	}
}

// DisplayPastLimits adds a display even if the cell's output has been cut off, as a loop that prints without end does.
func (o *Output) DisplayPastLimits(e Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.seal(true)
	o.pending = append(o.pending, e)
	o.schedule()
}

// Display adds a display. One whose ID was shown before replaces that, and does not count again.
func (o *Output) Display(e Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.schedule()
	e.Update = o.shown[e.ID]
	if e.Update {
		// GoNB's widgets run each script by putting it in the place of the last, so those must all arrive.
		html, _ := e.Data["text/html"].(string)
		if e.Data["text/plain"] != nil || html != "" && !strings.Contains(html, "<script") {
			o.pending = slices.DeleteFunc(o.pending, func(old Event) bool { return old.Update && old.ID == e.ID })
		}
		o.pending = append(o.pending, e)
		return
	}
	for _, form := range e.Data {
		o.left.Pictures -= len(fmt.Sprint(form))
	}
	o.left.Pieces--
	if o.cut || o.left.Pieces < 0 || o.left.Pictures < 0 {
		o.cutOff()
		o.lostPieces++
		return
	}
	if o.shown == nil {
		o.shown = map[string]bool{}
	}
	o.seal(true)
	o.shown[e.ID], o.stream, o.pending = e.ID != "", "", append(o.pending, e)
}

func (o *Output) cutOff() {
	if !o.cut {
		o.seal(true)
		o.cut, o.pending = true, append(o.pending, Event{Stream: "stderr", Text: fmt.Sprintf(
			"\n… The rest is not shown: a cell shows up to %d lines, %d MB of text and %d pictures. If it is still running, Stop ends it.\n",
			o.limits.Lines, o.limits.Text>>20, o.limits.Pieces)})
	}
}

// End sends what is waiting, and the last lines of what was cut.
func (o *Output) End() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.lostPieces > 0 {
		o.pending = append(o.pending, Event{Stream: "stderr", Text: fmt.Sprintf("… Pictures left out: %d.\n", o.lostPieces)})
	}
	if o.tail != nil {
		lines := slices.Collect(strings.Lines(string(o.tail[max(0, len(o.tail)-tailBytes):])))
		o.pending = append(o.pending,
			Event{Stream: "stderr", Text: fmt.Sprintf("… Lines after the cut: %d. The output ends:\n", max(1, o.lostLines))},
			Event{Stream: "stdout", Text: strings.Join(lines[max(0, len(lines)-tailLines):], "")})
	}
	o.lostPieces, o.tail = 0, nil
	o.flush(true)
}

// Flush sends what is waiting, as it must be before a question.
func (o *Output) Flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush(false)
}

func (o *Output) schedule() {
	if o.timer == nil {
		o.timer = time.AfterFunc(batchTime, o.Flush)
	}
}

// seal makes an event of the text. Unless it is the end, half a character waits for its other half.
func (o *Output) seal(end bool) {
	n := len(o.text)
	for i := n - 1; !end && i >= max(0, n-utf8.UTFMax); i-- {
		if utf8.RuneStart(o.text[i]) && !utf8.FullRune(o.text[i:]) {
			n, end = i, true
		}
	}
	if n > 0 {
		o.pending = append(o.pending, Event{Stream: cmp.Or(o.stream, "stdout"), Text: string(o.text[:n])})
		o.text = slices.Delete(o.text, 0, n)
	}
}

func (o *Output) flush(end bool) {
	if o.timer != nil {
		o.timer.Stop()
	}
	o.seal(end)
	for _, e := range o.pending {
		o.send(e)
	}
	o.timer, o.pending = nil, nil
}
