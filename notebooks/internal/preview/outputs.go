package preview

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// An OutputCache keeps a notebook's outputs from one save to the next.
//
// Below %%, a cell is a fresh program made of itself and the declarations that it needs. While those stay
// the same, its last output is one that a new run could give, so the kernel gets only what the cell declares.
// That does not hold where cells can pass something on in another way, as through the values of bare
// statements or through files. In such a notebook, any change to the code runs all of it.
type OutputCache struct {
	results map[fingerprint]result
	// lastCode is that of all the code in the last run, or zero if that had failures.
	lastCode fingerprint
	last     []result // of each of its code cells
}

// A fingerprint stands for all that an output depends on. The zero one says that this is not known.
type fingerprint = [sha256.Size]byte

type result struct {
	count   int
	outputs []ipynb.Output
}

// A RunFunc runs a notebook to its end, and returns the cells that failed.
type RunFunc func(*ipynb.Notebook) ([]*client.CellError, error)

// Fill gives the notebook's cells their outputs, and returns the failures among them. Data has the files that its code may read.
func (c *OutputCache) Fill(nb *ipynb.Notebook, data []string, run RunFunc) ([]*client.CellError, error) {
	code := slices.DeleteFunc(slices.Clone(nb.Cells), func(cell *ipynb.Cell) bool { return cell.Type != "code" })
	if c.lastCode == fingerprintOfAll(nb, code, data) {
		for i, cell := range code {
			if !cell.HasTag(skipTag) {
				cell.SetOutputs(c.last[i].count, c.last[i].outputs)
			}
		}
		return nil, nil
	}
	keys := fingerprints(code, nb.Kernel()+stamp(data))
	standIns := slices.Clone(nb.Cells)
	for i, cell := range code {
		if _, known := c.results[keys[i]]; known {
			standIns[slices.Index(nb.Cells, cell)] = cell.Copy(cell.ID, declarationsOf(cell.Source))
		}
	}
	failures, err := run(nb.Copy(standIns))
	if err != nil {
		return nil, err
	}
	results := map[fingerprint]result{}
	c.last, c.lastCode = nil, fingerprint{}
	for i, cell := range code {
		if known, ok := c.results[keys[i]]; ok {
			cell.SetOutputs(known.count, known.outputs)
		}
		c.last = append(c.last, result{cell.Count, cell.Outputs})
		if keys[i] != (fingerprint{}) && !slices.ContainsFunc(cell.Outputs, func(o ipynb.Output) bool { return o.Type == "error" }) {
			results[keys[i]] = c.last[i]
		}
	}
	if failures == nil { // or else the next save is likely to undo the mistake, and needs the results from before it
		c.results, c.lastCode = results, fingerprintOfAll(nb, code, data)
	}
	return failures, nil
}

const skipTag = "skip-execution"

func fingerprintOfAll(nb *ipynb.Notebook, code []*ipynb.Cell, data []string) fingerprint {
	all := []byte(nb.Kernel() + stamp(data))
	for _, cell := range code {
		all = fmt.Appendf(all, "%q%q", cell.Source, cell.Tags)
	}
	return sha256.Sum256(all)
}

// fingerprints returns one for each code cell. Setting stands for what they all depend on.
func fingerprints(code []*ipynb.Cell, setting string) []fingerprint {
	keys := make([]fingerprint, len(code))
	earlier := notebook.New()
	// The hand-in step takes a cell that declares something, and is not as it was saved, for unsaved work.
	handsIn := slices.ContainsFunc(code, func(cell *ipynb.Cell) bool { return mark.Cell{Type: cell.Type, Source: cell.Source}.HandsIn() })
	// The kernel's remarks and the cells' numbers depend on what has been declared, needed or not.
	above := sha256.Sum256([]byte(setting))
	for i, cell := range code {
		if cell.HasTag(skipTag) {
			continue
		}
		c := notebook.Read(&source.Source{Text: cell.Source})
		if mayShareState(c) {
			return make([]fingerprint, len(code))
		}
		inputs := fmt.Appendf(nil, "%x%q%q", above, cell.Source, cell.Tags)
		for _, def := range earlier.Needs(c) {
			// A player of steps shows the number of each line.
			inputs = fmt.Appendf(inputs, "%q%q", def.Text(), def.Position().Line())
		}
		// A program's initialisers are tried again unless it has run, so it must run.
		hasInitialiser := slices.ContainsFunc(c.Definitions(), notebook.Definition.IsInitialiser)
		if slices.ContainsFunc(c.Commands, notebook.Command.StartsMain) && !hasInitialiser && (!handsIn || len(c.Names()) == 0) {
			keys[i] = sha256.Sum256(inputs)
		}
		earlier.Add(fmt.Sprint(i), c, notebook.Compiled)
		above = sha256.Sum256(fmt.Appendf(nil, "%x%q%q%t%t", above, c.Names(), c.Imports(), c.Err == nil, strings.TrimSpace(cell.Source) == ""))
	}
	return keys
}

// mayShareState reports whether a cell can affect another, or be affected, other than by declarations.
func mayShareState(c *notebook.Cell) bool {
	isHarmless := func(command notebook.Command) bool {
		return command.StartsMain() || slices.Contains([]string{notebook.StepCommand, mark.HandInCommand, "%drill"}, command.Name)
	}
	mentionsFiles := func(word string) bool { return slices.Contains([]string{"os", "ioutil", "exec", "syscall"}, word) }
	return c.Statements.Source != nil ||
		slices.ContainsFunc(c.Commands, func(command notebook.Command) bool { return !isHarmless(command) }) ||
		slices.ContainsFunc(lexer.Words(c.Source.Text), mentionsFiles) ||
		slices.ContainsFunc(c.Imports(), func(spec string) bool { return strings.Contains(spec, `"os`) })
}

// declarationsOf returns what stands above a cell's %% line, without its commands. It is never blank, so the cell keeps its number.
func declarationsOf(text string) string {
	c := notebook.Read(&source.Source{Text: text})
	start := c.Commands[slices.IndexFunc(c.Commands, notebook.Command.StartsMain)].Start
	return c.Source.Text[:start] + "// The rest has run before."
}
