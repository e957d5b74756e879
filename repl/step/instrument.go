package step

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"queenslab/repl/source"
)

// The names that instrumented code uses, which no program is likely to.
const (
	ProbeName  = "probeᐧ"
	frameName  = "frameᐧ"
	resultName = "resultᐧ"
)

// An instrumenter walks a program in the order of its text, keeping track of the variables in scope.
//
// It needs no types, since the parser has tied each name to its declaration. For example,
//
//	func double(n int) int {
//		twice := 2 * n
//		return twice
//	}
//
// becomes, though with no new lines,
//
//	func double(n int) (result int) {
//		frame := probe.Enter(run, 0, 0, 0, &n); defer probe.Leave(frame, &result)
//		_ = probe.At(frame, 0, 1); twice := 2 * n
//		_ = probe.At(frame, 1, 1, 1, &twice); return twice
//	}
type instrumenter struct {
	Plan
	program  *source.Source
	file     *ast.File
	run      int
	byObject map[any]*name // by the parser's *ast.Object
	globals  []*name
	visible  []*name // the local variables in scope, those of the functions around too
	scope    functionScope

	// At the prompt, the function that stands for the input's statements, and the probes that go around those.
	input                        *ast.FuncDecl
	inputPrologue, inputEpilogue string
}

// A functionScope is the function being walked.
type functionScope struct {
	*function
	frame    string // the expression for the number of its frame
	base     int    // where its own variables start among the visible ones
	reported int    // how many of its frame's variables the probe has been told of, on every path to here
}

func newInstrumenter(program *source.Source, run int) (*instrumenter, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", program.Text, parser.Mode(0))
	return &instrumenter{program: program, file: file, run: run, byObject: map[any]*name{}}, err
}

func (x *instrumenter) offset(pos token.Pos) int { return int(pos - x.file.FileStart) }

// at returns the zero position for text that the user did not type.
func (x *instrumenter) at(pos token.Pos) source.Position {
	if !x.program.IsTyped(x.offset(pos)) {
		return source.Position{}
	}
	return x.program.At(x.offset(pos))
}

func (x *instrumenter) insert(pos token.Pos, format string, args ...any) {
	x.Edits = append(x.Edits, source.Insert(x.offset(pos), fmt.Sprintf(format, args...)))
}

func (x *instrumenter) refuseGoroutines(code ast.Node) error {
	for node := range ast.Preorder(code) {
		if s, ok := node.(*ast.GoStmt); ok {
			return &source.Error{Position: x.at(s.Pos()), Message: SeveralGoroutines}
		}
	}
	return nil
}

func (x *instrumenter) declarations() {
	for _, decl := range x.file.Decls {
		before := len(x.globals)
		for _, spec := range variableSpecs(decl) {
			for _, id := range spec.Names {
				if n := x.newName(id); n != nil {
					x.globals = append(x.globals, n)
				}
			}
		}
		if added := x.globals[before:]; len(added) > 0 {
			x.insert(decl.End(), "; var _ = %s.Global(%s)", ProbeName, pairs(added, nil)[len(", "):])
		}
	}
	for _, decl := range x.file.Decls {
		f, isFunction := decl.(*ast.FuncDecl)
		switch {
		case !isFunction:
			x.expressions(decl)
		case f.Body != nil:
			x.function(&function{title: f.Name.Name, isNamed: true}, f, f.Recv, f.Type, f.Body)
		}
	}
}

func variableSpecs(decl ast.Decl) (specs []*ast.ValueSpec) {
	if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.VAR {
		for _, spec := range group.Specs {
			specs = append(specs, spec.(*ast.ValueSpec))
		}
	}
	return specs
}

