package assignment

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"queenslab/repl/cell"
)

const (
	doesNotCompile = "does not compile"
	declaredTwice  = "declared twice"
)

// A verdict is the outcome of one check.
type verdict struct {
	share    float64
	feedback string
	problems []string // a few words on each thing that the teacher should know
}

func zero(problem, format string, args ...any) verdict {
	return verdict{feedback: fmt.Sprintf(format, args...), problems: []string{problem}}
}

// unwritten is for a check to whose parts there is no answer.
func (k *marking) unwritten(c Check) verdict {
	for _, name := range c.Parts {
		for _, w := range k.works {
			if number := w.inText(k.part(name)); number > 0 {
				return zero("in a text cell", "%s is in cell %d, which is a text cell, so it never runs. Move it to a code cell.", name, number)
			}
		}
	}
	for _, name := range c.Parts {
		if !slices.ContainsFunc(k.units, func(u *unit) bool { return slices.Contains(u.Names(), name) }) {
			return k.missing(name)
		}
	}
	return verdict{feedback: "It is not written yet."}
}

func (k *marking) missing(name string) verdict {
	v := zero("missing", "There is no %s. It must be declared at the top level, above any %%%% line, as:\n%s", name, indent(k.part(name).form()))
	if i := slices.IndexFunc(k.units, func(u *unit) bool { return u.Err != nil && slices.Contains(cell.Words(u.Source.Text), name) }); i >= 0 {
		v.feedback += "\nThis syntax error may be hiding it:\n" + explain(k.units[i].Err)
	}
	return v
}

// uncompiled follows each undefined name to the cell that should have declared it.
func (k *marking) uncompiled(c Check, err error, failures map[*cell.Cell]error) verdict {
	var causes []error
	visited := map[*unit]bool{}
	var follow func(error)
	follow = func(err error) {
		for _, problem := range cell.Errors(err) {
			name, _ := strings.CutPrefix(problem.Message, "undefined: ")
			if homes := k.homes(name); len(homes) == 0 || failures[homes[len(homes)-1].Cell] == nil {
				causes = append(causes, problem)
			} else if home := homes[len(homes)-1]; !visited[home] {
				visited[home] = true
				follow(failures[home.Cell])
			}
		}
	}
	if follow(err); causes == nil {
		causes = []error{err}
	}
	problem := cell.Errors(errors.Join(causes...))[0]
	if problem.Source == nil || problem.Source.Name != checkName {
		return zero(doesNotCompile, "It does not compile:\n%s", explain(errors.Join(causes...)))
	}
	if name, _ := strings.CutPrefix(problem.Message, "undefined: "); slices.Contains(c.Parts, name) {
		return k.missing(name)
	}
	forms := ""
	for _, name := range c.Parts {
		forms += "\n" + indent(k.part(name).form())
	}
	return zero(doesNotCompile, "The check cannot use it:\n%s\nIt must have the form:%s", indent(fmt.Sprintf("%.300s", problem.Message)), forms)
}

// explain gives the first few errors, with their lines.
func explain(err error) string {
	const most = 5
	var texts []string
	for _, problem := range cell.Errors(err) {
		if strings.HasPrefix(problem.Message, "could not import") || strings.Contains(problem.Message, "is not supported by the interpreter;") {
			problem.Message = "the yaegi engine does not have this package"
		}
		if text := fmt.Sprintf("%.700s", problem); !slices.Contains(texts, text) && len(texts) < most {
			texts = append(texts, text)
		}
	}
	return indent(strings.Join(texts, "\n"))
}

// crashed is for a program that ended with no tally.
func crashed(err error) verdict {
	crash, isCrash := errors.AsType[*cell.Crash](err)
	limit, late := errors.AsType[Overtime](err)
	switch {
	case late:
		return zero("takes too long", "The check was stopped, since %v. It may call your function\nthousands of times: look for a loop that never ends, or a sleep.", limit)
	case !isCrash:
		return zero("ends the program", "The program ended before the check did.\nA function must return, and not call os.Exit or log.Fatal.")
	case strings.Contains(crash.Message, "stack overflow"):
		return zero("overflows the stack", "It overflows the stack. Look for recursion that never reaches its base case.")
	case strings.Contains(crash.Message, "memory") && !strings.Contains(crash.Message, "invalid memory"):
		return zero("runs out of memory", "It passes the limit on memory. Look for a loop that appends for ever.")
	}
	return zero("crashes", "It crashes:\n%s", indent(fmt.Sprintf("%.1000s", crash)))
}

// A Tail keeps the end of what is written to it: enough for a tally, or a crash's report.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	const kept = 256 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, p...); len(t.text) > 2*kept {
		t.text = slices.Clone(t.text[len(t.text)-kept:])
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
