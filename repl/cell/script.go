package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// The most that [ReadScript] takes.
const (
	mostSyntaxErrors = 50
	mostDeclarations = 5000
)

// ReadScript reads a Go file, or what was typed at the prompt, as the cells of a notebook:
// one for each declaration, so that a broken one costs only the code that needs it.
//
// A statement outside any function declares what it defines, and lasts as a step in the
// making of the variables that it sets. So it runs again only if one of those is needed,
// and an experiment never does. The statements of main count likewise, but after all else.
func ReadScript(source *Source) ([]*Cell, error) {
	s := &script{name: source.Name, steps: map[string][]*Cell{}, unset: map[string]string{}, declared: map[string]*declaration{}}
	for rest, failures := source, 0; rest != nil; failures++ {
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

type script struct {
	name   string
	cells  []*Cell
	locals []*Cell // of main, which count only if nothing else declares their names

	declared map[string]*declaration // the latest of each name
	steps    map[string][]*Cell      // the statements that set each variable, as it was last declared
	unset    map[string]string       // the type of each variable that was declared with no value
}

// A statement is one of a script's.
type statement struct {
	ast.Stmt
	line   int
	inMain bool
	textOf func(ast.Node) string
}

// add takes in chunks until one that does not parse has swallowed others. It returns the text from there on.
func (s *script) add(source *Source) (rest *Source) {
	line, counted := source.LineShift, 0
	for _, chunk := range Split(source) {
		line += strings.Count(source.Text[counted:chunk.Start], "\n")
		counted = chunk.Start
		text := chunk.Text()
		alone := Chunk{&Source{Text: text}, 0, len(text), chunk.Kind}
		file, start, err := alone.Parse(token.NewFileSet())
		if err != nil {
			next := regexp.MustCompile(`\n(func|var|const|type|import)\b|\n//>`).FindStringIndex(text)
			if next != nil {
				s.declare(line, text[:next[0]])
				return &Source{Text: source.Text[chunk.Start+next[0]:], LineShift: line + strings.Count(text[:next[0]], "\n")}
			}
		}
		var function *ast.FuncDecl
		if err == nil && len(file.Decls) == 1 {
			function, _ = file.Decls[0].(*ast.FuncDecl)
		}
		isPlain := function != nil && function.Recv == nil && function.Body != nil
		switch {
		case isPlain && (chunk.Kind == Statement || function.Name.Name == "main"):
			textOf := func(n ast.Node) string { return text[n.Pos()-start : n.End()-start] }
			for _, node := range function.Body.List {
				s.statement(statement{node, line + strings.Count(text[:min(int(node.Pos()-start), len(text))], "\n"), chunk.Kind != Statement, textOf})
			}
		case isPlain && function.Name.Name == "init":
			s.declare(line, strings.Replace(text, "init", s.nextInit(), 1))
		case chunk.Kind == Declaration || chunk.Kind == Import:
			s.declare(line, text)
		}
	}
	return nil
}

// nextInit names an init function as a notebook must, to have several.
func (s *script) nextInit() string { return fmt.Sprint("init_", len(s.cells)) }

func (s *script) read(line int, text string) *Cell {
	c := Read(&Source{Name: s.name, LineShift: line, Text: text})
	c.whole = true // so its variables are initialised in the order of the text
	return c
}

func (s *script) declare(line int, text string) *Cell {
	c := s.read(line, text)
	for _, def := range c.Definitions() {
		for _, name := range def.Names() {
			if stale := s.steps[name]; stale != nil {
				s.cells = slices.DeleteFunc(s.cells, func(other *Cell) bool { return slices.Contains(stale, other) })
			}
			delete(s.steps, name)
			s.declared[name], s.unset[name] = def.d, typeIfUnset(def)
		}
	}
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

func (s *script) statement(st statement) {
	assignment, isAssignment := st.Stmt.(*ast.AssignStmt)
	if !isAssignment {
		s.step(st)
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
		s.addStep(st, strings.Join(targets, ", ")+" = "+values, targets)
	case defines:
		s.declare(st.line, asVar).loose = true
	case assignment.Tok == token.ASSIGN && len(targets) == 1 && s.unset[targets[0]] != "" && !usesItself:
		s.declare(st.line, "var "+targets[0]+" "+s.unset[targets[0]]+" = "+values)
	default:
		s.step(st)
	}
}

func (st statement) textsOf(list []ast.Expr) (texts []string) {
	for _, e := range list {
		texts = append(texts, st.textOf(e))
	}
	return texts
}

// isTaken reports whether a local of main would hide from other functions what they mean by its name.
func isTaken(name string) bool { return types.Universe.Lookup(name) != nil || Guess(name) != nil }

func (s *script) isVariable(name string) bool {
	return s.declared[name] != nil && s.declared[name].keyword == token.VAR
}

func (s *script) step(st statement) {
	sets := s.setBy(st.Stmt, map[*declaration]bool{})
	if st.inMain { // main is mostly a trial of the answers, and only fills in what is left open
		sets = slices.DeleteFunc(sets, func(name string) bool { return s.unset[name] == "" && !token.IsExported(name) })
	}
	if len(sets) > 0 {
		s.addStep(st, st.textOf(st.Stmt), sets)
	}
}

func (s *script) addStep(st statement, text string, sets []string) {
	// An initialiser runs between those of the variables before and after it.
	wrapped := "var _ = func() bool { " + text + "; return true }()"
	if st.inMain {
		wrapped = "func " + s.nextInit() + "() { " + text + " }"
	}
	c := s.declare(st.line, wrapped)
	for _, d := range c.declarations {
		d.sets = sets
	}
	for _, name := range sets {
		s.steps[name] = append(s.steps[name], c)
		delete(s.unset, name)
	}
}

// setBy returns the script's variables that some code assigns to, or hands to a call that is made for its effect.
func (s *script) setBy(code ast.Node, followed map[*declaration]bool) (names []string) {
	set := func(targets ...ast.Expr) {
		for _, target := range targets {
			if name := rootOf(target); s.isVariable(name) {
				names = append(names, name)
			}
		}
	}
	for node := range ast.Preorder(code) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			if node.Tok != token.DEFINE {
				set(node.Lhs...)
			}
		case *ast.IncDecStmt:
			set(node.X)
		case *ast.ExprStmt:
			call, isCall := node.X.(*ast.CallExpr)
			if !isCall {
				continue
			}
			callee := rootOf(call.Fun)
			switch d := s.declared[callee]; {
			case slices.Contains([]string{"sort", "slices", "maps", "heap", "copy", "delete", "clear"}, callee) && len(call.Args) > 0:
				set(call.Args[0])
			case d == nil || followed[d]:
			case d.keyword == token.VAR && isSelector(call.Fun):
				set(call.Fun)
			case d.keyword == token.FUNC:
				followed[d] = true
				syntax, _ := Definition{d}.Syntax()
				if syntax.(*ast.FuncDecl).Type.Results == nil { // one with results was called to see them
					set(call.Args...)
					names = append(names, s.setBy(syntax, followed)...)
				}
			}
		}
	}
	return names
}

func isSelector(e ast.Expr) bool {
	_, ok := e.(*ast.SelectorExpr)
	return ok
}

// rootOf returns the name with which an expression starts, as x does *x.f[i].
func rootOf(e ast.Expr) string {
	for node := range ast.Preorder(e) {
		if id, ok := node.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}
