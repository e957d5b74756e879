package notebook

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// The most that [ReadScript] takes.
const (
	mostSyntaxErrors = 50
	mostDeclarations = 5000
)

// ReadScript reads a Go file, or what was typed at the prompt, as the cells of a notebook:
// one for each declaration, so that a broken one costs only the code that needs it.
//
// A statement that defines variables becomes their declaration. Any other becomes an
// initialiser, which runs by the notebook's rule: if it can reach a variable that is needed.
// The statements of main count likewise, but after all else.
func ReadScript(typed *source.Source) ([]*Cell, error) {
	s := &script{name: typed.Name, unset: map[string]string{}, declared: map[string]*declaration{}}
	for rest, failures := typed, 0; rest != nil; failures++ {
		if failures > mostSyntaxErrors {
			return nil, fmt.Errorf("it has more than %d syntax errors, so it may not be Go", mostSyntaxErrors)
		}
		rest = s.add(rest)
	}
	if len(s.cells)+len(s.locals) > mostDeclarations {
		return nil, fmt.Errorf("it has more than the limit of %d declarations", mostDeclarations)
	}
	return append(s.locals, s.cells...), nil
}

// A script is a Go file or a transcript that is being read.
type script struct {
	name   string
	cells  []*Cell
	locals []*Cell // of main, which count only if nothing else declares their names

	declared map[string]*declaration // the latest of each name
	unset    map[string]string       // the type of each variable that was declared with no value
}

// A scriptInfo is a cell's place in the script that it was made from. It is zero for a notebook's cell.
type scriptInfo struct {
	script      *script
	number      int
	isStatement bool // the cell was made of a statement
	inMain      bool
}

// precedes reports whether a statement was typed before a variable was declared, and so meant an earlier one of its name.
func (statement scriptInfo) precedes(variable scriptInfo) bool {
	return statement.isStatement && !statement.inMain && statement.script == variable.script && statement.number < variable.number
}

// A statement is one of a script's.
type statement struct {
	ast.Stmt
	line   int
	inMain bool
	textOf func(ast.Node) string
}

// add takes in chunks until one that does not parse has swallowed others. It returns the text from there on.
func (s *script) add(typed *source.Source) (rest *source.Source) {
	line, counted := typed.LineShift, 0
	for _, chunk := range source.Split(typed) {
		line += strings.Count(typed.Text[counted:chunk.Start], "\n")
		counted = chunk.Start
		text := chunk.Text()
		alone := source.Chunk{Source: &source.Source{Text: text}, End: len(text), Kind: chunk.Kind}
		file, start, err := alone.Parse(token.NewFileSet())
		if err != nil {
			next := regexp.MustCompile(`\n(func|var|const|type|import)\b|\n//>`).FindStringIndex(text)
			if next != nil {
				s.declare(line, text[:next[0]])
				return &source.Source{Text: typed.Text[chunk.Start+next[0]:], LineShift: line + strings.Count(text[:next[0]], "\n")}
			}
		}
		var function *ast.FuncDecl
		if err == nil && len(file.Decls) == 1 {
			function, _ = file.Decls[0].(*ast.FuncDecl)
		}
		isPlain := function != nil && function.Recv == nil && function.Body != nil
		switch {
		case isPlain && (chunk.Kind == source.Statement || function.Name.Name == "main"):
			textOf := func(n ast.Node) string { return text[n.Pos()-start : n.End()-start] }
			for _, node := range function.Body.List {
				s.statement(statement{node, line + strings.Count(text[:min(int(node.Pos()-start), len(text))], "\n"), chunk.Kind != source.Statement, textOf})
			}
		case isPlain && function.Name.Name == "init":
			s.declare(line, strings.Replace(text, "init", s.nextInit(), 1))
		case chunk.Kind == source.Declaration || chunk.Kind == source.Import:
			s.declare(line, text)
		}
	}
	return nil
}

