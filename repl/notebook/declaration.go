package notebook

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/source"
)

// A declaration is a node of the dependency graph: the least that can be compiled apart from
// its neighbours. That is a function, one line of a group, or a whole group of constants.
type declaration struct {
	source.Chunk             // without the keyword
	keyword      token.Token // or ILLEGAL, for statements
	cell         *Cell
	names        []name
	path         string // of an import

	uses    []use    // of names that are not its own locals
	members []string // the names that follow a dot, or are an interface's methods
	fields  []string // of the struct types in it
	locals  []string // what statements declare in their outermost block
	assigns []string // the names with which the left of an assignment starts
	// isInitialiser says that it can have side effects before main starts:
	// it is an init function, or a variable whose value holds a call.
	isInitialiser bool
}

// A name is one that is declared or used, with its offset in the declaration's text.
type name struct {
	text   string
	offset int
}

// rename returns the edit that puts other text in the name's place.
func (n name) rename(text string) source.Edit {
	return source.Edit{Start: n.offset, End: n.offset + len(n.text), Text: text}
}

// A use is an edge of the graph: a name that must be declared in another declaration, or be a package or one of Go's own.
type use struct {
	name
	member string // what is selected from it, if anything
	end    int    // of that selection
	key    bool   // it is a key in a literal, so it may be a field's name
}

// receiver returns the type and the name of a method.
func (d *declaration) receiver() (owner, method string, ok bool) {
	if d.keyword != token.FUNC || d.names == nil {
		return "", "", false
	}
	return strings.Cut(d.names[0].text, ".")
}

// isInit includes init_x, which is GoNB's way to have several.
func (d *declaration) isInit() bool {
	_, _, isMethod := d.receiver()
	return d.keyword == token.FUNC && !isMethod && d.names != nil && strings.HasPrefix(d.names[0].text+"_", "init_")
}

func (d *declaration) declares(text string) bool {
	return slices.ContainsFunc(d.names, func(n name) bool { return n.text == text })
}

func (d *declaration) isVariable() bool { return d.keyword == token.VAR }

func (d *declaration) isImport() bool { return d.keyword == token.IMPORT }

func (d *declaration) contains(at source.Position) bool {
	return d.Source == at.Source && d.Start <= at.Offset && at.Offset <= d.End
}

func (c *Cell) addDeclarations(chunk source.Chunk) {
	file, start, err := chunk.Parse(token.NewFileSet())
	if err != nil {
		c.fail(err)
		return
	}
	add := func(keyword token.Token, from, to token.Pos) {
		part := source.Chunk{Source: c.Source, Start: chunk.Start + int(from-start), End: chunk.Start + int(to-start), Kind: source.Declaration}
		d := &declaration{Chunk: part, keyword: keyword, cell: c}
		c.fail(d.analyse())
		if keyword == token.FUNC && d.names != nil && d.names[0].text == "main" && c.main == nil {
			c.main = d
		} else {
			c.declarations = append(c.declarations, d)
		}
	}
	for _, node := range file.Decls {
		switch group, ok := node.(*ast.GenDecl); {
		case !ok:
			add(token.FUNC, node.Pos()+token.Pos(len("func")), node.End())
		case group.Tok == token.CONST: // iota ties them together
			add(token.CONST, node.Pos()+token.Pos(len("const")), node.End())
		default:
			for _, spec := range group.Specs {
				add(group.Tok, spec.Pos(), spec.End())
			}
		}
	}
}

func (c *Cell) readBody(chunk source.Chunk) *declaration {
	d := &declaration{Chunk: chunk, cell: c}
	err := d.analyse()
	if err != nil {
		for _, inner := range source.Split(&source.Source{Text: chunk.Text()}) {
			if problem := source.Errors(err)[0]; inner.Kind != source.Statement && problem.Hint == "" && strings.HasPrefix(problem.Source.Text[chunk.Start+inner.Start:], problem.Code()) &&
				(inner.Kind == source.Import || strings.HasPrefix(inner.Text(), "func")) {
				problem.Hint = "imports and functions go above the %% line"
			}
		}
	}
	c.fail(err)
	return d
}

