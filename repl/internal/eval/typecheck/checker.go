// Package typecheck decides whether an input is valid Go, given the inputs before it.
//
// go/types does the checking. This package adds the conventions of a prompt:
// statements at the top level, names that can be redefined, methods that come
// after their type, packages that need no import and expressions that print.
//
// Every input is checked as the same package, so that unexported names work
// across inputs. That package's scope is emptied each time, and the earlier
// names stand in a scope around it, where a new declaration hides them.
package typecheck

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/internal/eval/host"
	"queenslab/repl/source"
)

// ResultName is the variable that holds the last value printed.
const ResultName = "it"

// A Checker holds the names of a session. It is not safe for concurrent use.
type Checker struct {
	Fset     *token.FileSet
	Importer *host.Importer
	Package  *types.Package

	// Hooks holds two functions that checked code calls and no user can spell.
	// Show prints a bare expression. Reached says how far a unit's statements have run.
	Hooks         *types.Package
	Show, Reached *types.Func
	// Follows, unless it is nil, reports whether the caller will declare a name again if what that uses changes. No note speaks of those.
	Follows func(name string) bool
	// Upcoming has what the file that is being loaded declares, if it comes as several inputs.
	Upcoming []string
	// LoadStart is above the position of everything that was declared before that file.
	LoadStart token.Pos
	// Hidden has names that count as undefined for as long as they mean something from before that file.
	Hidden []string

	names     map[string]types.Object
	own       map[string]*types.Package // of the user's module, by import path
	result    *types.Var
	origins   map[*token.File]origin
	originals map[*types.Func]*types.Func
	chunks    map[types.Object]source.Chunk            // of functions, methods and types
	users     map[types.Object][]types.Object          // the declarations that mention each one
	meanings  map[types.Object]map[string]types.Object // of the outer names in each function, when it was declared
	undo      []func()

	lookups       map[string]map[lookup]bool // by the name looked for
	typeArguments map[types.Type]bool
	rand          string // the path of the package that the session has called so, if any
}

// New returns a checker with nothing declared.
func New() *Checker {
	c := &Checker{
		Fset: token.NewFileSet(), Package: types.NewPackage("main", "main"), Hooks: types.NewPackage("main", "main"),
		names: map[string]types.Object{}, origins: map[*token.File]origin{}, originals: map[*types.Func]*types.Func{},
		chunks: map[types.Object]source.Chunk{}, users: map[types.Object][]types.Object{}, meanings: map[types.Object]map[string]types.Object{},
		lookups: map[string]map[lookup]bool{}, typeArguments: map[types.Type]bool{},
	}
	c.Importer = host.NewImporter()
	hook := func(name string, param types.Type, variadic bool) *types.Func {
		params := types.NewTuple(types.NewParam(token.NoPos, c.Hooks, "", param))
		fn := types.NewFunc(token.NoPos, c.Hooks, name, types.NewSignatureType(nil, nil, nil, params, nil, variadic))
		c.Hooks.Scope().Insert(fn)
		return fn
	}
	c.Show = hook("·show", types.NewSlice(types.Universe.Lookup("any").Type()), true)
	c.Reached = hook("·reached", types.Typ[types.Int], false)
	return c
}

// A Unit is a run of declarations, or of statements, that is checked and compiled as one.
type Unit struct {
	// Package owns the unit's variables and functions once they are checked.
	// The SSA builder finds a global through its package, and cannot add to one.
	Package   *types.Package
	Files     []*ast.File
	Info      *types.Info
	Functions []*types.Func // and methods
	Body      *types.Func   // what to call, after initialising the variables; may be nil
	Whole     bool          // it is a complete program
	Items     []*Item
	Notes     []string
	Late      []string // its methods that earlier inputs would have called, had they existed
	// Marks[k] is for Rollback if the unit fails after calling Reached(k); k starts at 0.
	Marks []Mark

	library string // the name in its package clause, if that is not main
}

