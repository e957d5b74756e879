package export

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// names gives each thing that is visible across inputs a name of its own in the program.
type names struct {
	checker  *typecheck.Checker
	spelled  map[string]bool // every identifier of the session, at any depth
	taken    map[string]bool
	declared map[source.Position]string
	packages map[string]string // by import path
	imported map[string]bool
}

// referent returns what a name means, unless it follows a dot.
func referent(u *typecheck.Unit, name *ast.Ident, stack []ast.Node) types.Object {
	if len(stack) > 0 {
		if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && selector.Sel == name {
			return nil
		}
	}
	if obj := u.Info.Uses[name]; obj != nil {
		return obj
	}
	return u.Info.Defs[name]
}

func newNames(c *typecheck.Checker) *names {
	return &names{
		checker: c, spelled: map[string]bool{}, taken: map[string]bool{"main": true, "init": true, "fmt": true},
		declared: map[source.Position]string{}, packages: map[string]string{"fmt": "fmt"}, imported: map[string]bool{},
	}
}

func chooseNames(c *typecheck.Checker, units []*typecheck.Unit) (n *names, renamedTypes []types.Object) {
	n = newNames(c)
	var objects, labels []types.Object
	var packages []*types.PkgName
	for _, u := range units {
		for _, item := range u.Items {
			objects = append(objects, item.Declares...)
			if item.Result != nil {
				objects = append(objects, item.Result)
			}
			ast.PreorderStack(item.Node, nil, func(node ast.Node, stack []ast.Node) bool {
				if name, ok := node.(*ast.Ident); ok {
					n.spelled[name.Name] = true
					switch obj := referent(u, name, stack).(type) {
					case nil:
					case *types.PkgName:
						packages = append(packages, obj)
					case *types.Label:
						if item.Kind == source.Statement && obj.Pos() == name.Pos() {
							labels = append(labels, obj)
						}
					default:
						n.taken[name.Name] = n.taken[name.Name] || obj.Parent() == types.Universe
					}
				}
				return true
			})
		}
	}
	for _, pkg := range packages {
		if path := pkg.Imported().Path(); n.packages[path] == "" {
			n.packages[path] = n.claim(pkg.Name())
		}
	}
	renamedTypes = n.nameDeclarations(objects)
	labelled := map[string]bool{}
	for _, label := range labels {
		if labelled[label.Name()] {
			n.declared[n.key(label)] = n.unused(label.Name())
		}
		labelled[label.Name()] = true
	}
	return n, renamedTypes
}

// nameDeclarations gives each name to the last thing that had it, which is what a reader, or a marker, looks for.
func (n *names) nameDeclarations(objects []types.Object) (renamedTypes []types.Object) {
	objects = slices.DeleteFunc(objects, func(obj types.Object) bool { return obj.Name() == "_" || typecheck.Receiver(obj) != nil })
	families := map[source.Position]string{}
	for _, obj := range slices.Backward(objects) {
		if !n.taken[obj.Name()] {
			families[n.family(obj)] = n.claim(obj.Name())
		}
	}
	for _, obj := range objects {
		if families[n.family(obj)] == "" {
			families[n.family(obj)] = n.unused(obj.Name())
			if _, isType := obj.(*types.TypeName); isType {
				renamedTypes = append(renamedTypes, obj)
			}
		}
		n.declared[n.key(obj)] = families[n.family(obj)]
	}
	return renamedTypes
}

// key identifies a declaration by its place in the text, which survives its being checked again.
func (n *names) key(obj types.Object) source.Position {
	at := n.checker.Position(obj.Pos())
	if obj.Name() == typecheck.ResultName && at.Source != nil {
		at.Offset = -1 - at.Offset // a result has the position of its expression, where a local could be declared
	}
	return at
}

func (n *names) claim(name string) string {
	if n.taken[name] {
		return n.unused(name)
	}
	n.taken[name] = true
	return name
}

func (n *names) unused(stem string) string {
	for i := 2; ; i++ {
		if name := fmt.Sprint(stem, i); !n.taken[name] && !n.spelled[name] {
			n.taken[name] = true
			return name
		}
	}
}

func (n *names) of(obj types.Object) string {
	if pkg, ok := obj.(*types.PkgName); ok {
		return n.qualifier(pkg.Imported())
	}
	if name := cmp.Or(n.declared[n.key(obj)], n.declared[n.family(obj)]); name != "" {
		return name
	}
	if pkg := obj.Pkg(); pkg != nil && pkg.Path() != "main" && pkg.Scope().Lookup(obj.Name()) == obj {
		return n.qualifier(pkg) + "." + obj.Name() // from a dot import
	}
	return obj.Name()
}

func (n *names) qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	return n.importName(pkg.Path(), pkg.Name())
}

func (n *names) importName(path, name string) string {
	if n.packages[path] == "" {
		n.packages[path] = n.claim(name)
	}
	n.imported[path] = true
	return n.packages[path]
}

func (n *names) importSpec(path string) string {
	if name := n.packages[path]; !strings.HasSuffix("/"+strings.TrimSuffix(path, "/v2"), "/"+name) {
		return fmt.Sprintf("%s %q\n", name, path)
	}
	return fmt.Sprintf("%q\n", path)
}

func (n *names) imports() string {
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(n.imported)) {
		lines = append(lines, n.importSpec(path))
	}
	if lines == nil {
		return ""
	}
	return "import (\n" + strings.Join(lines, "") + ")\n"
}

// A respelling gives new text for some names and := signs, by their positions.
type respelling map[token.Pos]string

// text returns a node as it was typed, with the program's names and any other edits.
func (n *names) text(u *typecheck.Unit, node ast.Node, edits respelling) string {
	if edits == nil {
		edits = respelling{}
	}
	ast.PreorderStack(node, nil, func(part ast.Node, stack []ast.Node) bool {
		if name, ok := part.(*ast.Ident); ok && edits[name.Pos()] == "" {
			if obj := referent(u, name, stack); obj != nil {
				edits[name.Pos()] = n.of(obj)
			}
		}
		return true
	})
	start := n.checker.Position(node.Pos())
	text := start.Source.Text[start.Offset:n.checker.Position(node.End()).Offset]
	var changes []source.Edit
	tokens, _ := lexer.Tokens(text)
	for _, t := range tokens {
		if spelling, ok := edits[node.Pos()+token.Pos(t.Start)]; ok && !t.EndsLine() {
			changes = append(changes, source.Edit{Start: t.Start, End: t.End, Text: spelling})
		}
	}
	return source.Apply(text, changes)
}