// newName returns nil for the blank name, and for one that := only reuses.
func (x *instrumenter) newName(id *ast.Ident) *name {
	if id.Name == "_" || id.Obj == nil || x.byObject[id.Obj] != nil {
		return nil
	}
	n := &name{id: len(x.names), text: id.Name, at: x.at(id.Pos()), owner: x.scope.function}
	for _, outer := range slices.Concat(x.globals, x.visible) {
		// The prompt has many variables, and a parameter of the same name is no news.
		if outer.text == n.text && outer.at.Source != nil {
			n.hides = outer
		}
	}
	if n.hides != nil {
		n.hides.isHidden = true
	}
	x.names, x.byObject[id.Obj] = append(x.names, n), n
	return n
}

func (x *instrumenter) declare(ids ...ast.Expr) {
	for _, e := range ids {
		if id, ok := e.(*ast.Ident); ok {
			if n := x.newName(id); n != nil {
				x.visible = append(x.visible, n)
			}
		}
	}
}

// variablesUsed yields the identifiers in a node that mean a variable declared so far. It does not enter function literals unless asked to.
func (x *instrumenter) variablesUsed(node ast.Node, visit func(*ast.Ident, *name), literal func(*ast.FuncLit, ast.Node) bool) {
	ast.PreorderStack(node, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			if len(stack) > 0 {
				return literal(node, stack[len(stack)-1])
			}
			return literal(node, nil)
		case *ast.Ident:
			if n := x.byObject[node.Obj]; n != nil && !isFieldKey(node, stack) {
				visit(node, n)
			}
		}
		return true
	})
}

// isFieldKey reports whether a name is a key in what seems to be a struct literal. The parser takes that for a variable of the same name.
func isFieldKey(id *ast.Ident, stack []ast.Node) bool {
	if len(stack) < 2 {
		return false
	}
	if pair, ok := stack[len(stack)-1].(*ast.KeyValueExpr); !ok || pair.Key != id {
		return false
	}
	switch stack[len(stack)-2].(*ast.CompositeLit).Type.(type) {
	case *ast.MapType, *ast.ArrayType:
		return false
	}
	return true
}

// expressions notes the uses of variables in some nodes that hold no statements but those of function literals, and instruments those.
func (x *instrumenter) expressions(nodes ...ast.Node) {
	for _, node := range nodes {
		if node != nil {
			x.variablesUsed(node, func(id *ast.Ident, n *name) { n.uses = append(n.uses, x.at(id.Pos())) }, x.literal)
		}
	}
}

func (x *instrumenter) literal(literal *ast.FuncLit, parent ast.Node) (enter bool) {
	line := lineOf(x.at(literal.Pos()))
	f := &function{title: fmt.Sprint("the function on line ", line)}
	if s, ok := parent.(*ast.AssignStmt); ok && len(s.Lhs) == 1 {
		if id, ok := s.Lhs[0].(*ast.Ident); ok && id.Name != "_" {
			f.title, f.isNamed = id.Name, true
		}
	}
	x.variablesUsed(literal.Body, func(_ *ast.Ident, n *name) {
		if n.owner != nil && !slices.Contains(f.captures, n) {
			f.captures, n.captured = append(f.captures, n), true
		}
	}, func(*ast.FuncLit, ast.Node) bool { return true })
	x.insert(literal.Pos(), "%s.Closure(%d, ", ProbeName, x.run)
	x.function(f, literal, nil, literal.Type, literal.Body)
	// This must come before whatever else is inserted after the literal.
	x.Edits = slices.Insert(x.Edits, 0, source.Insert(x.offset(literal.End()), fmt.Sprintf(", %d%s)", line, pairs(f.captures, nil))))
	return false
}