// UpTo returns what is left of a unit that failed after calling Reached(k).
func (u *Unit) UpTo(k int) *Unit {
	part, info := *u, *u.Info
	if u.Body != nil {
		part.Items = u.Items[:k]
		return &part
	}
	part.Info, info.InitOrder = &info, nil
	part.Items = slices.DeleteFunc(slices.Clone(u.Items), func(item *Item) bool {
		decl, ok := item.Node.(*ast.GenDecl)
		return ok && decl.Tok == token.VAR || declaredNames(item.Node) == nil // an init function has no name
	})
	return &part
}

// An Item is a checked chunk.
type Item struct {
	source.Chunk
	Node     ast.Node // a statement or a declaration
	Declares []types.Object
	Shown    bool       // it is an expression whose value is printed
	Result   *types.Var // set if that value becomes ResultName

	file *ast.File
}

// A Mark is a state of the session's names.
type Mark int

// Rollback undoes the declarations made since the mark.
func (c *Checker) Rollback(to Mark) {
	for _, undo := range slices.Backward(c.undo[to:]) {
		undo()
	}
	c.undo = c.undo[:to]
}

func (c *Checker) mark() Mark { return Mark(len(c.undo)) }

func (c *Checker) bind(obj types.Object) {
	name := obj.Name()
	if name == "_" {
		return
	}
	old, existed := c.names[name]
	c.names[name] = obj
	c.undo = append(c.undo, func() {
		c.names[name] = old
		if !existed {
			delete(c.names, name)
		}
	})
}

// Names returns what the session has declared or imported, in order of name.
func (c *Checker) Names() (objects []types.Object) {
	for _, name := range slices.Sorted(maps.Keys(c.names)) {
		objects = append(objects, c.names[name])
	}
	return objects
}

// Lookup returns what the session has declared or imported under a name, or nil.
func (c *Checker) Lookup(name string) types.Object { return c.names[name] }

// Forget takes a name out of the session. What was compiled against it keeps it.
func (c *Checker) Forget(name string) { delete(c.names, name) }

// Declaration returns the source of a function, a type or a Type.Method, or the zero Chunk.
func (c *Checker) Declaration(name string) source.Chunk {
	for obj, chunk := range c.chunks {
		if qualifiedName(obj) == name && c.isCurrent(obj) {
			return chunk
		}
	}
	return source.Chunk{}
}

// Original returns the first of the functions that fn redefines with an
// unchanged signature, or fn itself. Their callers all reach the newest.
func (c *Checker) Original(fn *types.Func) *types.Func {
	if first, ok := c.originals[fn]; ok {
		return first
	}
	return fn
}

// Input checks one input and declares its names. On an error it changes nothing.
// Rollback(0) undoes the input, until the next one is checked.
func (c *Checker) Input(src *source.Source) ([]*Unit, error) {
	units, err := c.input(src)
	// Both rand packages have a Rand, and only checking tells whose methods the input calls.
	if err != nil && strings.Contains(err.Error(), "rand.Rand") {
		usual := c.rand
		c.rand = cmp.Or(otherRand[usual], "math/rand")
		if other, otherErr := c.input(src); otherErr == nil {
			units, err = other, nil
		}
		c.rand = usual
	}
	c.keepRand(units)
	return units, err
}

func (c *Checker) input(src *source.Source) (units []*Unit, err error) {
	c.undo = nil
	defer func() {
		if err != nil {
			c.Rollback(0)
		}
	}()
	items, err := c.items(src)
	if err != nil {
		return nil, err
	}
	isFile := len(items) > 0 && items[0].Kind == source.PackageClause
	for len(items) > 0 {
		var made []*Unit
		n := 1
		switch items[0].Kind {
		case source.Import:
			err = c.importAll(items[0].Node.(*ast.GenDecl))
		case source.Declaration:
			n = declarationRun(items, isFile)
			if rest := c.withoutUnchangedTypes(items[:n]); len(rest) > 0 {
				made, err = c.declarations(rest)
			}
		case source.Statement:
			n = c.statementRun(items)
			made, err = c.statements(items[:n])
		}
		if err != nil {
			return nil, err
		}
		units, items = append(units, made...), items[n:]
	}
	c.nameResult(units)
	return units, nil
}

