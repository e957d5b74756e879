package kernel

import (
	"fmt"
	"strings"
	"time"

	"queenslab/notebooks/internal/jupyter/wire"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/runner"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// runAllTime is how long the rest of a Run All may take to arrive, after one of its cells has failed.
const runAllTime = 100 * time.Millisecond

func (k *kernel) execute(r request) wire.Fields {
	defer func() { k.burst.answered = time.Now() }()
	r.Deleted = k.burst.deleted(r)
	k.file.catchUp(k.runner.Notebook, r.Cell)
	for _, id := range r.Deleted {
		k.runner.Notebook.Delete(id)
	}
	if r.ctx.Err() != nil {
		// The client shows this text, though it did not get to run. What the cell held before must not outlive it.
		if held := k.runner.Notebook.Held(r.Cell); held != nil && !held.HasSameCode(notebook.Read(r.source(""))) {
			k.runner.Notebook.Delete(r.Cell)
		}
		return wire.Fields{"status": "aborted"} // with no count, so that the cell does not look as if it had run
	}
	err := k.run(r)
	if err == nil {
		return wire.Fields{"execution_count": k.count, "user_expressions": unanswered(r.Expressions), "payload": []any{}}
	}
	text, _ := runner.Explain(err)
	failure := failureOf(text)
	if !r.Silent {
		k.publish(r.Message, "error", failure)
	}
	if !r.Silent && r.StopOnError && r.ctx.Err() == nil {
		time.Sleep(runAllTime)
		k.interrupt()
	}
	failure["status"], failure["execution_count"] = "error", k.count
	return failure
}

func (r request) source(name string) *source.Source {
	return &source.Source{Name: name, Text: strings.ReplaceAll(r.Code, "\r\n", "\n")}
}

func (k *kernel) run(r request) error {
	ran := mark.Cell{ID: r.Cell, Type: "code", Source: r.Code}
	name, send := "input", func(runner.Event) {}
	if !r.Silent && r.Counted {
		k.count = max(k.count, k.file.countToBeat(ran)) + 1
		ran.Count = k.count
		name = fmt.Sprintf("cell [%d]", k.count)
	}
	k.file.note(ran, r.Deleted, k.file.candidates())
	if !r.Silent {
		k.publish(r.Message, "execute_input", wire.Fields{"code": r.Code, "execution_count": k.count})
		send = func(e runner.Event) { k.show(r, e) }
	}
	limits := runner.ForFile
	if r.Interactive { // only a client with a person at it takes input
		limits = runner.ForBrowser
	}
	k.runner.Output.Begin(limits, send)
	defer k.runner.Output.End()
	k.setCurrent(r)
	defer k.setCurrent(request{})
	return k.runner.Run(r.ctx, r.Cell, r.source(name))
}

func failureOf(text string) wire.Fields {
	lines := strings.Split(text, "\n")
	return wire.Fields{"ename": "Error", "evalue": lines[0], "traceback": lines}
}

// unanswered gives each expression that a client sent along with a cell the error that the protocol provides for.
func unanswered(expressions map[string]string) wire.Fields {
	answers := wire.Fields{}
	for name := range expressions {
		failure := failureOf("this kernel does not evaluate user_expressions")
		failure["status"] = "error"
		answers[name] = failure
	}
	return answers
}

func (k *kernel) setCurrent(r request) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.running = r
}

// current returns the running cell's request, or the zero one.
func (k *kernel) current() request {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.running
}

func (k *kernel) show(r request, e runner.Event) {
	if e.Stream != "" {
		k.publish(r.Message, "stream", wire.Fields{"name": e.Stream, "text": e.Text})
		return
	}
	kind, content := "display_data", wire.Fields{"data": e.Data, "metadata": wire.Fields{}, "transient": wire.Fields{}}
	if e.Metadata != nil {
		content["metadata"] = e.Metadata
	}
	if e.ID != "" {
		content["transient"] = wire.Fields{"display_id": e.ID}
	}
	if e.Update {
		kind = "update_" + kind
	}
	k.publish(r.Message, kind, content)
}
