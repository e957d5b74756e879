package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// exportWalkthrough writes the session as a notebook or a page.
func (p *terminal) exportWalkthrough(ctx context.Context, path string) error {
	cells, differences, err := p.Walkthrough()
	if err != nil {
		return err
	}
	content, remarks, err := p.notebooks.Marshal(ctx, path, cells)
	if err != nil {
		return err
	}
	for _, difference := range differences {
		p.screen.note("the walkthrough " + difference)
	}
	for _, remark := range remarks {
		p.screen.note(remark)
	}
	return p.writeFile(ctx, path, string(content), "Wrote "+prompt.Plural(len(cells), "cell"))
}

// loadNotebook enters what a notebook's cells declare, and its bare statements. It runs none of its programs.
func (p *terminal) loadNotebook(ctx context.Context, path string) error {
	cells, err := p.notebooks.Code(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var waiting []*source.Source
	for _, cell := range cells {
		if code := withoutMain(cell); len(source.Split(code)) > 0 {
			waiting = append(waiting, code)
			p.noteLoaded(code.Name, loadedFile{path: path, isNotebook: true})
		}
	}
	defer p.Expect(waiting...)()
	// A cell may use a name from a later one, so those that miss a name are tried again while that helps.
	loaded := 0
	var failures, missing []error
	for before := -1; before < loaded; {
		before, missing = loaded, nil
		round := waiting
		waiting = nil
		for i, code := range round {
			err := p.EvaluateCell(ctx, code, slices.Concat(waiting, round[i+1:]))
			switch problem, ok := errors.AsType[*source.Error](err); {
			case err == nil:
				loaded++
			case errors.Is(err, eval.ErrInterrupted):
				return err
			case ok && problem.Missing:
				waiting, missing = append(waiting, code), append(missing, err)
			default:
				failures = append(failures, err)
			}
		}
	}
	for _, failure := range append(failures, missing...) {
		if err := p.settle(failure); err != nil {
			return err
		}
	}
	if p.interactive {
		p.screen.say(fmt.Sprintf("Loaded %s of %s, without what stands below %%%%. :vars lists the names.", prompt.Plural(loaded, "cell"), path))
	}
	return nil
}

// withoutMain returns a cell's Go without its program: what stands below %%, or its function main.
func withoutMain(cell *source.Source) *source.Source {
	c := notebook.Read(cell)
	text := c.Source.Text
	if i := slices.IndexFunc(c.Commands, notebook.Command.StartsMain); i >= 0 {
		text = text[:c.Commands[i].Start]
	}
	for _, chunk := range slices.Backward(source.Split(&source.Source{Text: text})) {
		if chunk.Kind == source.PackageClause || strings.HasPrefix(chunk.Text(), "func main()") {
			text = text[:chunk.Start] + strings.Repeat("\n", strings.Count(chunk.Text(), "\n")) + text[chunk.End:]
		}
	}
	return &source.Source{Name: cell.Name, LineShift: cell.LineShift, Text: text}
}
