package prompt

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/export"
	"queenslab/repl/source"
)

// An Entry is an input that compiled.
type Entry struct {
	Text  string
	Units []*typecheck.Unit // as far as they ran
	Err   error

	command string            // what must come before Text for it to run in the same way again
	ran     []*typecheck.Unit // differ from Units if they were stepped
	output  *recording

	stepped  bool             // by :step
	packages []source.Package // that it loaded, if its Text is a command
}

// repeatable reports whether the input can be trusted to end if it is run again.
func (e *Entry) repeatable() bool {
	crash, ok := errors.AsType[*diagnostic.Crash](e.Err)
	return e.Err == nil || ok && !crash.Fatal()
}

// Exported reports whether the input belongs in a program: it succeeded, or declared something before it failed.
func (e *Entry) Exported() bool {
	return e.Err == nil || slices.ContainsFunc(e.Units, func(u *typecheck.Unit) bool {
		return slices.ContainsFunc(u.Items, func(item *typecheck.Item) bool { return item.Declares != nil })
	})
}

// MaxRecording is how much of one input's output is kept, in bytes.
const MaxRecording = 1 << 20

// A recording is what an input printed, as a compiled program would have.
type recording struct {
	text []byte
	cut  bool

	displays     []display
	displayed    int // their size
	lostDisplays bool
}

func (c *recording) add(text string) {
	c.cut = c.cut || len(c.text)+len(text) > MaxRecording
	if !c.cut {
		c.text = append(c.text, text...)
	}
}

type recorder struct {
	sync.Mutex
	current *recording
}

func (r *recorder) begin() *recording {
	r.Lock()
	defer r.Unlock()
	r.current = new(recording)
	return r.current
}

func (r *recorder) add(text string) {
	r.Lock()
	defer r.Unlock()
	if r.current != nil {
		r.current.add(text)
	}
}

func (r *recorder) Write(p []byte) (int, error) {
	r.add(string(p))
	return len(p), nil
}

func (p *Prompt) stdout() io.Writer { return io.MultiWriter(&p.activity, &p.recorder, p.front.Stdout) }

// Output returns what an input printed, and whether that is cut short.
func (p *Prompt) Output(e *Entry) (text string, cut bool) {
	p.recorder.Lock()
	defer p.recorder.Unlock()
	return string(e.output.text), e.output.cut
}

// Transcript returns the inputs as a script.
func (p *Prompt) Transcript() string {
	var text strings.Builder
	text.WriteString(transcriptHeader + transcriptFormat + "\n// Run it again at the prompt with :load.\n")
	for _, e := range p.Entries {
		text.WriteString("\n" + inputMarker + "\n")
		if e.repeatable() {
			text.WriteString(e.command + e.Text + "\n")
		} else {
			text.WriteString("// This input did not finish:\n// " + strings.ReplaceAll(e.Text, "\n", "\n// ") + "\n")
		}
	}
	return text.String()
}

// Program returns the inputs as one program, and says how that differs from the session.
func (p *Prompt) Program() (source string, differences []string, err error) {
	var units []*typecheck.Unit
	failed := 0
	for _, e := range p.Entries {
		if IsCommand(e.Text) {
			return "", nil, fmt.Errorf("the inputs cannot be one file, since %s ran a program of several; go run compiles that", e.Text)
		}
		if e.Err != nil {
			failed++
		}
		if e.Exported() {
			units = append(units, e.Units...)
		}
	}
	if len(units) == 0 {
		return "", nil, errors.New("no input has run yet")
	}
	if failed > 0 {
		differences = append(differences, "leaves out what failed or did not finish in "+Plural(failed, "input"))
	}
	for _, u := range units {
		for _, method := range u.Late {
			differences = append(differences, "has "+method+" from the start, where earlier inputs did without it")
		}
	}
	var more []string
	p.evaluator.Inspect(func(c *typecheck.Checker) { source, more, err = export.Program(c, units) })
	return source, append(differences, more...), err
}

// Plural counts a noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
