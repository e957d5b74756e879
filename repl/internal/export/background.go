package export

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// A declaration is an item with the unit that checked it.
type declaration struct {
	*typecheck.Item
	unit *typecheck.Unit
}

// objects returns what the item declares, counting the value that it printed.
func (d declaration) objects() []types.Object {
	if d.Result != nil {
		return []types.Object{d.Result}
	}
	return d.Declares
}

type background struct {
	*names
	all     []declaration
	newest  map[string]types.Object          // by name; a method's has its type's position in it
	latest  map[source.Position]types.Object // the last version of each function, by family
	owners  map[source.Position]int          // the index in all that declares each object
	chosen  map[int]bool
	defined []string // by the code itself, as functions, types, constants or with var
}

func newBackground(n *names, units []*typecheck.Unit) *background {
	b := &background{
		names: n, newest: map[string]types.Object{}, latest: map[source.Position]types.Object{},
		owners: map[source.Position]int{}, chosen: map[int]bool{},
	}
	for _, u := range units {
		for _, item := range u.Items {
			b.index(declaration{item, u})
		}
	}
	return b
}

// Background returns the declarations in units that code uses or hides, and those
// that they need, as loose source to put above it. Where one of them uses a name
// that has since been declared again, the older meaning is given another name.
func Background(c *typecheck.Checker, units []*typecheck.Unit, code string) string {
	b := newBackground(newNames(c), units)
	src := &source.Source{Text: code}
	for _, chunk := range source.Split(src) {
		if chunk.Kind == source.Declaration {
			b.defined = append(b.defined, c.Declares(&source.Source{Text: chunk.Text()})...)
		}
	}
	words := lexer.Words(code)
	for _, word := range words {
		b.spelled[word] = true
		if pkg := b.packageCalled(word, code); pkg != nil && b.newest[word] == nil {
			b.packages[pkg.Path()], b.taken[word], b.imported[pkg.Path()] = word, true, true
		}
	}
	for _, word := range words {
		if obj := b.newest[word]; obj != nil && !slices.Contains(b.defined, word) {
			b.choose(obj)
		}
	}
	for _, name := range b.defined {
		if receiver, _, isMethod := strings.Cut(name, "."); isMethod && b.newest[receiver] != nil && !slices.Contains(b.defined, receiver) {
			b.choose(b.newest[receiver])
		}
	}
	var text strings.Builder
	for _, i := range slices.Sorted(maps.Keys(b.chosen)) {
		text.WriteString(b.write(b.all[i]) + "\n")
	}
	return b.unusualImports(code) + text.String()
}

// slot names what a later declaration can replace.
func (b *background) slot(obj types.Object) string {
	if receiver := typecheck.Receiver(obj); receiver != nil {
		return fmt.Sprint(b.key(receiver.Obj()), ".", obj.Name())
	}
	return obj.Name()
}

func (b *background) index(d declaration) {
	for _, obj := range d.objects() {
		if _, again := b.owners[b.key(obj)]; !again { // a generic type is checked again for each new method
			b.owners[b.key(obj)] = len(b.all)
		}
		b.newest[b.slot(obj)], b.latest[b.family(obj)] = obj, obj
	}
	b.all = append(b.all, d)
}

// version returns what a use of obj reaches now: a redefined function takes over its callers.
func (b *background) version(obj types.Object) types.Object {
	if latest, ok := b.latest[b.family(obj)].(*types.Func); ok {
		return latest
	}
	return obj
}

// methodsOf returns the methods that a type has now.
func (b *background) methodsOf(obj types.Object) (methods []types.Object) {
	for _, method := range b.newest {
		if receiver := typecheck.Receiver(method); receiver != nil && b.key(receiver.Obj()) == b.key(obj) {
			methods = append(methods, method)
		}
	}
	return methods
}

