package mark

import (
	"fmt"
	"go/ast"
	"strings"

	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A Part is a declaration that the student completes.
type Part struct {
	Name string `json:"name"` // a method's is Type.Method
	Stub string `json:"stub"`
}

// definition finds the part in its stub, which may be a whole group.
func (p Part) definition() (notebook.Definition, bool) {
	for _, def := range notebook.Read(&source.Source{Text: p.Stub}).Definitions() {
		if def.Declares(p.Name) {
			return def, true
		}
	}
	return notebook.Definition{}, false
}

// function returns the stub's syntax, and a way to get the text of its nodes. It returns nil if the part is not a function.
func (p Part) function() (*ast.FuncDecl, func(ast.Node) string) {
	def, found := p.definition()
	if !found {
		return nil, nil
	}
	syntax, textOf := def.Syntax()
	function, _ := syntax.(*ast.FuncDecl)
	return function, textOf
}

// Signature is a function's declaration without its body. It is empty for any other part.
func (p Part) Signature() string {
	function, textOf := p.function()
	if function == nil || function.Body == nil {
		return ""
	}
	return strings.TrimSpace(strings.TrimSuffix(p.Stub, textOf(function.Body)))
}

// outline shows a student how the part must be declared.
func (p Part) outline() string {
	if signature := p.Signature(); signature != "" {
		return signature
	}
	if line := FirstLine(p.Stub); line != p.Stub {
		return line + "...}"
	}
	return p.Stub
}

const boardType = "queens.Board"

// A parameter is one of a function's, or one of its results.
type parameter struct{ name, kind string }

func parameters(fields *ast.FieldList, stem string, textOf func(ast.Node) string) (list []parameter) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		for range max(1, len(field.Names)) {
			list = append(list, parameter{fmt.Sprint(notebook.PrivatePrefix, stem, len(list)), textOf(field.Type)})
		}
	}
	return list
}

// passed returns the parameter as an argument, with a board converted to the given type.
func (p parameter) passed(boardAs string) string {
	switch {
	case p.kind == boardType:
		return boardAs + "(" + p.name + ")"
	case strings.HasPrefix(p.kind, "..."):
		return p.name + "..."
	}
	return p.name
}

func joined(list []parameter, spell func(parameter) string) string {
	var texts []string
	for _, p := range list {
		texts = append(texts, spell(p))
	}
	return strings.Join(texts, ", ")
}

// adapter returns a statement that shadows the student's function with one of the master's type, so that a
// student's board may be any slice of ints. For func Mutate(g queens.Board) queens.Board it is, in effect,
//
//	Mutate := func(in queens.Board) queens.Board { return queens.Board(Mutate([]int(in))) }
//
// It is empty for a part whose signature has no board.
func (p Part) adapter() string {
	function, textOf := p.function()
	if function == nil || function.Recv != nil || function.Type.TypeParams != nil || !strings.Contains(p.Signature(), boardType) {
		return ""
	}
	ins := parameters(function.Type.Params, "in", textOf)
	outs := parameters(function.Type.Results, "out", textOf)
	body := fmt.Sprintf("%s(%s)", p.Name, joined(ins, func(in parameter) string { return in.passed("[]int") }))
	if outs != nil {
		names := joined(outs, func(out parameter) string { return out.name })
		converted := joined(outs, func(out parameter) string { return out.passed(boardType) })
		body = fmt.Sprintf("%s := %s; return %s", names, body, converted)
	}
	declared := joined(ins, func(in parameter) string { return in.name + " " + in.kind })
	results := joined(outs, func(out parameter) string { return out.kind })
	return fmt.Sprintf("%s := func(%s) (%s) { %s }; _ = %[1]s\n", p.Name, declared, results, body)
}
