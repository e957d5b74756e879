package mark

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
)

// shapeOf returns the tokens of some declarations in a form that no consistent renaming changes,
// and no change of comments, layout or the order of declarations.
//
// A local name is replaced by the number of the variable that it refers to, counted within its own
// top-level declaration. So the i of one loop and the i of the next are two variables, and renaming
// only one of them makes no difference. Top-level names, fields and methods are all replaced by "?",
// as is the name of a package, which may be an alias. Predeclared names and the members of packages stay.
// Last, the declarations are sorted.
func shapeOf(code string) []string {
	const header = "package p;"
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", header+code, 0) // with a syntax error, it gives what it could read
	var shapes [][]string
	for _, decl := range file.Decls {
		start, end := files.File(file.FileStart).Offset(decl.Pos()), files.File(file.FileStart).Offset(decl.End())
		if start < end {
			shapes = append(shapes, tokensOf((header + code)[start:end], decl.Pos(), placeholders(decl)))
		}
	}
	slices.SortFunc(shapes, slices.Compare)
	return slices.Concat(shapes...)
}

// placeholders says what stands for each name in a declaration. A name that it leaves out becomes "?".
// The parser's own resolution of names is enough here, and unlike go/types it needs no imports.
func placeholders(decl ast.Decl) map[token.Pos]string {
	byPosition := map[token.Pos]string{}
	numbers := map[any]int{}
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			byPosition[n.Sel.Pos()] = "?"
			if x, isName := n.X.(*ast.Ident); isName && x.Obj == nil { // a package
				byPosition[n.Sel.Pos()] = n.Sel.Name
			}
		case *ast.KeyValueExpr:
			if key, isName := n.Key.(*ast.Ident); isName { // it may be a field
				byPosition[key.Pos()] = "?"
			}
		case *ast.FuncDecl:
			byPosition[n.Name.Pos()] = "?"
		case *ast.Ident:
			switch {
			case byPosition[n.Pos()] != "":
			case n.Obj == nil && types.Universe.Lookup(n.Name) != nil:
				byPosition[n.Pos()] = n.Name
			case n.Obj != nil && decl.Pos() <= n.Obj.Pos() && n.Obj.Pos() < decl.End():
				numbers[n.Obj] = cmp.Or(numbers[n.Obj], len(numbers)+1)
				byPosition[n.Pos()] = fmt.Sprint("#", numbers[n.Obj])
			}
		}
		return true
	})
	return byPosition
}

// tokensOf scans code that starts at a position. It leaves out commas and semicolons, which come and go with the layout.
func tokensOf(code string, start token.Pos, placeholders map[token.Pos]string) (tokens []string) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(code), nil, 0)
	for {
		switch at, kind, literal := s.Scan(); kind {
		case token.EOF:
			return tokens
		case token.COMMA, token.SEMICOLON:
		case token.IDENT:
			tokens = append(tokens, cmp.Or(placeholders[start+token.Pos(file.Offset(at))], "?"))
		default:
			tokens = append(tokens, cmp.Or(literal, kind.String()))
		}
	}
}
