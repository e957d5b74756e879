package nbfile

import (
	"crypto/sha256"
	"fmt"
	"regexp"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A live page keeps its reader's work by cell id, and Markdown has no ids unless the author
// writes them. So a cell's id is made from the cell alone, and never from its place:
//
//	md-SUBJECT-TEXT  a code cell, by hashes of its check's name or first declared name, and of its text
//	essay-NAME       an essay, by a hash of its name, since marking must find it after a rewording
//	md-TEXT          any other cell
//
// After the author corrects a cell, the page finds the work on it by SUBJECT: see live/web/renamed.js.
// Stored work depends on these ids, so they must stay the same in later releases.

var (
	validID     = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	checkHeader = regexp.MustCompile(`^\s*// CHECK \S+`)
	essayHeader = regexp.MustCompile(`^\s*<!--\s*ESSAY (\S+)`)
)

func hash(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }

func derivedID(b block) string {
	if essay := essayHeader.FindStringSubmatch(b.source); essay != nil && b.kind == "markdown" {
		return "essay-" + hash(essay[1])
	}
	if b.kind == "code" {
		subjects := append(checkHeader.FindAllString(b.source, 1), notebook.Read(&source.Source{Text: b.source}).Names()...)
		if len(subjects) > 0 {
			return "md-" + hash(subjects[0]) + "-" + hash(b.source)
		}
	}
	return "md-" + hash(b.source)
}

// cellIDs returns each block's id: the one that its author gave, or else a derived one.
func cellIDs(blocks []block) ([]string, error) {
	ids := make([]string, len(blocks))
	given := map[string]int{} // the line of each
	for i, b := range blocks {
		value, ok := b.metadata["id"]
		if !ok {
			continue
		}
		ids[i], _ = value.(string)
		if !validID.MatchString(ids[i]) {
			return nil, fmt.Errorf(`line %d: an id has up to 64 letters, digits, - and _, as in id="first-try"`, b.line-1)
		}
		if earlier, taken := given[ids[i]]; taken {
			return nil, fmt.Errorf("line %d: the cell on line %d has the id %q already", b.line-1, earlier, ids[i])
		}
		given[ids[i]] = b.line - 1
	}
	copies := map[string]int{}
	for i, b := range blocks {
		if ids[i] != "" {
			continue
		}
		derived := derivedID(b)
		for ids[i] == "" || given[ids[i]] != 0 {
			copies[derived]++
			ids[i] = derived
			if copies[derived] > 1 {
				ids[i] += fmt.Sprint("_", copies[derived])
			}
		}
	}
	return ids, nil
}

// WithDerivedIDs returns copies of some cells, with the ids that they would have in Markdown.
func WithDerivedIDs(cells []*ipynb.Cell) (copies []*ipynb.Cell) {
	var blocks []block
	for _, c := range cells {
		blocks = append(blocks, block{kind: c.Type, source: c.Source})
	}
	ids, _ := cellIDs(blocks) // only a given id can be wrong
	for i, c := range cells {
		copies = append(copies, c.Copy(ids[i], c.Source))
		if c.Type == "code" {
			copies[i].SetOutputs(c.Count, c.Outputs)
		}
	}
	return copies
}
