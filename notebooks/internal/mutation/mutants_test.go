package mutation

import (
	"fmt"
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

// An edit replaces the text of a cell from one offset to another.
type edit struct {
	from, to int
	text     string
}

var otherOperators = map[token.Token][]string{
	token.ADD: {"-"}, token.SUB: {"+"}, token.MUL: {"+"}, token.QUO: {"*"}, token.REM: {"/"},
	token.LSS: {"<=", ">"}, token.LEQ: {"<", ">="}, token.GTR: {">=", "<"}, token.GEQ: {">", "<="},
	token.EQL: {"!=", "<=", ">="}, token.NEQ: {"=="}, token.LAND: {"||"}, token.LOR: {"&&"},
	token.INC: {"--"}, token.DEC: {"++"}, token.ADD_ASSIGN: {"-=", "="}, token.ASSIGN: {":="},
}

var otherNames = map[string]string{"true": "false", "false": "true", "max": "min", "min": "max", "Max": "Min", "Min": "Max"}

// edits returns every small change to a file. Some of them do not compile.
func edits(file *ast.File, source string) (all []edit) {
	offset := func(p token.Pos) int { return int(p - file.FileStart) }
	text := func(n ast.Node) string { return source[offset(n.Pos()):offset(n.End())] }
	replace := func(n ast.Node, texts ...string) {
		for _, t := range texts {
			all = append(all, edit{offset(n.Pos()), offset(n.End()), t})
		}
	}
	operator := func(at token.Pos, op token.Token) {
		for _, other := range otherOperators[op] {
			all = append(all, edit{offset(at), offset(at) + len(op.String()), other})
		}
	}
	offByOne := func(n ast.Node) { replace(n, "("+text(n)+"+1)", "("+text(n)+"-1)") }
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			operator(n.OpPos, n.Op)
			replace(n, text(n.X), text(n.Y))
		case *ast.UnaryExpr:
			replace(n, text(n.X))
		case *ast.IncDecStmt:
			operator(n.TokPos, n.Tok)
		case *ast.AssignStmt:
			operator(n.TokPos, n.Tok)
		case *ast.BasicLit:
			replace(n, otherConstants(n)...)
		case *ast.Ident:
			if other, ok := otherNames[n.Name]; ok {
				replace(n, other)
			}
		case *ast.IndexExpr:
			replace(n, "("+text(n.Index)+")", "("+text(n.Index)+"+1)") // an index, or a place from 1, for the value
			replace(n.Index, "0")
		case *ast.CallExpr:
			switch text(n.Fun) {
			case "len":
				offByOne(n)
			case "slices.Clone":
				replace(n, text(n.Args[0]))
			}
		case *ast.RangeStmt:
			offByOne(n.X)
			replace(n.X, text(n.X)+"[1:]", text(n.X)+"[:len("+text(n.X)+")-1]")
		case *ast.IfStmt:
			replace(n.Cond, "!("+text(n.Cond)+")", "true || "+text(n.Cond), "false && ("+text(n.Cond)+")")
		case *ast.BlockStmt:
			for _, statement := range n.List {
				// The statement stays, unreached, so that what only it uses is still used.
				replace(statement, "if false { "+text(statement)+" }")
			}
		}
		return true
	})
	return all
}

func otherConstants(literal *ast.BasicLit) []string {
	switch literal.Kind {
	case token.INT:
		n, _ := strconv.Atoi(literal.Value)
		return []string{fmt.Sprint(n + 1), fmt.Sprintf("(%d)", n-1)}
	case token.FLOAT:
		return []string{"0.0", "1.0", literal.Value + "/2"}
	case token.STRING:
		return []string{`""`, `"1"`}
	}
	return nil
}

// describe shows an edit as the number of its line in the cell, and the line that it makes.
func (e edit) describe(source string) string {
	start := strings.LastIndexByte(source[:e.from], '\n') + 1
	line, _, _ := strings.Cut(source[start:e.from]+e.text+source[e.to:], "\n")
	line, _, _ = strings.Cut(line, "//")
	return fmt.Sprint(strings.Count(source[:start], "\n"), ": ", strings.TrimSpace(line))
}

// isInSolution reports whether an edit is to a part of the cell that a student writes.
func (e edit) isInSolution(source string) bool {
	before := source[:e.from]
	return strings.LastIndex(before, "// BEGIN SOLUTION") > strings.LastIndex(before, "// END SOLUTION")
}
