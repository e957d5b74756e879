package assignment

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"queenslab/repl/cell"
)

const (
	codePlaceholder  = "// Your code here."
	essayPlaceholder = "*Double-click here, and replace this sentence with your answer.*"
	solution         = "SOLUTION"
	hiddenTests      = "HIDDEN TESTS"
)

var (
	// A marker is read generously, since one that is missed would leak what it fences.
	marker = pattern(`(?i)^\s*(?://+|#+|<!--|/\*)\s*(BEGIN|END)[\s_-]*(SOLUTION|HIDDEN[\s_-]*TEST)S?\W*$`)
	// One that shares its line with other text cannot be honoured.
	strayMarker = pattern(`(?://|#|<!--|/\*)\s*(?:BEGIN|END)[\s_-]*(?:SOLUTION|HIDDEN)`)
	stubLine    = pattern(`^(\s*)// STUB(?: (.*))?$`)
)

// cut removes a cell's markers, and the regions of the given kinds. A solution
// gives way to its STUB lines, or else to a placeholder.
func cut(c Cell, kinds ...string) (string, error) {
	var lines []string
	open, since, stubbed := "", 0, false
	for i, line := range strings.Split(c.Source, "\n") {
		m, stub := marker().FindStringSubmatch(line), stubLine().FindStringSubmatch(line)
		cutting, kind := slices.Contains(kinds, open), hiddenTests
		if m != nil && strings.EqualFold(m[2], solution) {
			kind = solution
		}
		switch {
		case m == nil && strayMarker().MatchString(line):
			return "", fmt.Errorf("line %d: a marker must have a line to itself", i+1)
		case stub != nil && open == solution:
			if stubbed = true; cutting {
				lines = append(lines, strings.TrimRight(stub[1]+stub[2], " \t"))
			}
		case m == nil && !cutting:
			lines = append(lines, line)
		case m == nil:
		case strings.EqualFold(m[1], "BEGIN") && open == "":
			open, since, stubbed = kind, i, false
		case strings.EqualFold(m[1], "BEGIN"):
			return "", fmt.Errorf("line %d: BEGIN %s has no END before the next BEGIN", since+1, open)
		case kind != open:
			return "", fmt.Errorf("line %d: END %s has no BEGIN", i+1, kind)
		default:
			if open = ""; cutting && kind == solution && !stubbed {
				placeholder := essayPlaceholder
				if c.Type == "code" {
					placeholder = line[:len(line)-len(strings.TrimLeft(line, " \t"))] + codePlaceholder
				}
				lines = append(lines, placeholder)
			}
		}
	}
	if open != "" {
		return "", fmt.Errorf("line %d: BEGIN %s has no END in its cell", since+1, open)
	}
	text := strings.TrimRight(strings.Join(lines, "\n"), "\n")
	if c.Type == "code" && len(kinds) > 0 && text != strings.TrimRight(c.Source, "\n") {
		text = mended(text)
	}
	return text, nil
}

// mended makes the functions with placeholders compile again: they return zero
// values, and use the variables that only the solution did.
func mended(code string) string {
	type insertion struct {
		at   int
		text string
	}
	var insertions []insertion
	for _, chunk := range cell.Split(read(code).Source) {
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
						if strings.Contains(rest, codePlaceholder) && !slices.Contains(cell.Words(rest), name) {
							insertions = append(insertions, insertion{lineEnd(code, offset(f.List[i].End())), "\n" + margin(code, offset(statement.Pos())) + "_ = " + name})
						}
					}
				}
			}
			if body != nil && kind.Results != nil && strings.Contains(text(body), codePlaceholder) && !returns(body) {
				end := offset(body.Rbrace)
				insertions = append(insertions, insertion{end, "\treturn " + zeros(kind.Results, text) + "\n" + margin(code, end)})
			}
		}
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return b.at - a.at })
	for _, i := range insertions {
		code = code[:i.at] + i.text + code[i.at:]
	}
	return code
}

func lineEnd(text string, at int) int { return at + strings.IndexByte(text[at:]+"\n", '\n') }

// margin is the indentation of the line that holds an offset.
func margin(text string, at int) string {
	line := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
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

// zeros spells the zero value of each result.
func zeros(results *ast.FieldList, text func(ast.Node) string) string {
	var values []string
	for _, field := range results.List {
		kind := text(field.Type)
		value := "*new(" + kind + ")"
		switch {
		case kind == "string":
			value = `""`
		case kind == "bool":
			value = "false"
		case number().MatchString(kind):
			value = "0"
		case nilable().MatchString(kind):
			value = "nil"
		}
		values = append(values, slices.Repeat([]string{value}, max(1, len(field.Names)))...)
	}
	return strings.Join(values, ", ")
}

var (
	number  = pattern(`^(u?int|float|complex)\d*$|^(byte|rune)$`)
	nilable = pattern(`^(\[\]|\*|map\[|func\(|chan |<-|iter\.Seq)|^(error|any|queens\.Board)$`)
)
