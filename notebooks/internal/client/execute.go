package client

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"queenslab/notebooks/internal/ipynb"
)

// MaxOutput is how many bytes one cell may print and display, counted as JSON.
const MaxOutput = 16 << 20

// A Result is what came of executing a cell.
type Result struct {
	Count   int  // the number in Jupyter's "In [n]"
	Failed  bool // it did not compile, or its program failed
	Outputs []ipynb.Output

	stderr     string   // with GoNB's notes of cell and line
	displayIDs []string // parallel to Outputs; empty unless the display can be updated
	updates    map[string]ipynb.Output
}

// Execute runs one cell. A cell that fails is a Result. An error means that the
// cell could not be finished, and that the session is good only for closing; the
// result then has the outputs so far.
func (s *Session) Execute(ctx context.Context, code string, limit time.Duration) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v", limit))
	defer cancel()
	c := collector{scratch: s.scratch}
	id, err := s.send("execute_request", map[string]any{
		"code": code, "silent": false, "store_history": true, "allow_stdin": false,
	})
	if err != nil {
		return c.finish(), fmt.Errorf("the kernel died: %w", err)
	}
	// The reply and the outputs come by different sockets, in either order.
	for size := 0; !c.replied || !c.idle; {
		select {
		case <-ctx.Done():
			return c.finish(), context.Cause(ctx)
		case <-s.proc.Done():
			return c.finish(), fmt.Errorf("the kernel died (%s)", s.proc.Status())
		case m := <-s.inbox:
			if m.parent != id || m.kind == "execute_input" {
				continue
			}
			if size += len(m.content); size > MaxOutput {
				return c.finish(), fmt.Errorf("its output passed the limit of %d MiB", MaxOutput>>20)
			}
			if err := c.add(m); err != nil {
				return c.finish(), fmt.Errorf("the kernel sent a malformed %s: %w", m.kind, err)
			}
		}
	}
	return c.finish(), nil
}

// A collector turns the messages about one cell into its result.
type collector struct {
	Result
	scratch       string
	replied, idle bool
	stream        string          // which stream text belongs to
	text          strings.Builder // printed, and not yet an output
}

func (c *collector) add(m message) error {
	var out ipynb.Output
	var extra struct {
		Status    string
		State     string `json:"execution_state"`
		Transient struct {
			DisplayID string `json:"display_id"`
		}
	}
	for _, v := range []any{&out, &extra} {
		if err := json.Unmarshal(m.content, v); err != nil {
			return err
		}
	}
	out.Type = m.kind
	switch m.kind {
	case "execute_reply":
		c.replied, c.Count, c.Failed = true, out.Count, extra.Status != "ok"
	case "status":
		c.idle = extra.State == "idle"
	case "stream":
		// How text is cut into messages is a matter of timing, so join it up.
		if out.Stream != c.stream {
			c.flush()
		}
		c.stream = out.Stream
		c.text.WriteString(string(out.Text))
	case "update_display_data":
		if c.updates == nil {
			c.updates = map[string]ipynb.Output{}
		}
		c.updates[extra.Transient.DisplayID] = out
	case "error":
		out.ErrorValue = c.stable(out.ErrorValue)
		for i, line := range out.Traceback {
			out.Traceback[i] = c.stable(line)
		}
		fallthrough
	case "display_data", "execute_result":
		c.flush()
		c.append(out, extra.Transient.DisplayID)
	}
	return nil
}

func (c *collector) append(out ipynb.Output, displayID string) {
	c.Outputs, c.displayIDs = append(c.Outputs, out), append(c.displayIDs, displayID)
}

func (c *collector) flush() {
	if text := c.text.String(); text != "" {
		if c.stream == "stderr" {
			text = c.stable(text)
			c.stderr += text
			// GoNB adds a note to a stack trace only if it reads the line in one piece,
			// which is a matter of timing. So notes are reported, but not stored.
			text = regexp.MustCompile(" \x1b\\[7m\\[\\[ Cell [^\x1b]*\x1b\\[0m ").ReplaceAllString(text, "")
		}
		c.append(ipynb.Output{Type: "stream", Stream: c.stream, Text: ipynb.Text(text)}, "")
		c.text.Reset()
	}
}

func (c *collector) finish() Result {
	c.flush()
	c.applyUpdates(c.updates)
	return c.Result
}

// stable takes GoNB's randomly named folder out of an error's text, so that the
// same failure is stored the same way every time.
func (c *collector) stable(text string) string {
	text = regexp.MustCompile(regexp.QuoteMeta(c.scratch)+`/gonb_[0-9a-f]{8}/`).ReplaceAllString(text, "./")
	return regexp.MustCompile(`\bgonb_[0-9a-f]{8}\b`).ReplaceAllString(text, "cell")
}

func (r *Result) applyUpdates(updates map[string]ipynb.Output) {
	for i, id := range r.displayIDs {
		if update, ok := updates[id]; ok && id != "" {
			r.Outputs[i].Data, r.Outputs[i].Metadata = update.Data, update.Metadata
		}
	}
}

// Cause says in plain text why the cell failed: the compiler's messages, or else
// the end of what the program wrote to standard error, from its panic on.
func (r Result) Cause() string {
	stderr := r.stderr
	var messages []string
	for _, out := range r.Outputs {
		for _, entry := range out.Traceback {
			// An entry is the place, some lines of the merged program, and the message.
			lines := strings.Split(strings.TrimSpace(entry), "\n")
			message := lines[len(lines)-1]
			if len(lines) > 1 && strings.HasPrefix(lines[0], "Cell") {
				message = lines[0] + ": " + message
			}
			messages = append(messages, message)
		}
	}
	const maxLines = 20
	if at := regexp.MustCompile(`(?m)^(panic|fatal error): `).FindStringIndex(stderr); at != nil {
		messages = strings.Split(stderr[at[0]:], "\n")
	} else if lines := strings.Split(stderr, "\n"); stderr != "" {
		messages = append(lines[max(0, len(lines)-maxLines/2):], messages...)
	}
	var kept []string
	colour := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, line := range messages {
		line = colour.ReplaceAllString(line, "")
		if line != "" && line != "# cell" && len(kept) < maxLines && (kept == nil || line != kept[len(kept)-1]) {
			kept = append(kept, fmt.Sprintf("%.300s", line))
		}
	}
	return strings.Join(kept, "\n")
}
