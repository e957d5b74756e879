package grade

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A decl is one top-level declaration, which can be compiled apart from its neighbours.
type decl struct {
	cell, line int // both from 1; cell is 0 in a .go file
	source     string
	names      []string // what it declares; a method is "Type.Method"
	syntax     ast.Decl // nil if it does not parse
	syntaxErr  string

	free    map[string][]string // names declared elsewhere, each with what is selected from it
	members map[string]bool     // names that follow a dot, or are an interface's methods
}

// An imported is one import, with the cell that it stands in.
type imported struct {
	cell       int
	name, path string
}

// place names a line as the student sees it.
func place(cell, line int) string {
	if cell == 0 {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("cell %d, line %d", cell, line)
}

func (d *decl) holds(cell, line int) bool {
	return cell == d.cell && d.line <= line && line <= d.line+strings.Count(d.source, "\n")
}

// pattern compiles on first use, so that the prompt's start-up does not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const header = "package main;"

func parse(code string) (*token.FileSet, *ast.File, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", header+code, 0)
	return files, file, err
}

var (
	startOfDecl = pattern(`(?m)^(func|var|const|type|import)\b`)
	nameOfDecl  = pattern(`^\s*(?:func|var|const|type)\s+([\pL\pN_]+)`)
)

// addCode adds the declarations in a cell or file. If it does not parse, it is
// cut at the lines that seem to begin one, and those that do parse are kept.
func (s *submission) addCode(cell int, code string) {
	if s.addWhole(cell, 1, code) == nil {
		return
	}
	cuts := []int{0}
	for _, at := range startOfDecl().FindAllStringIndex(code, -1) {
		cuts = append(cuts, at[0])
	}
	cuts = append(cuts, len(code))
	const mostJoined = 8 // a var at the margin may be inside a function
	for i, line := 0, 1; i+1 < len(cuts); {
		piece, next := code[cuts[i]:cuts[i+1]], i+1
		err := s.addWhole(cell, line, piece)
		for j := i + 2; err != nil && j < min(len(cuts), i+mostJoined); j++ {
			if s.addWhole(cell, line, code[cuts[i]:cuts[j]]) == nil {
				err, next = nil, j
			}
		}
		var list scanner.ErrorList
		if errors.As(err, &list) {
			d := &decl{cell: cell, line: line, source: piece, syntaxErr: place(cell, line+list[0].Pos.Line-1) + ": " + list[0].Msg}
			if name := nameOfDecl().FindStringSubmatch(piece); name != nil {
				d.names = name[1:]
			}
			s.decls = append(s.decls, d)
		}
		line += strings.Count(code[cuts[i]:cuts[next]], "\n")
		i = next
	}
}

// addWhole adds the declarations of code that parses, and otherwise nothing.
func (s *submission) addWhole(cell, firstLine int, code string) error {
	files, file, err := parse(code)
	if err != nil {
		return err
	}
	add := func(keyword string, node ast.Node) {
		from, to := files.PositionFor(node.Pos(), false), files.PositionFor(node.End(), false)
		d := &decl{cell: cell, line: firstLine + from.Line - 1, source: keyword + code[from.Offset-len(header):to.Offset-len(header)]}
		d.analyse()
		s.decls = append(s.decls, d)
	}
	for _, node := range file.Decls {
		group, ok := node.(*ast.GenDecl)
		if !ok || group.Tok == token.CONST && tiedTogether(group) {
			add("", node)
			continue
		}
		for _, spec := range group.Specs {
			if imp, ok := spec.(*ast.ImportSpec); ok {
				s.imports = append(s.imports, newImported(cell, imp))
			} else {
				add(group.Tok.String()+" ", spec)
			}
		}
	}
	return nil
}

// tiedTogether reports whether constants depend on their place in their group.
func tiedTogether(group *ast.GenDecl) bool {
	for node := range ast.Preorder(group) {
		if id, ok := node.(*ast.Ident); ok && id.Name == "iota" {
			return true
		}
		if spec, ok := node.(*ast.ValueSpec); ok && spec.Values == nil {
			return true
		}
	}
	return false
}

var majorVersion = pattern(`/v\d+$`)

func newImported(cell int, spec *ast.ImportSpec) imported {
	importPath, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	if spec.Name != nil {
		return imported{cell, spec.Name.Name, importPath}
	}
	return imported{cell, packageName(importPath), importPath}
}

func packageName(importPath string) string {
	return path.Base(majorVersion().ReplaceAllString(importPath, ""))
}

// analyse parses the declaration alone, so that whatever the parser cannot
// resolve must be declared elsewhere. Unlike go/types, that needs no imports.
func (d *decl) analyse() {
	_, file, err := parse(d.source)
	if err != nil {
		d.syntaxErr = place(d.cell, d.line) + ": " + err.Error()
		return
	}
	d.syntax, d.free, d.members = file.Decls[0], map[string][]string{}, map[string]bool{}
	d.names = declaredBy(d.syntax)
	unresolved := map[*ast.Ident]bool{}
	for _, id := range file.Unresolved { //nolint:staticcheck // keys of literals, its weak point, are handled below
		unresolved[id], d.free[id.Name] = true, nil
	}
	ast.Inspect(d.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			// A field's name is taken for a constant too, which at worst compiles more.
			if key, ok := node.Key.(*ast.Ident); ok && key.Obj == nil && d.free[key.Name] == nil {
				d.free[key.Name] = nil
			}
		case *ast.SelectorExpr:
			d.members[node.Sel.Name] = true
			if x, ok := node.X.(*ast.Ident); ok && unresolved[x] {
				d.free[x.Name] = append(d.free[x.Name], node.Sel.Name)
			}
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				for _, name := range method.Names {
					d.members[name.Name] = true
				}
			}
		}
		return true
	})
}

func declaredBy(node ast.Decl) (names []string) {
	if f, ok := node.(*ast.FuncDecl); ok {
		if f.Recv == nil || len(f.Recv.List) == 0 {
			return []string{f.Name.Name}
		}
		for receiver := range ast.Preorder(f.Recv.List[0].Type) {
			if id, ok := receiver.(*ast.Ident); ok {
				return []string{id.Name + "." + f.Name.Name}
			}
		}
		return nil
	}
	for _, spec := range node.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if name.Name != "_" {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// isStub reports whether the declaration is still as the worksheet gave it.
func (d *decl) isStub() bool {
	if d.syntax == nil || !strings.Contains(d.source, "// Your code here.") && !strings.Contains(d.source, "// After local assignment:") {
		return false
	}
	for node := range ast.Preorder(d.syntax) {
		switch node := node.(type) {
		case *ast.BlockStmt:
			if len(node.List) != 1 {
				return false
			}
		case *ast.CallExpr, *ast.BinaryExpr:
			return false
		case *ast.BasicLit:
			if node.Value != `""` && node.Value != "0" {
				return false
			}
		}
	}
	return true
}
