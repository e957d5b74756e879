package session

import (
	"queenslab/repl/cell"
	"queenslab/repl/internal/eval/host"
)

// Breach returns the program's first breach of some rules, or nil. It goes by
// the evaluator's copy of the packages' types, whichever engine is to run the program.
func Breach(p *cell.Program, rules cell.Rules) *cell.Breach {
	return p.Breach(rules, host.NewImporter())
}