// analyse parses the declaration alone, so that whatever the parser cannot
// resolve must be declared elsewhere. Unlike go/types, that needs no imports.
//
//nolint:staticcheck // the parser's resolution is weak only on keys of literals, which are marked
func (d *declaration) analyse() error {
	file, start, err := d.ParseAfter(token.NewFileSet(), d.keyword.String()+" ", parser.Mode(0))
	if err != nil {
		return err
	}
	named := func(id *ast.Ident) name { return name{id.Name, int(id.Pos() - start)} }
	declaring := d.declare(file.Decls[0], named)
	free := map[*ast.Ident]bool{}
	for _, id := range file.Unresolved {
		free[id] = true
	}
	ast.PreorderStack(file.Decls[0], nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			d.isInitialiser = d.isInitialiser || d.keyword == token.VAR && !slices.ContainsFunc(stack, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok })
		case *ast.AssignStmt:
			for _, left := range node.Lhs {
				if node.Tok != token.DEFINE {
					d.assigns = append(d.assigns, rootOf(left))
				}
			}
		case *ast.IncDecStmt:
			d.assigns = append(d.assigns, rootOf(node.X))
		case *ast.SelectorExpr:
			d.members = append(d.members, node.Sel.Name)
		case *ast.StructType:
			for _, field := range node.Fields.List {
				for _, id := range field.Names {
					d.fields = append(d.fields, id.Name)
				}
			}
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				for _, id := range method.Names {
					d.members = append(d.members, id.Name)
				}
			}
		case *ast.Ident:
			u := use{name: named(node)}
			own := node.Obj != nil && node.Obj == file.Scope.Lookup(node.Name) && !slices.Contains(declaring, node)
			isFree := own || free[node]
			switch parent := stack[len(stack)-1].(type) {
			case *ast.SelectorExpr:
				u.member, u.end = parent.Sel.Name, int(parent.End()-start)
			case *ast.KeyValueExpr:
				if parent.Key == node && (own || node.Obj == nil) {
					isFree = true
					u.key = d.mayBeField(node, stack[len(stack)-2])
				}
			}
			if isFree {
				d.uses = append(d.uses, u)
			}
		}
		return true
	})
	d.isInitialiser = d.isInitialiser || d.isInit()
	return nil
}

// mayBeField judges a key by its literal's type, as far as that can be seen.
func (d *declaration) mayBeField(key *ast.Ident, literal ast.Node) bool {
	switch literal.(*ast.CompositeLit).Type.(type) {
	case *ast.MapType, *ast.ArrayType:
		return false
	case *ast.SelectorExpr: // another package's struct
		if key.IsExported() {
			d.fields = append(d.fields, key.Name)
		}
	}
	return true
}

// declare fills in the declaration's names, and returns the identifiers that declare them.
func (d *declaration) declare(node ast.Decl, named func(*ast.Ident) name) (declaring []*ast.Ident) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if d.Kind == source.Statement {
			d.locals = localsOf(node.Body)
			return nil
		}
		if node.Recv != nil && len(node.Recv.List) > 0 {
			for part := range ast.Preorder(node.Recv.List[0].Type) {
				if owner, ok := part.(*ast.Ident); ok {
					d.names = []name{{text: owner.Name + "." + node.Name.Name}}
					return nil
				}
			}
		}
		declaring = append(declaring, node.Name)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				declaring = append(declaring, spec.Name)
			case *ast.ValueSpec:
				declaring = append(declaring, spec.Names...)
			case *ast.ImportSpec:
				d.path, _ = strconv.Unquote(spec.Path.Value) // it has been parsed
				d.names = []name{{text: source.PackageName(d.path)}}
				if spec.Name != nil {
					d.names[0].text = spec.Name.Name
				}
			}
		}
	}
	for _, id := range declaring {
		if id.Name != "_" {
			d.names = append(d.names, named(id))
		}
	}
	return declaring
}

func localsOf(body *ast.BlockStmt) (names []string) {
	for _, statement := range body.List {
		ast.Inspect(statement, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.DeclStmt, *ast.GenDecl:
				return true
			case *ast.ValueSpec:
				for _, id := range node.Names {
					names = append(names, id.Name)
				}
			case *ast.AssignStmt:
				for _, left := range node.Lhs {
					if id, ok := left.(*ast.Ident); ok && node.Tok == token.DEFINE {
						names = append(names, id.Name)
					}
				}
			}
			return false
		})
	}
	return names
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
