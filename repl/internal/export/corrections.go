package export

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// A function that was corrected has its last version in the program, under its own name.
// Code that ran before a correction calls numbered copies of what it reached then.

// A version is one definition of a function or method.
type version struct {
	unit *typecheck.Unit
	turn int // of that unit
	decl *ast.FuncDecl
}

type earlierCopy struct {
	decl *ast.FuncDecl
	turn int // of the last definition that it reaches
}

// family is the same for all the versions of a function.
func (n *names) family(obj types.Object) source.Position {
	if fn, ok := obj.(*types.Func); ok {
		obj = n.checker.Original(fn.Origin())
	}
	return n.key(obj)
}

func (e *exporter) findVersions() {
	methods := map[string]source.Chunk{}
	for turn, u := range e.units {
		for _, item := range u.Items {
			decl, ok := item.Node.(*ast.FuncDecl)
			if !ok || len(item.Declares) != 1 {
				continue
			}
			fn := item.Declares[0]
			if receiver := typecheck.Receiver(fn); receiver != nil { // an interface may call it, so there can be no copies
				slot := fmt.Sprint(e.key(receiver.Obj()), fn.Name())
				if old, again := methods[slot]; again && old != item.Chunk {
					e.written[old] = true
					e.differs("has only the last version of " + receiver.Obj().Name() + "." + fn.Name())
				}
				methods[slot] = item.Chunk
				continue
			}
			owner := e.family(fn)
			if earlier := e.versions[owner]; earlier != nil {
				e.superseded[earlier[len(earlier)-1].decl] = true
			}
			e.versions[owner] = append(e.versions[owner], version{u, turn, decl})
		}
	}
}

func (e *exporter) differs(how string) {
	if !slices.Contains(e.differences, how) {
		e.differences = append(e.differences, how)
	}
}

// calls returns the version that each name of a function in some code meant, at a turn.
func (e *exporter) calls(u *typecheck.Unit, code ast.Node, turn int) (names []*ast.Ident, meant []version) {
	for node := range ast.Preorder(code) {
		name, _ := node.(*ast.Ident)
		fn, ok := u.Info.Uses[name].(*types.Func)
		if !ok || fn.Pkg() == nil || fn.Pkg().Path() != "main" {
			continue
		}
		if all := e.versions[e.family(fn)]; all != nil {
			later, _ := slices.BinarySearchFunc(all, turn+1, func(v version, turn int) int { return v.turn - turn })
			names, meant = append(names, name), append(meant, all[max(later-1, 0)])
		}
	}
	return names, meant
}

// lasting is asThen, but code that makes a function variable gets the last versions, as that variable does at the prompt.
func (e *exporter) lasting(u *typecheck.Unit, code ast.Node, turn int, variables ...types.Object) respelling {
	if !slices.ContainsFunc(variables, func(v types.Object) bool { _, ok := v.Type().Underlying().(*types.Signature); return ok }) {
		return e.asThen(u, code, turn)
	}
	if names, _ := e.calls(u, code, turn); names != nil && len(e.superseded) > 0 {
		e.differs("gives " + variables[0].Name() + " the last version of each function from the start")
	}
	return respelling{}
}

// asThen returns the edits that make some code call what it did at a turn.
func (e *exporter) asThen(u *typecheck.Unit, code ast.Node, turn int) respelling {
	edits := respelling{}
	if len(e.superseded) == 0 {
		return edits
	}
	names, meant := e.calls(u, code, turn)
	for i, v := range meant {
		if copied := e.copyOf(v, turn); copied != "" {
			edits[names[i].Pos()] = copied
		}
	}
	return edits
}

// copyOf names the copy of a version as it was at a turn, or returns "" if nothing that it reaches has been corrected since.
func (e *exporter) copyOf(v version, turn int) string {
	reached, key, corrected := []version{v}, earlierCopy{decl: v.decl}, false
	for i := 0; i < len(reached); i++ {
		key.turn, corrected = max(key.turn, reached[i].turn), corrected || e.superseded[reached[i].decl]
		_, meant := e.calls(reached[i].unit, reached[i].decl, turn)
		for _, other := range meant {
			if !slices.Contains(reached, other) {
				reached = append(reached, other)
			}
		}
	}
	if name := v.decl.Name; corrected && e.copies[key] == "" {
		e.copies[key] = e.unused(name.Name)
		edits := e.asThen(v.unit, v.decl, turn)
		edits[name.Pos()] = e.copies[key]
		fmt.Fprintf(&e.earlier, "// %s is %s as it ran before a correction.\n%s\n\n", e.copies[key], name.Name, e.text(v.unit, v.decl, edits))
		e.differs("keeps numbered copies of corrected functions, for the inputs that ran them earlier")
	}
	return e.copies[key]
}