// Survey declares whatever it can of a file that may have mistakes. The names serve only to be looked up.
func (c *Checker) Survey(src *source.Source) {
	u := new(Unit)
	for _, chunk := range source.Split(src) {
		if item, err := c.item(chunk); err == nil && item.Kind == source.Import {
			_ = c.importAll(item.Node.(*ast.GenDecl))
		} else if err == nil && item.Kind == source.Declaration {
			u.Items, u.Files = append(u.Items, item), append(u.Files, item.file)
		}
	}
	c.typeCheck(u, c.surroundings(u.nodes()...), true)
	for _, item := range u.Items {
		for _, name := range declaredIdents(item.Node) {
			if obj := u.Info.Defs[name]; obj != nil {
				c.chunks[obj] = item.Chunk
				if receiverName(item.Node) == "" {
					c.bind(obj)
				}
			}
		}
	}
}

// Declares returns the names that source would declare at the top level, if it parses.
func (c *Checker) Declares(src *source.Source) []string {
	items, _ := c.items(src)
	return namesOf(items)
}

// items parses an input. A whole file gets a call of its main function, unless statements follow it.
func (c *Checker) items(src *source.Source) (items []*Item, err error) {
	chunks := source.Split(src)
	hasMain := false
	for i := 0; i < len(chunks); i++ {
		item, err := c.item(chunks[i])
		if err != nil {
			return nil, err
		}
		items = append(items, item)
		hasMain = item.Kind != source.Statement && (hasMain || slices.Contains(declaredNames(item.Node), "main"))
		if hasMain && i == len(chunks)-1 && chunks[0].Kind == source.PackageClause {
			chunks = append(chunks, source.Split(&source.Source{Text: "main()"})...)
		}
	}
	return items, nil
}

func (c *Checker) item(chunk source.Chunk) (*Item, error) {
	file, err := c.parse(chunk)
	if err != nil {
		return nil, err
	}
	item := &Item{Chunk: chunk, file: file}
	switch chunk.Kind {
	case source.Statement:
		body := file.Decls[0].(*ast.FuncDecl).Body
		item.Node = body.List[0]
		if len(body.List) > 1 {
			return nil, c.Errorf(body.List[1].Pos(), "syntax error: unexpected statement")
		}
	case source.Declaration, source.Import:
		item.Node = file.Decls[0]
	}
	return item, nil
}

func (c *Checker) importAll(decl *ast.GenDecl) error {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ImportSpec)
		path, _ := strconv.Unquote(spec.Path.Value)
		pkg, err := c.Import(path)
		if err != nil {
			return c.Errorf(spec.Path.Pos(), "%v", err)
		}
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name != "." {
			c.bind(types.NewPkgName(spec.Pos(), c.Package, name, pkg))
			continue
		}
		for _, member := range pkg.Scope().Names() {
			if token.IsExported(member) {
				c.bind(pkg.Scope().Lookup(member))
			}
		}
	}
	return nil
}

// nameResult declares ResultName for the input's last value, unless the user has taken the name.
func (c *Checker) nameResult(units []*Unit) {
	if taken, ok := c.names[ResultName]; ok && taken != c.result {
		return
	}
	for _, u := range slices.Backward(units) {
		for _, item := range slices.Backward(u.Items) {
			if !item.Shown {
				continue
			}
			t := u.Info.TypeOf(item.Node.(*ast.ExprStmt).X)
			if tuple, ok := t.(*types.Tuple); ok {
				t = tuple.At(0).Type()
			}
			if t == types.Typ[types.UntypedNil] {
				return
			}
			old := c.result
			c.result = c.standaloneVariable(u, item, types.Default(t))
			c.undo = append(c.undo, func() { c.result = old })
			c.bind(c.result)
			return
		}
	}
}

func (c *Checker) standaloneVariable(u *Unit, item *Item, t types.Type) *types.Var {
	item.Result = types.NewVar(item.Node.Pos(), u.Package, ResultName, t)
	u.declareGlobal(item.Result)
	return item.Result
}
