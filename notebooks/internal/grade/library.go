package grade

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"
)

const library = "queenslab/queens"

// openNames are those of package queens that do none of the homework. Listing
// these, and not the others, keeps a newly added solver closed.
var openNames = []string{"Attack", "Board", "MaxFitness", "MaxSize", "NewRand", "Parse", "Rand", "Square"}

// closedMethods are the methods of the open types that would do a part's work.
func closedMethods(p part) []string {
	closed := []string{"RandomGenotype", "Mutate"}
	switch p.name {
	case "MeasureFitness":
		return append(closed, "CountAttacks", "Attacks")
	case "Diagram":
		return append(closed, "Diagram")
	}
	return closed
}

// borrowing says where the program has the library do its work, or returns "".
func (p program) borrowing(part part) string {
	for _, d := range p.needed {
		if name := p.borrowedName(d, part); name != "" {
			return fmt.Sprintf("%s (%s) uses %s", strings.Join(d.names, ", "), place(d.cell, d.line), name)
		}
	}
	return ""
}

func (p program) borrowedName(d *decl, part part) string {
	for _, imp := range p.importsOf(d) {
		if imp.path == markerPath {
			return "the grader's own package"
		}
		if imp.path != library {
			continue
		}
		names := d.free[imp.name]
		if imp.name == "." {
			names = slices.DeleteFunc(slices.Sorted(maps.Keys(d.free)), func(name string) bool { return !ast.IsExported(name) || p.byName[name] != nil })
		}
		for _, name := range names {
			if !slices.Contains(openNames, name) {
				return "queens." + name
			}
		}
	}
	if d.syntax == nil {
		return ""
	}
	squareAttacks := map[ast.Node]bool{} // Square.Attacks takes an argument, and is only geometry
	for node := range ast.Preorder(d.syntax) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if method, ok := node.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Attacks" && len(node.Args) > 0 {
				receiver, _ := method.X.(*ast.SelectorExpr)
				squareAttacks[method] = receiver == nil || receiver.Sel.Name != "Board"
			}
		case *ast.SelectorExpr:
			if name := node.Sel.Name; slices.Contains(closedMethods(part), name) && !squareAttacks[node] && !p.declaresMember(name) {
				return "the method " + name + " of package queens"
			}
		}
	}
	return ""
}

// declaresMember reports whether the student has a method or field of that name.
func (p program) declaresMember(name string) bool {
	for _, d := range p.needed {
		if d.syntax == nil {
			continue
		}
		if slices.ContainsFunc(d.names, func(n string) bool { return strings.HasSuffix(n, "."+name) }) {
			return true
		}
		for node := range ast.Preorder(d.syntax) {
			if s, ok := node.(*ast.StructType); ok {
				for _, field := range s.Fields.List {
					if slices.ContainsFunc(field.Names, func(id *ast.Ident) bool { return id.Name == name }) {
						return true
					}
				}
			}
		}
	}
	return false
}
