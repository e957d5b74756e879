package scope

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A chunk is one outermost declaration or statement of the source.
type chunk struct {
	at     place
	text   string
	tokens []token.Token // those outside brackets, with each opening bracket
	second string        // the text of its second token
	unused bool          // it is a call that has only a value, such as len(s) or a conversion
}

func split(source string) (chunks []chunk) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, []byte(source), nil, 0)
	var c chunk
	start, depth, header := 0, 0, false
	for {
		pos, tok, text := s.Scan()
		// The semicolons in the header of a for, if or switch do not end it.
		if tok == token.EOF || tok == token.SEMICOLON && depth <= 0 && (!header || text == "\n") {
			if c.tokens != nil {
				c.text = source[start:file.Offset(pos)]
				chunks = append(chunks, c)
			}
			if c, depth, header = (chunk{}), 0, false; tok == token.EOF {
				return chunks
			}
			continue
		}
		if c.tokens == nil {
			at := file.PositionFor(pos, false)
			start, c.at = at.Offset, place{at.Line, at.Column}
		}
		if depth == 0 {
			if c.tokens = append(c.tokens, tok); len(c.tokens) == 2 {
				c.second = text
			}
			header = header || tok == token.FOR || tok == token.IF || tok == token.SWITCH
		}
		switch tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
	}
}

// declaresFunc tells a function or method from a statement that starts with a literal.
func (c chunk) declaresFunc() bool {
	if c.tokens[0] != token.FUNC || len(c.tokens) < 2 {
		return false
	}
	_, notExpression := parser.ParseExpr(c.text)
	return c.tokens[1] == token.IDENT ||
		notExpression != nil && len(c.tokens) > 3 && c.tokens[2] == token.IDENT && c.tokens[3] == token.LPAREN
}

// ours marks what follows as no part of the user's source.
const ours = "\n/*line wrapper.go:1:1*/"

// placed keeps a chunk's line numbers, for go/types and the compiler alike.
func (c chunk) placed() string {
	return fmt.Sprintf("/*line %s:%d:%d*/%s%s", fileName, c.at.line, c.at.column, c.text, ours)
}

// assemble makes a file of loose chunks. Functions, types and constants go to
// package level, and so do the variables declared with var before any statement.
func assemble(chunks []chunk, imports []string) string {
	var head, declarations, body strings.Builder
	for _, path := range imports {
		fmt.Fprintf(&head, "import %q\n", path)
	}
	wrapper, blocks := "main", 0
	declared := map[string]bool{} // in the innermost of those blocks
	for _, c := range chunks {
		switch first := c.tokens[0]; {
		case first == token.IMPORT:
			head.WriteString(c.placed())
		case c.declaresFunc():
			if c.second == "main" {
				wrapper = "init"
			}
			fallthrough
		case first == token.TYPE, first == token.CONST, first == token.VAR && body.Len() == 0:
			declarations.WriteString(c.placed())
		default:
			names, bare := inspect(c)
			// A prompt lets a name be declared again. In Go that takes a new block.
			again := func(name string) bool { return declared[name] }
			if names != nil && (!slices.ContainsFunc(names, func(name string) bool { return !again(name) }) || first == token.VAR && slices.ContainsFunc(names, again)) {
				body.WriteString("{")
				blocks++
				clear(declared)
			}
			if bare || c.unused {
				body.WriteString("_ = ")
			}
			body.WriteString(c.placed())
			for _, name := range names {
				declared[name] = true
				fmt.Fprintf(&body, "_ = %s;", name)
			}
		}
	}
	code := ours + "package main\n" + head.String() + declarations.String()
	if wrapper == "main" || body.Len() > 0 {
		code += "func " + wrapper + "() {" + body.String() + strings.Repeat("}", blocks+1)
	}
	return code + "\n"
}

// inspect returns the variables that a statement declares, and whether it is an
// expression that only a prompt would accept alone.
func inspect(c chunk) (names []string, bare bool) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() {"+c.text+"\n}", parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	declare := func(e ast.Expr) {
		if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
			names = append(names, id.Name)
		}
	}
	for _, stmt := range file.Decls[0].(*ast.FuncDecl).Body.List {
		switch s := stmt.(type) {
		case *ast.AssignStmt:
			for _, e := range s.Lhs {
				if s.Tok == token.DEFINE {
					declare(e)
				}
			}
		case *ast.DeclStmt:
			for _, spec := range s.Decl.(*ast.GenDecl).Specs {
				if values, ok := spec.(*ast.ValueSpec); ok {
					for _, id := range values.Names {
						declare(id)
					}
				}
			}
		case *ast.ExprStmt:
			_, isCall := ast.Unparen(s.X).(*ast.CallExpr)
			bare = !isCall
		}
	}
	return names, bare
}
