package typecheck

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"queenslab/internal/text"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/source"
)

// explain turns the type checker's errors into ours, in the order of the text.
func (c *Checker) explain(u *Unit, errs []types.Error) error {
	reword := strings.NewReplacer(
		" in argument to "+c.Show.Name(), "", "in call to "+c.Show.Name()+", ", "",
		`"`+host.OwnPrefix, `"`,
		// The compiler finds these two before it checks types, and in other words.
		"break not in for, switch, or select statement", "break is not in a loop, switch, or select",
		"continue not in for statement", "continue is not in a loop",
	)
	var list []*source.Error
	// go/types can report one mistake twice, as it does a negative index.
	errs = slices.CompactFunc(slices.Clone(errs), func(a, b types.Error) bool { return a.Pos == b.Pos && a.Msg == b.Msg })
	for _, err := range errs {
		if strings.HasPrefix(err.Msg, "\t") && len(list) > 0 { // more about the one before
			if at := c.Position(err.Pos); at.Source != nil {
				list[len(list)-1].Message += fmt.Sprintf("\n\t%s: %s", at.Line(), err.Msg[1:])
			}
			continue
		}
		problem := c.Errorf(err.Pos, "%s", reword.Replace(err.Msg))
		problem.Missing = strings.Contains(err.Msg, "undefined") || strings.Contains(err.Msg, "missing method")
		if problem.Missing {
			problem.Hint = c.undefinedHint(u, err)
		} else if strings.Contains(err.Msg, "value of type func(") && strings.Contains(err.Msg, "[]int") && strings.Contains(err.Msg, "queens.Board") {
			problem.Hint = "write queens.Board in place of []int in the function's signature"
		} else {
			problem.Hint = namesakeHint(err.Msg)
		}
		problem.AddAdvice()
		problem.CheckVersion()
		if u.isPromotedKey(err.Pos) {
			problem.BlameVersion("naming an embedded struct's field in a literal")
			problem.Hint = "write the embedded struct out, as in Outer{Inner: Inner{Field: 1}}"
		}
		list = append(list, problem)
	}
	var sources []*source.Source
	for _, item := range u.Items {
		if u.Whole {
			sources = append(sources, item.Source)
		}
	}
	slices.SortStableFunc(list, func(a, b *source.Error) int {
		return cmp.Or(cmp.Compare(slices.Index(sources, a.Source), slices.Index(sources, b.Source)), cmp.Compare(a.Offset, b.Offset))
	})
	return source.JoinErrors(list)
}

// isPromotedKey reports whether the key of a struct literal at pos names a field of an embedded struct.
func (u *Unit) isPromotedKey(pos token.Pos) (found bool) {
	for _, file := range u.Files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			pair, isPair := n.(*ast.KeyValueExpr)
			if !isPair || pair.Pos() != pos {
				return true
			}
			key, isName := pair.Key.(*ast.Ident)
			literal, _ := stack[len(stack)-1].(ast.Expr)
			if t := u.Info.TypeOf(literal); isName && t != nil {
				field, path, _ := types.LookupFieldOrMethod(t, true, types.NewPackage("main", "main"), key.Name)
				_, isField := field.(*types.Var)
				found = isField && len(path) > 1
			}
			return true
		})
	}
	return found
}

var mismatch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`type (\S+)\) as (\S+) value|mismatched types (\S+) and (\S+)\)`)
})

// namesakeHint explains a message in which two different types are spelled the same.
func namesakeHint(message string) string {
	m := mismatch().FindStringSubmatch(message)
	switch {
	case m == nil || m[1] != m[2] || m[3] != m[4]:
		return ""
	case strings.Contains(m[1]+m[3], "rand."):
		return `two packages are called rand; import "math/rand/v2" or "math/rand", and enter both parts again`
	}
	return "two types have that name; was one of them declared again?"
}

