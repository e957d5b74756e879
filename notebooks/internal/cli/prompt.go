package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/nbfile"
	"queenslab/notebooks/internal/setup"
	"queenslab/notebooks/internal/site"
	"queenslab/repl/notebook/walkthrough"
	"queenslab/repl/source"
)

// PromptFiles is the [walkthrough.Files] for the prompt's :load and :export.
type PromptFiles struct{}

// Code names each cell as its author knows it: by its line in Markdown, and otherwise by its number.
func (PromptFiles) Code(path string) (code []*source.Source, err error) {
	nb, err := nbfile.Open(path)
	if err != nil {
		return nil, err
	}
	if nb.Language != "" && nb.Language != "go" {
		return nil, fmt.Errorf("its language is %.30q, and the prompt runs only Go", nb.Language)
	}
	for _, i := range mark.InOrderOfRunning(mark.WorkOf(nb).Cells) {
		c := nb.Cells[i]
		if isCheck(c.Source) || c.HasTag("skip-execution") || c.HasTag("raises-exception") && !c.HasTag(declaresTag) {
			continue
		}
		cell := &source.Source{Name: fmt.Sprintf("%s cell %d", path, i+1), Text: source.Clean(c.Source)}
		if line := c.FileLine(1); line > 0 {
			cell.Name, cell.LineShift = path, line-1
		}
		code = append(code, cell)
	}
	return code, nil
}

// declaresTag is on an exported input that declared something before it failed. Later cells may need that.
const declaresTag = "declares-before-failing"

// Marshal makes a notebook for the yaegi kernel, on which bare statements run as they did at the prompt.
func (PromptFiles) Marshal(ctx context.Context, path string, cells []walkthrough.Cell) (content []byte, remarks []string, err error) {
	var converted []*ipynb.Cell
	count := 0
	for _, cell := range cells {
		if cell.IsText {
			converted = append(converted, ipynb.NewCell("markdown", "", cell.Source, nil))
			continue
		}
		count++
		converted = append(converted, codeCell(cell, count))
	}
	nb := new(ipynb.Notebook).Copy(nbfile.WithDerivedIDs(converted))
	nb.SetMetadata("kernelspec", map[string]string{"name": setup.YaegiName, "display_name": "Go (Queens Lab, yaegi)", "language": "go"})
	if !walkthrough.IsPage(path) {
		content, err = nbfile.Marshal(path, nb)
		return content, nil, err
	}
	download := strings.TrimSuffix(path, filepath.Ext(path)) + ".ipynb"
	s, err := site.New("", []site.Source{{Path: download, Notebook: nb, Trusted: true}})
	if err != nil {
		return nil, nil, err
	}
	files, remarks, err := renderSite(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	return files[0].Content, remarks, nil
}

func codeCell(cell walkthrough.Cell, count int) *ipynb.Cell {
	var outputs []ipynb.Output
	for _, o := range cell.Outputs {
		if o.Stream != "" {
			outputs = append(outputs, ipynb.Output{Type: "stream", Stream: o.Stream, Text: ipynb.Text(o.Text)})
			continue
		}
		forms := ipynb.Bundle{}
		for mime, form := range o.Forms {
			forms[mime], _ = json.Marshal(form) // each is a string
		}
		outputs = append(outputs, ipynb.Output{Type: "display_data", Data: forms})
	}
	var tags []string
	if cell.Error != "" {
		tags = []string{"raises-exception", declaresTag}
		lines := strings.Split(cell.Error, "\n")
		outputs = append(outputs, ipynb.Output{Type: "error", ErrorName: "Error", ErrorValue: lines[0], Traceback: lines})
	}
	c := ipynb.NewCell("code", "", cell.Source, tags)
	c.SetOutputs(count, outputs)
	return c
}
