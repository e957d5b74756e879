package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/wire"
)

// MaxOutput is how many bytes one cell may print and display, counted as JSON.
const MaxOutput = 16 << 20

// A Result is what came of executing a cell.
type Result struct {
	Count   int  // the number in Jupyter's "In [n]"
	Failed  bool // it did not compile, or its program failed
	Outputs []ipynb.Output

	displayIDs []string // parallel to Outputs; empty unless the display can be updated
	updates    map[string]ipynb.Output
}

// An Edit is what JupyterLab tells a kernel along with a cell's code.
type Edit struct {
	Cell    string   `json:"cellId,omitempty"`
	Deleted []string `json:"deletedCells,omitempty"` // since the last cell was run
}

// Execute runs one cell. A cell that fails is a Result. An error means that the
// cell could not be finished, and that the session is good only for closing; the
// result then has the outputs so far.
func (s *Session) Execute(ctx context.Context, code string, limit time.Duration) (Result, error) {
	return s.ExecuteEdit(ctx, Edit{}, code, limit)
}

// ExecuteEdit is Execute for a cell with an id.
func (s *Session) ExecuteEdit(ctx context.Context, edit Edit, code string, limit time.Duration) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v", limit))
	defer cancel()
	request := ExecuteRequest(code, false)
	request.Metadata = wire.Encode(edit)
	c := collector{Result: Result{updates: map[string]ipynb.Output{}}, sizes: map[string]int{}}
	reply, err := s.Ask(ctx, request, func(m wire.Message) error {
		if m.Parent != request.ID || m.Kind == "execute_input" {
			return nil
		}
		return c.add(m)
	})
	var outcome struct {
		Status string
		Count  int `json:"execution_count"`
	}
	if err == nil {
		err = json.Unmarshal(reply.Content, &outcome)
	}
	c.Count, c.Failed = outcome.Count, outcome.Status != "ok"
	c.flush()
	c.applyUpdates(c.updates)
	return c.Result, err
}

// ExecuteRequest asks for code to be run. GoNB needs every one of its fields.
func ExecuteRequest(code string, allowInput bool) wire.Message {
	return wire.New("execute_request", wire.Fields{"code": code, "silent": false, "store_history": true, "allow_stdin": allowInput, "stop_on_error": false})
}

// A collector turns the messages about one cell into its result.
type collector struct {
	Result
	size   int
	sizes  map[string]int  // of the displays that can be replaced
	stream string          // which stream text belongs to
	text   strings.Builder // printed, and not yet an output
}

func (c *collector) add(m wire.Message) error {
	var out ipynb.Output
	var extra struct {
		Transient struct {
			DisplayID string `json:"display_id"`
		}
	}
	if err := errors.Join(json.Unmarshal(m.Content, &out), json.Unmarshal(m.Content, &extra)); err != nil {
		return fmt.Errorf("the kernel sent a malformed %s: %w", m.Kind, err)
	}
	id := extra.Transient.DisplayID
	out.Type = m.Kind
	switch m.Kind {
	case "stream":
		// How text is cut into messages is a matter of timing, so join it up.
		if out.Stream != c.stream {
			c.flush()
		}
		c.stream = out.Stream
		c.text.WriteString(string(out.Text))
	case "update_display_data":
		c.updates[id] = out
		c.size -= c.sizes[id]
	case "error", "display_data", "execute_result":
		c.flush()
		c.append(out, id)
	}
	c.sizes[id] = len(m.Content)
	c.size += len(m.Content)
	if c.size > MaxOutput {
		return fmt.Errorf("its output passed the limit of %d MiB", MaxOutput>>20)
	}
	return nil
}

func (c *collector) append(out ipynb.Output, displayID string) {
	c.Outputs, c.displayIDs = append(c.Outputs, out), append(c.displayIDs, displayID)
}

func (c *collector) flush() {
	if c.text.Len() > 0 {
		c.append(ipynb.Output{Type: "stream", Stream: c.stream, Text: ipynb.Text(c.text.String())}, "")
		c.text.Reset()
	}
}

func (r *Result) applyUpdates(updates map[string]ipynb.Output) {
	for i, id := range r.displayIDs {
		if update, ok := updates[id]; ok && id != "" {
			r.Outputs[i].Data, r.Outputs[i].Metadata = update.Data, update.Metadata
		}
	}
}

// Cause says in plain text why the cell failed: the last that it wrote to standard error, and the kernel's account.
func (r Result) Cause() string {
	var stderr string
	var account []string
	for _, out := range r.Outputs {
		account = append(account, out.Traceback...)
		if out.Stream == "stderr" {
			stderr += string(out.Text)
		}
	}
	lines := strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' })
	lines = append(lines[max(0, len(lines)-10):], account...)
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.300s", regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(line, ""))
	}
	return strings.Join(lines, "\n")
}
