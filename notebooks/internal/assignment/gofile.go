package assignment

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/repl/cell"
)

var (
	transcriptHeader = pattern(`^// queenslab transcript, format (\d+)`)
	startOfInput     = pattern(`\n(func|var|const|type|import)\b|\n//>`)
)

// A goFile is a program, a script or a transcript that is being divided into units.
type goFile struct {
	name   string
	locals []*unit // of main, which count only if nothing else declares their names
	units  []*unit
	// setters are the units that assign to each variable as it was last declared.
	setters map[string][]*unit
	unset   map[string]string // the type of each variable that was declared with no value
}

// goUnits reads Go as the prompt would, one declaration at a time. What statements
// define at the top level, or at that of main, is taken to be declared.
func goUnits(name, text string) ([]*unit, error) {
	if m := transcriptHeader().FindStringSubmatch(text); m != nil && m[1] != "1" {
		return nil, errors.New("it is a transcript that was saved by a newer queenslab")
	}
	const mostErrors, mostUnits = 50, 5000
	f := &goFile{name: name, setters: map[string][]*unit{}, unset: map[string]string{}}
	for rest, failures := (&cell.Source{Text: text}), 0; rest != nil; failures++ {
		if rest = f.add(rest); failures > mostErrors {
			return nil, fmt.Errorf("it has more than %d syntax errors, so it may not be Go", mostErrors)
		}
	}
	if len(f.units)+len(f.locals) > mostUnits {
		return nil, fmt.Errorf("it has more than the limit of %d declarations", mostUnits)
	}
	return append(f.locals, f.units...), nil
}

// add takes in chunks until one that does not parse has swallowed others. It returns the text from there on.
func (f *goFile) add(source *cell.Source) (rest *cell.Source) {
	line, counted := source.LineShift, 0
	for _, chunk := range cell.Split(source) {
		line, counted = line+strings.Count(source.Text[counted:chunk.Start], "\n"), chunk.Start
		text := chunk.Text()
		node, textOf := parseChunk(cell.Chunk{Source: &cell.Source{Text: text}, End: len(text), Kind: chunk.Kind})
		function, _ := node.(*ast.FuncDecl)
		switch next := startOfInput().FindStringIndex(text); {
		case chunk.Kind == cell.PackageClause:
		case node == nil && next != nil:
			f.declare(line, text[:next[0]])
			return &cell.Source{Text: source.Text[chunk.Start+next[0]:], LineShift: line + strings.Count(text[:next[0]], "\n")}
		case function != nil && function.Body != nil && (chunk.Kind == cell.Statement || function.Recv == nil && function.Name.Name == "main"):
			at := 0
			for _, statement := range function.Body.List {
				at += strings.Index(text[at:], textOf(statement))
				f.statement(line+strings.Count(text[:at], "\n"), statement, textOf, chunk.Kind != cell.Statement)
			}
		case function != nil && function.Recv == nil && function.Name.Name == "init":
			f.declare(line, strings.Replace(text, "init", f.nextInit(line), 1))
		case chunk.Kind != cell.Statement:
			f.declare(line, text)
			if group, ok := node.(*ast.GenDecl); ok && group.Tok == token.VAR {
				for _, spec := range group.Specs {
					for _, id := range spec.(*ast.ValueSpec).Names {
						if v := spec.(*ast.ValueSpec); v.Values == nil {
							f.unset[id.Name] = textOf(v.Type)
						}
					}
				}
			}
		}
	}
	return nil
}

// nextInit names an init function as a notebook must, to have several, and so that they run in order.
func (f *goFile) nextInit(line int) string { return fmt.Sprintf("init_%07d_%05d", line, len(f.units)) }

func (f *goFile) declare(line int, text string) *unit {
	u := newUnit(&cell.Source{Name: f.name, LineShift: line, Text: text})
	for _, name := range u.Names() {
		if stale := f.setters[name]; stale != nil {
			f.units = slices.DeleteFunc(f.units, func(other *unit) bool { return slices.Contains(stale, other) })
		}
		delete(f.setters, name)
		delete(f.unset, name)
	}
	f.units = append(f.units, u)
	return u
}

func (f *goFile) statement(line int, statement ast.Stmt, textOf func(ast.Node) string, inMain bool) {
	s, ok := statement.(*ast.AssignStmt)
	if !ok || len(s.Lhs) != 1 || s.Tok != token.DEFINE && s.Tok != token.ASSIGN {
		return
	}
	target, value := textOf(s.Lhs[0]), textOf(s.Rhs[0])
	name, plain := append(cell.Words(target), "_")[0], token.IsIdentifier(target)
	_, isFunction := s.Rhs[0].(*ast.FuncLit)
	kind, unset := f.unset[name]
	switch calls := strings.Contains(value, "(") && !isFunction; {
	case name == "_" || types.Universe.Lookup(name) != nil || cell.Guess(name) != nil && !isFunction && s.Tok == token.DEFINE:
	case s.Tok == token.DEFINE && inMain:
		f.locals = append(f.locals, newUnit(&cell.Source{Name: f.name, LineShift: line, Text: "var " + name + " = " + value}))
	case s.Tok == token.DEFINE:
		f.declare(line, "var "+name+" = "+value)
	case unset && plain && !slices.Contains(unselected(value), name):
		f.declare(line, "var "+name+" "+kind+" = "+value)
	case !calls && (!inMain || unset || token.IsExported(name)): // a call could be any experiment, and must not be made again
		f.setters[name] = append(f.setters[name], f.declare(line, "func "+f.nextInit(line)+"() { "+textOf(s)+" }"))
	}
}
