package scope

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// A chunk is one outermost declaration or statement of loose source.
type chunk struct {
	source.Chunk
	at        place
	node      ast.Node
	onlyValue bool // it is an expression that Go would not accept alone
}

// parse fails with the first chunk that has a syntax error.
func parse(pieces []source.Chunk) (chunks []chunk, err error) {
	for _, piece := range pieces {
		file, _, err := piece.Parse(token.NewFileSet())
		if err != nil {
			return nil, err
		}
		c := chunk{Chunk: piece}
		c.at.line, c.at.column = piece.At(0).Place()
		switch piece.Kind {
		case source.Statement:
			c.node = file.Decls[0].(*ast.FuncDecl).Body.List[0]
		case source.Declaration, source.Import:
			c.node = file.Decls[0]
		}
		if s, ok := c.node.(*ast.ExprStmt); ok {
			_, isCall := ast.Unparen(s.X).(*ast.CallExpr)
			c.onlyValue = !isCall
		}
		chunks = append(chunks, c)
	}
	return chunks, nil
}

// variables returns the names that c declares with var or :=, and which of the two it uses.
func (c chunk) variables() (names []string, withVar bool) {
	var declared []ast.Expr
	switch node := c.node.(type) {
	case *ast.AssignStmt:
		if node.Tok == token.DEFINE {
			declared = node.Lhs
		}
	case *ast.GenDecl:
		withVar = node.Tok == token.VAR
		if withVar {
			for _, spec := range node.Specs {
				for _, id := range spec.(*ast.ValueSpec).Names {
					declared = append(declared, id)
				}
			}
		}
	}
	for _, e := range declared {
		if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
			names = append(names, id.Name)
		}
	}
	return names, withVar
}

// assemble makes a file of loose chunks. Functions, types and constants go to
// package level, and so do the variables declared with var before any statement.
func (p *program) assemble(chunks []chunk, imports []string) {
	var file source.Builder
	file.AddLines("package main\n")
	for _, path := range imports {
		file.Add(fmt.Sprintf("import %q\n", path))
	}
	var declarations, statements []chunk
	wrapper := "main"
	for _, c := range chunks {
		if f, ok := c.node.(*ast.FuncDecl); ok && f.Name.Name == "main" && f.Recv == nil {
			wrapper = "init"
		}
		switch _, withVar := c.variables(); {
		case c.Kind == source.Import:
			c.copyTo(&file)
		case c.Kind != source.Statement && (!withVar || statements == nil):
			declarations = append(declarations, c)
		default:
			statements = append(statements, c)
		}
	}
	for _, c := range declarations {
		c.copyTo(&file)
	}
	if wrapper == "main" || statements != nil {
		file.Add("func " + wrapper + "() {")
		p.addStatements(&file, statements)
		file.Add("}")
	}
	file.Add("\n")
	p.code = file.Source(new(source.Source))
}

func (c chunk) copyTo(file *source.Builder) {
	file.Copy(c.Chunk)
	file.AddLines("")
}

// addStatements writes loose statements so that Go accepts them, though a value or a variable is not used.
func (p *program) addStatements(file *source.Builder, statements []chunk) {
	blocks, declared := 0, map[string]bool{} // in the innermost of those blocks
	for _, c := range statements {
		// The prompt lets a name be declared again. In Go that takes a new block.
		names, withVar := c.variables()
		old := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !declared[name] }))
		if p.atPrompt && old > 0 && (withVar || old == len(names)) {
			file.Add("{")
			blocks++
			clear(declared)
		}
		if c.onlyValue {
			file.Add("_ = ")
		}
		c.copyTo(file)
		for _, name := range names {
			declared[name] = true
			file.Add("_ = " + name + ";")
		}
	}
	file.Add(strings.Repeat("}", blocks))
}

// readLoose checks the chunks up to three times, since it takes types to tell what they lack.
func (p *program) readLoose(chunks []chunk) {
	p.loose = true
	p.assemble(chunks, nil)
	p.check()
	if p.file == nil {
		return
	}
	missing := p.missingImports()
	if missing != nil {
		p.assemble(chunks, missing)
		p.check()
	}
	if p.markValues(chunks) {
		p.assemble(chunks, missing)
		p.check()
	}
}

func (p *program) missingImports() (paths []string) {
	selected := map[string][]string{}
	for node := range ast.Preorder(p.file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok && p.info.Uses[id] == nil && p.pkg.Scope().Lookup(id.Name) == nil && selector.Sel.IsExported() {
				selected[id.Name] = append(selected[id.Name], selector.Sel.Name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(selected)) {
		if guesses := source.Guess(name, selected[name]...); guesses != nil {
			paths = append(paths, guesses[0])
		}
	}
	return paths
}

// markValues finds the calls that have only a value, such as len(s) or a conversion.
func (p *program) markValues(chunks []chunk) (found bool) {
	for node := range ast.Preorder(p.file) {
		if statement, ok := node.(*ast.ExprStmt); ok && p.hasOnlyAValue(statement.X) {
			if i, ok := slices.BinarySearchFunc(chunks, p.place(node.Pos()), func(c chunk, at place) int { return c.at.compare(at) }); ok {
				chunks[i].onlyValue, found = true, true
			}
		}
	}
	return found
}

func (p *program) hasOnlyAValue(x ast.Expr) bool {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return false
	}
	name, _ := call.Fun.(*ast.Ident)
	builtin, _ := p.info.Uses[name].(*types.Builtin)
	return p.info.Types[call.Fun].IsType() ||
		builtin != nil && slices.Contains(strings.Fields("append cap complex imag len make max min new real"), builtin.Name())
}