func (x *instrumenter) function(f *function, node ast.Node, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) {
	outer := x.scope
	defer func() { x.visible, x.scope = x.visible[:x.scope.base], outer }()
	f.id, f.outermost = len(x.functions), f
	if outer.function != nil {
		f.outermost = outer.outermost
	}
	f.start, f.end = x.at(signature.Params.Pos()), x.at(body.Rbrace)
	x.functions = append(x.functions, f)
	x.scope = functionScope{function: f, frame: frameName, base: len(x.visible)}
	x.declareFields(receiver, signature.Params)
	entry := x.frameVariables()
	x.scope.reported = len(entry)
	enter := fmt.Sprintf("%s.Enter(%d, %d, %d%s)", ProbeName, x.run, f.id, len(f.captures), pairs(entry, nil))
	x.declareFields(signature.Results)
	if node == ast.Node(x.input) {
		f.title, f.isNamed, x.scope.frame = "the input", false, "0"
		x.statements(body.List)
		x.inputPrologue, x.inputEpilogue = "_ = "+enter, fmt.Sprintf("_ = %s\n%s.Leave(0)", x.report("Note"), ProbeName)
		return
	}
	x.insert(body.Lbrace+1, "%s := %s; defer %s.Leave(%[1]s%[4]s);", frameName, enter, ProbeName, x.nameResults(signature.Results))
	x.statements(body.List)
	if signature.Results == nil && canBeFollowed(body.List, true) { // so that its last variables are seen as it returns
		x.insert(body.Rbrace, "; _ = %s", x.report("Note"))
	}
}

func (x *instrumenter) declareFields(lists ...*ast.FieldList) {
	for _, list := range lists {
		for i := 0; list != nil && i < len(list.List); i++ {
			for _, id := range list.List[i].Names {
				x.declare(id)
			}
		}
	}
}

// nameResults gives each result a name, and returns their addresses as further arguments.
func (x *instrumenter) nameResults(results *ast.FieldList) (arguments string) {
	if results == nil {
		return ""
	}
	if !results.Opening.IsValid() {
		x.insert(results.Pos(), "(")
		defer x.insert(results.End(), ")")
	}
	for _, field := range results.List {
		if field.Names == nil {
			name := fmt.Sprint(resultName, field.Pos())
			x.insert(field.Pos(), "%s ", name)
			arguments += ", &" + name
		}
		for _, id := range field.Names {
			name := id.Name
			if name == "_" {
				name = fmt.Sprint("_", resultName, id.Pos())
				x.insert(id.End(), "%s", name[1:])
			}
			arguments += ", &" + name
		}
	}
	return arguments
}

// frameVariables returns those of the function being walked, in the order in which the probe holds them.
func (x *instrumenter) frameVariables() []*name {
	return slices.Concat(x.scope.captures, x.visible[x.scope.base:])
}

// hidden returns the variables in scope whose names mean another.
func (x *instrumenter) hidden() (hidden []*name) {
	for _, n := range x.visible {
		if n.hides != nil {
			hidden = append(hidden, n.hides)
		}
	}
	return hidden
}

// pairs returns some variables as further arguments. One that is hidden cannot be pointed to.
func pairs(names, hidden []*name) (arguments string) {
	for _, n := range names {
		if slices.Contains(hidden, n) {
			arguments += fmt.Sprintf(", %d, nil", n.id)
		} else {
			arguments += fmt.Sprintf(", %d, &%s", n.id, n.text)
		}
	}
	return arguments
}

// report returns a call of the probe that tells it of the variables that are new since the last.
func (x *instrumenter) report(method string, site ...int) string {
	variables, s := x.frameVariables(), &x.scope
	call := fmt.Sprintf("%s.%s(%s", ProbeName, method, s.frame)
	for _, number := range append(site, s.reported) {
		call += fmt.Sprint(", ", number)
	}
	call += pairs(variables[s.reported:], x.hidden()) + ")"
	s.reported = len(variables)
	return call
}

// step makes a site, and returns the call that takes a step there.
func (x *instrumenter) step(pos token.Pos, s site) string {
	s.pos, s.at, s.in, s.hidden = pos, x.at(pos), x.scope.function, x.hidden()
	x.sites = append(x.sites, s)
	return x.report("At", len(x.sites)-1)
}
