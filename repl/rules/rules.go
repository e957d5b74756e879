// Package rules holds an answer to the lines BY HAND and FORBID of its check. It reads
// the check's program before any of that runs, so the rules hold alike on every engine.
package rules

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// The lines of a check that limit how its question may be answered.
const (
	ForbidLine = "// FORBID"
	ByHandLine = "// BY HAND"
	WithinWord = "IN" // as in // FORBID slices.Max IN Largest
)

// Rules limit how a question may be answered.
type Rules struct {
	// Forbidden has names such as max, sort, slices.Max and queens.Board.Attacks.
	Forbidden []string `json:"forbidden,omitempty"`
	// ByHand has the declarations whose values must be literals.
	ByHand []string `json:"byHand,omitempty"`
	// Within has the answers to which Forbidden applies. With none, it applies to all but the check's own cell.
	Within []string `json:"-"`
}

// Read reads the lines that give them.
func Read(text string) (r Rules) {
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimSpace(line), ",", " ")
		if names, ok := strings.CutPrefix(line, ForbidLine+" "); ok {
			names, answers, _ := strings.Cut(names, " "+WithinWord+" ")
			r.Forbidden = append(r.Forbidden, strings.Fields(names)...)
			r.Within = append(r.Within, strings.Fields(answers)...)
		}
		if names, ok := strings.CutPrefix(line, ByHandLine+" "); ok {
			r.ByHand = append(r.ByHand, strings.Fields(names)...)
		}
	}
	return r
}

// Any reports whether there is a rule.
func (r Rules) Any() bool { return len(r.Forbidden)+len(r.ByHand) > 0 }

// A Breach is an answer that breaks a rule.
type Breach struct {
	source.Position
	// Forbidden is the name that it reaches. If that is empty, ByHand is the one that is not a literal.
	Forbidden, ByHand string
}

func (b *Breach) Error() string {
	reason := fmt.Sprintf("it uses %s, which this question asks you to do without", b.Forbidden)
	if b.Forbidden == "" {
		reason = fmt.Sprintf("%s is to be worked out by hand. Write the value itself, with no names, calls or arithmetic", b.ByHand)
	}
	return fmt.Sprintf("This answer earns nothing, since %s:\n    %s: %s", reason, b.Line(), b.Code())
}

// Breach returns the first breach in what a check's program took from other cells than its own, or nil.
func (r Rules) Breach(p *notebook.Program, importer types.Importer) *Breach {
	if !r.Any() || p.Definitions() == nil {
		return nil
	}
	if breach := r.useOfForbidden(p, r.answer(p), importer); breach != nil {
		return breach
	}
	for _, name := range r.ByHand {
		for _, def := range p.Definitions() {
			if def.Cell() != p.Cell && gives(p, def, name) && !isByHand(def) {
				return &Breach{Position: def.Position(), ByHand: name}
			}
		}
	}
	return nil
}

// Skip is for [notebook.Cell.Skip] of a check. It leaves out the two kinds of experiment that would break a rule
// only by being run: one that hands a BY HAND variable to a function, which could change it, and one that
// compares the answer with what is forbidden, as in var same = Largest(list) == slices.Max(list).
func (r Rules) Skip(initialiser notebook.Definition, alone *notebook.Program, importer types.Importer) bool {
	reached := alone.Definitions()
	for _, name := range r.ByHand {
		if declaresAny(reached, name) && !gives(alone, initialiser, name) {
			return true
		}
	}
	asked := r.Within
	if asked == nil {
		asked = lexer.Words(alone.Cell.Source.Text)
	}
	functions := slices.DeleteFunc(slices.Clone(reached), func(def notebook.Definition) bool { return def.Keyword() != token.FUNC || def.IsInit() })
	return declaresAny(functions, asked...) && r.useOfForbidden(alone, reached, importer) != nil
}

func declaresAny(list []notebook.Definition, names ...string) bool {
	return slices.ContainsFunc(list, func(def notebook.Definition) bool { return slices.ContainsFunc(names, def.Declares) })
}

// gives reports whether a definition declares a name, or assigns to it before main starts.
func gives(p *notebook.Program, def notebook.Definition, name string) bool {
	assigns := func(reached notebook.Definition) bool { return reached.AssignsTo(name) }
	return def.Declares(name) || def.IsInitialiser() && slices.ContainsFunc(p.Reach(def), assigns)
}

// calledByPackages are the methods that run though the answer never names them.
var calledByPackages = []string{"String", "Error", "Len", "Less", "Swap", "Push", "Pop"}

// answer returns the part of a check's program to which Forbidden applies: what the answers reach,
// the methods that packages call on their types, and the initialisers that reach their variables.
func (r Rules) answer(p *notebook.Program) []notebook.Definition {
	all := p.Definitions()
	answer := p.ReachOfCell()
	if r.Within != nil {
		answer = p.Reach(slices.DeleteFunc(slices.Clone(all), func(def notebook.Definition) bool { return !slices.ContainsFunc(r.Within, def.Declares) })...)
	}
	isAnswersVariable := func(def notebook.Definition) bool { return def.Keyword() == token.VAR && slices.Contains(answer, def) }
	for before := -1; before < len(answer); {
		before = len(answer)
		for _, def := range all {
			owner, method := def.Receiver()
			isCalled := slices.Contains(calledByPackages, method) && declaresAny(answer, owner)
			if !slices.Contains(answer, def) && (isCalled || def.IsInitialiser() && slices.ContainsFunc(p.Reach(def), isAnswersVariable)) {
				answer = p.Reach(append(answer, def)...)
			}
		}
	}
	return slices.DeleteFunc(answer, func(def notebook.Definition) bool { return def.Cell() == p.Cell })
}

// useOfForbidden returns the first use of a forbidden name in some of a program's definitions, or nil.
func (r Rules) useOfForbidden(p *notebook.Program, within []notebook.Definition, importer types.Importer) *Breach {
	for _, name := range r.Forbidden {
		for _, use := range p.References() {
			if slices.Contains(within, use.In) && (use.String() == name || use.Path != "" && source.PackageName(use.Path) == name) {
				return &Breach{Position: use.Position, Forbidden: name}
			}
		}
		if at, found := useOfMethod(p, name, within, importer); found {
			return &Breach{Position: at, Forbidden: name}
		}
	}
	return nil
}
