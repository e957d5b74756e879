package master

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/source"
)

// completeStubs makes the functions compile again once their solutions have been cut. It adds a return of
// zero values where one is missing, and "_ = x" for each variable that only the solution used.
func completeStubs(code string) string {
	var insertions []source.Edit
	for _, chunk := range source.Split(readCode(code).Source) {
		file, start, err := chunk.Parse(token.NewFileSet())
		if err != nil || !strings.Contains(chunk.Text(), codePlaceholder) {
			continue
		}
		offset := func(p token.Pos) int { return min(max(chunk.Start+int(p-start), chunk.Start), chunk.End) }
		text := func(n ast.Node) string { return code[offset(n.Pos()):offset(n.End())] }
		for node := range ast.Preorder(file) {
			var kind *ast.FuncType
			var body *ast.BlockStmt
			switch f := node.(type) {
			case *ast.FuncDecl:
				kind, body = f.Type, f.Body
			case *ast.FuncLit:
				kind, body = f.Type, f.Body
			case *ast.BlockStmt:
				for i, statement := range f.List {
					for _, name := range variablesOf(statement) {
						rest := code[offset(statement.End()):offset(f.Rbrace)]
						if strings.Contains(rest, codePlaceholder) && !slices.Contains(lexer.Words(rest), name) {
							insertions = append(insertions, source.Insert(source.LineEnd(code, offset(f.List[i].End())), "\n"+margin(code, offset(statement.Pos()))+"_ = "+name))
						}
					}
				}
			}
			if body != nil && kind.Results != nil && strings.Contains(text(body), codePlaceholder) && !returns(body) {
				end := offset(body.Rbrace)
				insertions = append(insertions, source.Insert(end, "\treturn "+zeroValues(kind.Results, text)+"\n"+margin(code, end)))
			}
		}
	}
	return source.Apply(code, insertions)
}

// margin is the indentation of the line that holds an offset.
func margin(text string, at int) string {
	return indentation(text[strings.LastIndexByte(text[:at], '\n')+1 : at])
}

func variablesOf(statement ast.Stmt) (names []string) {
	var left []*ast.Ident
	switch s := statement.(type) {
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			if id, ok := target.(*ast.Ident); ok && s.Tok == token.DEFINE {
				left = append(left, id)
			}
		}
	case *ast.DeclStmt:
		if group := s.Decl.(*ast.GenDecl); group.Tok == token.VAR {
			for _, spec := range group.Specs {
				left = append(left, spec.(*ast.ValueSpec).Names...)
			}
		}
	}
	for _, id := range left {
		if id.Name != "_" {
			names = append(names, id.Name)
		}
	}
	return names
}

func returns(body *ast.BlockStmt) (ok bool) {
	if len(body.List) > 0 {
		_, ok = body.List[len(body.List)-1].(*ast.ReturnStmt)
	}
	return ok
}

// zeroValues returns the zero value of each result, as Go source.
func zeroValues(results *ast.FieldList, text func(ast.Node) string) string {
	number := regexp.MustCompile(`^(u?int|float|complex)\d*$|^(byte|rune)$`)
	nilable := regexp.MustCompile(`^(\[\]|\*|map\[|func\(|chan |<-|iter\.Seq)|^(error|any|queens\.Board)$`)
	var values []string
	for _, field := range results.List {
		kind := text(field.Type)
		value := "*new(" + kind + ")"
		switch {
		case kind == "string":
			value = `""`
		case kind == "bool":
			value = "false"
		case number.MatchString(kind):
			value = "0"
		case nilable.MatchString(kind):
			value = "nil"
		}
		values = append(values, slices.Repeat([]string{value}, max(1, len(field.Names)))...)
	}
	return strings.Join(values, ", ")
}
