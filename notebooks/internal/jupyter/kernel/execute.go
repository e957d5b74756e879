package kernel

import (
	"encoding/json"
	"fmt"
	"strings"

	"queenslab/notebooks/internal/jupyter/wire"
	"queenslab/notebooks/internal/runner"
	"queenslab/repl/cell"
)

func (k *kernel) execute(r request) wire.Fields {
	for _, id := range r.Deleted {
		k.runner.Notebook.Delete(id)
	}
	if r.ctx.Err() != nil {
		k.runner.Notebook.Delete(r.Cell) // what it declared may no longer be on the screen
		return wire.Fields{"status": "aborted"}
	}
	if !r.Silent {
		k.count++
		k.remember(r)
		k.publish(r.Message, "execute_input", wire.Fields{"code": r.Code, "execution_count": k.count})
	}
	limits := runner.ForFile
	if r.Interactive { // only a client with a person at it takes input
		limits = runner.ForBrowser
	}
	k.runner.Output.Begin(limits, func(e runner.Event) { k.show(r, e) })
	k.setCurrent(r)
	err := k.runner.Run(r.ctx, r.Cell, &cell.Source{Name: fmt.Sprintf("cell [%d]", k.count), Text: strings.ReplaceAll(r.Code, "\r\n", "\n")})
	k.setCurrent(request{})
	k.runner.Output.End()
	if err == nil {
		return wire.Fields{"execution_count": k.count, "user_expressions": wire.Fields{}, "payload": []any{}}
	}
	text, _ := runner.Explain(err)
	lines := strings.Split(text, "\n")
	failure := wire.Fields{"ename": "Error", "evalue": lines[0], "traceback": lines}
	k.publish(r.Message, "error", failure)
	failure["status"], failure["execution_count"] = "error", k.count
	return failure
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

// prompt asks the person at the running cell to type a line, and reports whether there is one to ask.
func (k *kernel) prompt(question any) bool {
	r := k.current()
	k.runner.Output.Flush()
	return r.Interactive && k.stdin.Post(r.Answer("input_request", question)) == nil
}

func (k *kernel) takeAnswer(m wire.Message) {
	if k.gonb != nil {
		k.gonb.forward(m)
		return
	}
	var answer struct{ Value string }
	_ = json.Unmarshal(m.Content, &answer)
	k.runner.Type(answer.Value)
}
