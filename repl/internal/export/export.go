// Package export writes a session's inputs as one Go program that does the same,
// or just those declarations that some code needs.
//
// Declarations go to the package level and statements into main. A variable
// stays local to main unless a declaration needs it, and if the session
// used a name for two things, the earlier gets a number.
package export

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

type exporter struct {
	*names
	units   []*typecheck.Unit
	global  map[types.Object]bool
	read    map[types.Object]bool
	written map[source.Chunk]bool

	versions    map[source.Position][]version // by family
	superseded  map[*ast.FuncDecl]bool
	copies      map[earlierCopy]string
	differences []string

	top, main, earlier strings.Builder
}

// Program returns the source for the units, which c has checked, and the ways in which it may behave differently.
func Program(c *typecheck.Checker, units []*typecheck.Unit) (string, []string, error) {
	names, renamedTypes := chooseNames(c, units)
	e := &exporter{
		names: names, units: units, global: map[types.Object]bool{}, read: map[types.Object]bool{}, written: map[source.Chunk]bool{},
		versions: map[source.Position][]version{}, superseded: map[*ast.FuncDecl]bool{}, copies: map[earlierCopy]string{},
	}
	for _, t := range renamedTypes {
		e.differs(fmt.Sprintf("renames the type %s of %s to %s", t.Name(), e.key(t).Line(), e.of(t)))
	}
	e.findGlobals()
	e.findVersions()
	for turn, u := range units {
		if u.Body == nil {
			e.declarations(u, turn)
		} else {
			e.statements(u, turn)
		}
	}
	src, err := format.Source(fmt.Appendf(nil, "package main\n\n%s\n%sfunc main() {\n%s}\n\n%s", e.imports(), &e.top, &e.main, &e.earlier))
	if err == nil {
		_, err = typecheck.New().Program(source.OneFile(&source.Source{Name: "the program", Text: string(src)}))
	}
	if err != nil {
		return "", nil, fmt.Errorf("the inputs do not make one valid program:\n%w", err)
	}
	return string(src), e.differences, nil
}

// assigned returns the variables on the left of a top-level :=.
func assigned(u *typecheck.Unit, item *typecheck.Item) (define *ast.AssignStmt, variables []types.Object) {
	node := item.Node
	for {
		labelled, ok := node.(*ast.LabeledStmt)
		if !ok {
			break
		}
		node = labelled.Stmt
	}
	define, ok := node.(*ast.AssignStmt)
	if !ok || define.Tok != token.DEFINE {
		return nil, nil
	}
	for _, left := range define.Lhs {
		if name := left.(*ast.Ident); name.Name != "_" {
			variables = append(variables, u.Info.ObjectOf(name))
		}
	}
	return define, variables
}

func isVar(item *typecheck.Item) bool {
	decl, ok := item.Node.(*ast.GenDecl)
	return ok && decl.Tok == token.VAR
}

// defers reports whether the unit's statements defer anything until their input ends.
func defers(u *typecheck.Unit) (found bool) {
	for _, item := range u.Items {
		ast.Inspect(item.Node, func(n ast.Node) bool {
			_, isDefer := n.(*ast.DeferStmt)
			_, isFunction := n.(*ast.FuncLit)
			found = found || isDefer
			return !isFunction
		})
	}
	return found
}

func (e *exporter) findGlobals() {
	for _, u := range e.units {
		for _, item := range u.Items {
			ast.PreorderStack(item.Node, nil, func(n ast.Node, stack []ast.Node) bool {
				if name, ok := n.(*ast.Ident); ok && u.Info.Uses[name] != nil {
					obj := u.Info.Uses[name]
					e.read[obj] = e.read[obj] || !isTarget(name, stack)
					e.global[obj] = e.global[obj] || item.Kind == source.Declaration && !isVar(item)
				}
				return true
			})
			for _, obj := range item.Declares {
				e.global[obj] = e.global[obj] || item.Kind == source.Declaration || defers(u)
			}
		}
	}
	// A := becomes = for all of its variables or for none.
	for changed := true; changed; {
		changed = false
		for _, u := range e.units {
			for _, item := range u.Items {
				_, variables := assigned(u, item)
				if slices.ContainsFunc(variables, func(v types.Object) bool { return e.global[v] }) {
					for _, v := range variables {
						changed, e.global[v] = changed || !e.global[v], true
					}
				}
			}
		}
	}
}

