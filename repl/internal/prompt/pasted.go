package prompt

import (
	"context"
	"strings"

	"queenslab/internal/text"
	"queenslab/repl/source"
)

// label matches the prompt's own label at the start of a text. No Go starts so.
var label = text.Pattern(`^\s*go \d+>(?: |$)`)

// enterPasted runs the inputs in text that was copied from a prompt's screen, up to the first that fails.
func (p *Prompt) enterPasted(ctx context.Context, src *source.Source) error {
	var inputs []*source.Source
	indent, leftOut, inOutput := "", 0, false
	for i, line := range strings.Split(strings.TrimSpace(src.Text), "\n") {
		if start := label().FindString(line); start != "" {
			inputs = append(inputs, &source.Source{Name: src.Name, LineShift: src.LineShift + i, Text: line[len(start):]})
			indent, inOutput = strings.Repeat(" ", len(start)), false
			continue
		}
		last := inputs[len(inputs)-1]
		code, isIndented := strings.CutPrefix(line, indent)
		switch isBlank := strings.TrimSpace(line) == ""; {
		case !inOutput && (isIndented || isBlank || p.Incomplete(last.Text)):
			last.Text += "\n" + code
		case !isBlank:
			inOutput = true
			leftOut++
		}
	}
	if leftOut > 0 {
		p.front.Note("left out " + Plural(leftOut, "pasted line") + " that seemed to be output")
	}
	for _, input := range inputs {
		if strings.TrimSpace(input.Text) == "" {
			continue
		}
		if err := p.Enter(ctx, input); err != nil {
			return err
		}
	}
	return nil
}
