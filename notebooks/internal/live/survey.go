package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/runner"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A Plan tells a page's script what it cannot see in the notebook. Its maps are by a cell's index.
type Plan struct {
	Locked    map[int]string    `json:"locked"`    // why a cell can only show its stored output
	Questions map[int]string    `json:"questions"` // the text of an essay's cell, to which the answer is added
	HandIns   []int             `json:"handIns"`   // the cells that mark the work; nil unless the page has a total
	Files     map[string][]byte `json:"files"`     // the notebook's data files, by name
	Prompt    bool              `json:"prompt"`    // its cells are inputs to the prompt
	Platform  string            `json:"platform"`  // changes with the runtime and the data files, on which any output may depend
	Edition   string            `json:"edition"`   // changes with anything on which the marks may depend
	Runtime   string            `json:"runtime"`   // the file beside the page, unless the page holds it
}

// Survey compiles each cell, and runs none. One that the evaluator refuses is locked if it
// has run elsewhere. If not, it may be an exercise to mend, and is only among the doubtful.
func Survey(ctx context.Context, nb *ipynb.Notebook) (plan Plan, doubtful map[int]string) {
	plan, doubtful = Plan{Locked: map[int]string{}, Questions: map[int]string{}}, map[int]string{}
	if sheet, err := mark.ReadMetadata(string(nb.Metadata(mark.MetadataKey))); err == nil && sheet.HasQuestions() {
		plan.HandIns = []int{} // a walkthrough's exercises are totalled too
	}
	cells := notebook.New()
	for i, c := range nb.Cells {
		if c.Type == "code" {
			cells.Add(fmt.Sprint(i), readCell(c, i), notebook.Unchecked)
		} else if question, ok := mark.EssayQuestion(c.Source); ok {
			plan.Questions[i] = question
		}
	}
	for i, c := range nb.Cells {
		code := readCell(c, i)
		if c.Type != "code" || ctx.Err() != nil {
			continue
		}
		if slices.ContainsFunc(code.Commands, func(c notebook.Command) bool { return c.Name == mark.HandInCommand }) {
			plan.HandIns = append(plan.HandIns, i)
		}
		if err := runner.Refusal(&source.Source{Text: c.Source}); err != nil {
			plan.Locked[i] = reason(err)
			continue
		}
		if code.Statements.Source != nil { // what it needs is made only by running those before it
			continue
		}
		err := cells.Run(ctx, fmt.Sprint(i), code, func(ctx context.Context, p *notebook.Program) error {
			p.Mode = notebook.CompileOnly
			return mark.OnYaegi(nil)(ctx, p, "", nil)
		}, func(string) {})
		switch failed := slices.ContainsFunc(c.Outputs, func(o ipynb.Output) bool { return o.Type == "error" }); {
		case err == nil || failed:
		case c.Count > 0 || len(c.Outputs) > 0:
			plan.Locked[i] = reason(err)
		default:
			doubtful[i] = reason(err)
		}
	}
	return plan, doubtful
}

func readCell(c *ipynb.Cell, index int) *notebook.Cell {
	return notebook.Read(&source.Source{Name: fmt.Sprint("cell ", index+1), Text: c.Source})
}

func reason(err error) string {
	text := err.Error()
	if problems := source.Errors(err); problems != nil {
		text = strings.TrimSuffix(problems[0].Message+"; "+problems[0].Hint, "; ")
	}
	text, _, _ = strings.Cut(text, "\n")
	return strings.TrimSuffix(text, ".")
}
