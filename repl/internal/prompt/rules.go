package prompt

import (
	"slices"
	"strings"

	"queenslab/repl/cell"
	"queenslab/repl/internal/eval/host"
)

// enforced returns an input as it is to be compiled, so that a worksheet's rules hold here as they do in
// marking. A call of its main declares that afresh, since the answers may have been typed again since.
func (p *Prompt) enforced(source *cell.Source) *cell.Source {
	if strings.TrimSpace(source.Text) != "main()" {
		if !cell.ReadRules(source.Text).Any() {
			return source
		}
		return cell.Enforce(source, typed(p.Entries), "", host.NewImporter())
	}
	for i, e := range slices.Backward(p.Entries) {
		at := strings.Index(e.Text, "func main(")
		if at < 0 {
			continue
		}
		if !cell.ReadRules(e.Text).Any() {
			break
		}
		main := cell.Split(&cell.Source{Text: e.Text[at:]})[0].Text()
		enforced := cell.Enforce(&cell.Source{Name: source.Name, Text: main}, typed(p.Entries[:i+1]), typed(p.Entries[i+1:]), host.NewImporter())
		enforced.Text += "\nmain()"
		return enforced
	}
	return source
}

func typed(entries []*Entry) (text string) {
	for _, e := range entries {
		text += e.Text + "\n"
	}
	return text
}
