package session

import (
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/notebook"
	"queenslab/repl/rules"
)

// The rules need the types of packages. They go by the evaluator's copy of those, whichever engine is to run the program.

// Breach returns the program's first breach of some rules, or nil.
func Breach(p *notebook.Program, r rules.Rules) *rules.Breach {
	return r.Breach(p, host.NewImporter())
}

// SkipUnder returns the [notebook.Cell.Skip] of a check that has some rules.
func SkipUnder(r rules.Rules) func(notebook.Definition, *notebook.Program) bool {
	return func(initialiser notebook.Definition, alone *notebook.Program) bool {
		return r.Any() && r.Skip(initialiser, alone, host.NewImporter())
	}
}