func (c *Checker) undefinedHint(u *Unit, err types.Error) (hint string) {
	for _, root := range u.nodes() {
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			name, ok := n.(*ast.Ident)
			if !ok || name.Pos() != err.Pos || strings.Contains(err.Msg, "but does have") || strings.Contains(err.Msg, "but have") {
				return true
			}
			var parent ast.Node
			if len(stack) > 0 {
				parent = stack[len(stack)-1]
			}
			selector, _ := parent.(*ast.SelectorExpr)
			call, _ := parent.(*ast.CallExpr)
			_, inDeclaration := root.(*ast.FuncDecl)
			var candidates []string
			if selector != nil && selector.Sel == name {
				base, _ := selector.X.(*ast.Ident)
				candidates = Members(u.Info.Uses[base], u.Info.TypeOf(selector.X))
			} else {
				candidates = c.visible(u, name.Pos())
			}
			entries := catalog.ByName(name.Name)
			if _, alone := parent.(*ast.ExprStmt); alone && len(entries) > 0 {
				hint = ":doc " + name.Name + " lists what is in the package"
			} else if path := guessed(selector, name); path != "" && u.Whole && len(entries) > 0 {
				hint = fmt.Sprintf("import %q first", path)
			} else if path != "" {
				hint = catalog.Refusal(path).Error()
			} else if near := Nearest(name.Name, candidates); near != "" {
				hint = "did you mean " + near + "?"
			} else if call != nil && call.Fun == name && inDeclaration && !u.Whole {
				hint = "declare it first; you can redefine it later"
			}
			return true
		})
	}
	return hint
}

// guessed returns the path of the package that name may be, if an exported name is selected from it.
func guessed(selector *ast.SelectorExpr, name *ast.Ident) string {
	if selector != nil && selector.X == name && selector.Sel.IsExported() {
		if paths := source.Guess(name.Name, selector.Sel.Name); paths != nil {
			return paths[0]
		}
	}
	return ""
}

// Visible returns the names that mean something at the top level.
func (c *Checker) Visible() []string {
	names := slices.AppendSeq(types.Universe.Names(), maps.Keys(c.names))
	for _, entry := range catalog.Packages {
		names = append(names, entry.Name())
	}
	return names
}

func (c *Checker) visible(u *Unit, pos token.Pos) []string {
	names := append(c.Package.Scope().Names(), c.Visible()...)
	for _, scope := range u.Info.Scopes {
		if scope.Contains(pos) {
			names = append(names, scope.Names()...)
		}
	}
	return names
}

// Members returns what can follow a dot after obj, if it names a package, or else after a value of type t.
func Members(obj types.Object, t types.Type) (names []string) {
	if pkg, ok := obj.(*types.PkgName); ok {
		return slices.DeleteFunc(pkg.Imported().Scope().Names(), func(name string) bool { return !token.IsExported(name) })
	}
	if t == nil {
		return nil
	}
	add := func(obj types.Object) {
		if obj.Exported() || obj.Pkg().Path() == "main" {
			names = append(names, obj.Name())
		}
	}
	seen := map[*types.Struct]bool{}
	var addFields func(t types.Type)
	addFields = func(t types.Type) {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if s, ok := t.Underlying().(*types.Struct); ok && !seen[s] {
			seen[s] = true
			for field := range s.Fields() {
				add(field)
				if field.Embedded() {
					addFields(field.Type())
				}
			}
		}
	}
	addFields(t)
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			add(method.Obj())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Nearest returns the candidate that word is most likely a slip for, or "" if none is close.
func Nearest(word string, candidates []string) (nearest string) {
	best := len(word)/3 + 1
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		if d := text.Distance(strings.ToLower(word), strings.ToLower(candidate)); candidate != word && token.IsIdentifier(candidate) &&
			(d < best || d == best && nearest != "" && len(candidate) > len(nearest)) { // letters are dropped more often than added
			best, nearest = d, candidate
		}
	}
	return nearest
}