func (b *background) choose(obj types.Object) {
	obj = b.version(obj)
	i, ok := b.owners[b.key(obj)]
	if !ok || b.chosen[i] || b.replacedByCode(obj) {
		return
	}
	b.chosen[i] = true
	d := b.all[i]
	for _, obj := range d.objects() {
		if b.key(b.newest[b.slot(obj)]) != b.key(obj) || slices.Contains(b.defined, obj.Name()) {
			if typecheck.Receiver(obj) == nil && obj.Name() != "_" {
				b.declared[b.key(obj)] = b.claim(obj.Name() + "_old")
				b.declared[b.family(obj)] = b.declared[b.key(obj)]
			}
		}
		for _, method := range b.methodsOf(obj) {
			b.choose(method)
		}
	}
	for node := range ast.Preorder(d.Node) {
		if name, ok := node.(*ast.Ident); ok && d.unit.Info.Uses[name] != nil && typecheck.Receiver(d.unit.Info.Uses[name]) == nil {
			b.choose(d.unit.Info.Uses[name])
		}
	}
}

// replacedByCode reports whether the code redefines a function or method, and so takes its place.
func (b *background) replacedByCode(obj types.Object) bool {
	name := obj.Name()
	if receiver := typecheck.Receiver(obj); receiver != nil {
		name = receiver.Obj().Name()
		if slices.Contains(b.defined, name) || b.key(b.newest[name]) != b.key(receiver.Obj()) {
			return false
		}
		name += "." + obj.Name()
	}
	fn, isFunction := obj.(*types.Func)
	if now, ok := b.checker.Lookup(name).(*types.Func); ok && isFunction && b.checker.Original(now) != b.checker.Original(fn) {
		return false // with another signature
	}
	return isFunction && b.newest[b.slot(obj)] == obj && slices.Contains(b.defined, name)
}

// write gives a variable of the prompt as the package-level variable that it is.
func (b *background) write(d declaration) (text string) {
	switch define, variables := assigned(d.unit, d.Item); {
	case d.Result != nil:
		text = b.text(d.unit, d.Node, nil)
		if tuple, ok := d.unit.Info.TypeOf(d.Node.(*ast.ExprStmt).X).(*types.Tuple); ok {
			text = strings.Repeat(", _", tuple.Len()-1) + " = " + text
		} else {
			text = " = " + text
		}
		text = "var " + b.of(d.Result) + text
	case define != nil:
		edits := respelling{define.TokPos: "="}
		for _, left := range define.Lhs {
			name := left.(*ast.Ident)
			if obj := d.unit.Info.ObjectOf(name); slices.Contains(variables, obj) && !slices.Contains(d.Declares, obj) {
				edits[name.Pos()] = "_" // it only assigned to this one
			}
		}
		text = "var " + b.text(d.unit, define, edits)
	default:
		text = b.text(d.unit, d.Node, nil)
	}
	for _, obj := range d.objects() {
		if name := b.of(obj); name != obj.Name() {
			text += fmt.Sprintf(" // %s was called %s, until that was declared again", name, obj.Name())
		}
	}
	return text
}

// packageCalled returns the package from which code selects under a name, or nil.
func (b *background) packageCalled(name, code string) *types.Package {
	var members []string
	tokens, _ := lexer.Tokens(code)
	for i, t := range tokens[:max(0, len(tokens)-2)] {
		if code[t.Start:t.End] == name && tokens[i+1].Token == token.PERIOD {
			members = append(members, code[tokens[i+2].Start:tokens[i+2].End])
		}
	}
	if members == nil {
		return nil
	}
	if imported, ok := b.checker.Lookup(name).(*types.PkgName); ok {
		return imported.Imported()
	}
	return b.checker.Implicit(name, members...)
}

// unusualImports leaves out the packages that loose source gets without asking, and those that code imports.
func (b *background) unusualImports(code string) (text string) {
	for _, path := range slices.Sorted(maps.Keys(b.imported)) {
		entries := catalog.ByName(b.packages[path])
		usual := len(entries) > 0 && entries[0].Path == path
		if !usual && !strings.Contains(code, strconv.Quote(path)) {
			text += "import " + b.importSpec(path)
		}
	}
	return text
}