// nextInit names an init function as a notebook must, to have several.
func (s *script) nextInit() string { return fmt.Sprint("init_", len(s.cells)) }

func (s *script) read(line int, text string) *Cell {
	c := Read(&source.Source{Name: s.name, LineShift: line, Text: text})
	c.inTextOrder = true
	return c
}

func (s *script) declare(line int, text string) *Cell {
	c := s.read(line, text)
	for _, def := range c.Definitions() {
		for _, name := range def.Names() {
			s.declared[name], s.unset[name] = def.d, typeIfUnset(def)
		}
	}
	c.script = scriptInfo{script: s, number: len(s.cells)}
	s.cells = append(s.cells, c)
	return c
}

func typeIfUnset(def Definition) string {
	if def.Keyword() != token.VAR {
		return ""
	}
	syntax, textOf := def.Syntax()
	if v := syntax.(*ast.GenDecl).Specs[0].(*ast.ValueSpec); v.Values == nil && v.Type != nil {
		return textOf(v.Type)
	}
	return ""
}

// statement takes in one statement. A first assignment to a variable that was declared with no
// value becomes that value, so that a name or an essay which is given so can be read without running it.
func (s *script) statement(st statement) {
	assignment, isAssignment := st.Stmt.(*ast.AssignStmt)
	if !isAssignment {
		s.addStep(st, st.asGo())
		return
	}
	targets, values := st.textsOf(assignment.Lhs), strings.Join(st.textsOf(assignment.Rhs), ", ")
	asVar := "var " + strings.Join(targets, ", ") + " = " + values
	usesItself := slices.ContainsFunc(s.read(0, "var _ = []any{"+values+"}").declarations, func(d *declaration) bool {
		return slices.ContainsFunc(d.uses, func(u use) bool { return s.isVariable(u.text) && slices.Contains(targets, u.text) })
	})
	_, isFunction := assignment.Rhs[0].(*ast.FuncLit)
	switch defines := assignment.Tok == token.DEFINE; {
	case defines && st.inMain && !isFunction && slices.ContainsFunc(targets, isTaken):
	case defines && st.inMain:
		s.locals = append(s.locals, s.read(st.line, asVar))
	case defines && usesItself && !isFunction: // as in n := n + 1, which the prompt allows
		s.addStep(st, strings.Join(targets, ", ")+" = "+values)
	case defines:
		s.declare(st.line, asVar).script.isStatement = true
	case assignment.Tok == token.ASSIGN && len(targets) == 1 && s.unset[targets[0]] != "" && !usesItself:
		s.declare(st.line, "var "+targets[0]+" "+s.unset[targets[0]]+" = "+values)
	default:
		s.addStep(st, st.asGo())
	}
}

// asGo returns the statement in a form that a function may hold, where a bare value is an error.
func (st statement) asGo() string {
	if bare, ok := st.Stmt.(*ast.ExprStmt); ok {
		if _, isCall := ast.Unparen(bare.X).(*ast.CallExpr); !isCall {
			return "_ = " + st.textOf(bare)
		}
	}
	return st.textOf(st.Stmt)
}

func (st statement) textsOf(list []ast.Expr) (texts []string) {
	for _, e := range list {
		texts = append(texts, st.textOf(e))
	}
	return texts
}

// isTaken reports whether a local of main would hide from other functions what they mean by its name.
func isTaken(name string) bool { return isPredeclared(name) || source.Guess(name) != nil }

func (s *script) isVariable(name string) bool {
	return s.declared[name] != nil && s.declared[name].keyword == token.VAR
}

// addStep makes an initialiser of a statement.
func (s *script) addStep(st statement, text string) {
	// A variable's initialiser runs between those of the variables before and after it, and an init function after all.
	wrapped := "var _ = func() bool { " + text + "; return true }()"
	if st.inMain {
		wrapped = "func " + s.nextInit() + "() { " + text + " }"
	}
	c := s.declare(st.line, wrapped)
	c.script.isStatement, c.script.inMain = true, st.inMain
}
