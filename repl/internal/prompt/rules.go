package prompt

import (
	"slices"
	"strings"

	"queenslab/repl/internal/eval/host"
	"queenslab/repl/rules"
	"queenslab/repl/source"
)

// enforced returns an input as it is to be compiled, so that a worksheet's rules hold here as they do in
// marking. A call of its main declares that afresh, since the answers may have been typed again since.
func (p *Prompt) enforced(src *source.Source) *source.Source {
	if strings.TrimSpace(src.Text) != "main()" {
		if !rules.Read(src.Text).Any() {
			return src
		}
		return rules.Enforce(src, typed(p.Entries), "", host.NewImporter())
	}
	for i, e := range slices.Backward(p.Entries) {
		at := strings.Index(e.Text, "func main(")
		if at < 0 {
			continue
		}
		if !rules.Read(e.Text).Any() {
			break
		}
		main := source.Split(&source.Source{Text: e.Text[at:]})[0].Text()
		enforced := rules.Enforce(&source.Source{Name: src.Name, Text: main}, typed(p.Entries[:i+1]), typed(p.Entries[i+1:]), host.NewImporter())
		enforced.Text += "\nmain()"
		return enforced
	}
	return src
}

func typed(entries []*Entry) (text string) {
	for _, e := range entries {
		text += e.Text + "\n"
	}
	return text
}