func isTarget(name *ast.Ident, stack []ast.Node) bool {
	if len(stack) == 0 {
		return false
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, ast.Expr(name))
	case *ast.RangeStmt:
		return parent.X != name
	}
	return false
}

func (e *exporter) declareVariable(v types.Object) {
	if v.Name() != "_" {
		fmt.Fprintf(&e.top, "var %s %s\n\n", e.of(v), types.TypeString(v.Type(), e.qualifier))
	}
}

func (e *exporter) declarations(u *typecheck.Unit, turn int) {
	var inits []string
	for _, item := range u.Items {
		switch function, _ := item.Node.(*ast.FuncDecl); {
		case e.superseded[function]:
		case isVar(item):
			for _, v := range item.Declares {
				e.declareVariable(v)
			}
		case !e.written[item.Chunk]: // a generic type is checked again for each new method
			e.written[item.Chunk] = true
			e.top.WriteString(e.text(u, item.Node, nil) + "\n\n")
			if len(item.Declares) == 1 && item.Declares[0].Name() == "init" && typecheck.Receiver(item.Declares[0]) == nil {
				inits = append(inits, e.of(item.Declares[0])+"()\n")
			}
		}
	}
	// Initialisers run in main, at their turn among the statements.
	for _, initialiser := range u.Info.InitOrder {
		var left []string
		for _, v := range initialiser.Lhs {
			left = append(left, e.of(v))
		}
		value := e.text(u, initialiser.Rhs, e.lasting(u, initialiser.Rhs, turn, initialiser.Lhs[0]))
		if left[0] == "_" && len(left) == 1 {
			fmt.Fprintf(&e.main, "var _ %s = %s\n", types.TypeString(initialiser.Lhs[0].Type(), e.qualifier), value)
		} else {
			fmt.Fprintf(&e.main, "%s = %s\n", strings.Join(left, ", "), value)
		}
	}
	e.main.WriteString(strings.Join(inits, ""))
}

func (e *exporter) statements(u *typecheck.Unit, turn int) {
	if defers(u) {
		e.main.WriteString("func() {\n")
		defer e.main.WriteString("}()\n")
	}
	for _, item := range u.Items {
		define, variables := assigned(u, item)
		edits := e.lasting(u, item.Node, turn, variables...)
		if define != nil && e.global[variables[0]] {
			edits[define.TokPos] = "="
		}
		text := e.text(u, item.Node, edits)
		switch {
		case item.Result != nil && (e.read[item.Result] || e.global[item.Result]):
			e.result(u, item, text)
		case item.Shown:
			fmt.Fprintf(&e.main, "%s.Println(%s)\n", e.importName("fmt", "fmt"), text)
		default:
			e.main.WriteString(text + "\n")
		}
		for _, v := range item.Declares {
			if e.global[v] {
				e.declareVariable(v)
			} else if !e.read[v] {
				fmt.Fprintf(&e.main, "_ = %s\n", e.of(v))
			}
		}
	}
}

// result prints an expression and keeps its first value.
func (e *exporter) result(u *typecheck.Unit, item *typecheck.Item, expr string) {
	e.declareVariable(item.Result)
	values := []string{e.of(item.Result)}
	if tuple, ok := u.Info.TypeOf(item.Node.(*ast.ExprStmt).X).(*types.Tuple); ok {
		for i := 1; i < tuple.Len(); i++ {
			values = append(values, e.unused(typecheck.ResultName))
			fmt.Fprintf(&e.main, "var %s %s\n", values[i], types.TypeString(tuple.At(i).Type(), e.qualifier))
		}
	}
	fmt.Fprintf(&e.main, "%s = %s\n%s.Println(%[1]s)\n", strings.Join(values, ", "), expr, e.importName("fmt", "fmt"))
}
