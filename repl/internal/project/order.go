package project

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// compiledInits has a line for each compiled package that is initialised at all: its path, then those of its imports.
//
//go:embed inits.txt
var compiledInits string

// A node is a package in the graph of imports.
type node struct {
	source.Package // with no files, if it is compiled
	name           string
	imports        []string
	hasWork        bool
}

// initOrder does as Go's linker does: of the packages whose imports are done, the first by path goes next.
// So which standard packages two of the user's import can decide the order between them.
func initOrder(main *node, own map[string]*node) (order []source.Package) {
	pending := maps.Clone(own)
	for line := range strings.Lines(compiledInits) {
		words := strings.Fields(line)
		pending[words[0]] = &node{name: words[0], imports: words[1:], hasWork: true}
	}
	// The linker sorts by a symbol's name, and never sees a package that has nothing to do or wait for.
	key := func(n *node) string { return n.name + "..inittask" }
	started := false
	for {
		var next *node
		for _, n := range pending {
			ready := !slices.ContainsFunc(n.imports, func(path string) bool { return pending[path] != nil })
			if ready && (started || !n.hasWork) && (next == nil || key(n) < key(next)) {
				next = n
			}
		}
		switch {
		case next == nil && started:
			return append(order, main.Package)
		case next == nil:
			started = true
			continue
		case next.Files != nil:
			order = append(order, next.Package)
		}
		delete(pending, next.name)
	}
}
