package lower

import (
	"fmt"
	"go/format"
	"go/token"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/traefik/yaegi/interp"
	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// A batch is a set of functions that go to yaegi as one file. Each batch gets
// an interpreter of its own: compiling an input then cannot disturb goroutines
// that are running, nor get slower as the session grows.
type batch struct {
	*Program
	whole bool      // nothing in it will be redefined
	pos   token.Pos // the last place in the user's code that was reached

	queue   []*ssa.Function
	members map[*ssa.Function]member
	symbols map[string]reflect.Value
	names   map[any]string
	helpers map[any]*rt.Function
	sites   []rt.Site
	ops     []rt.Op
	opNotes map[string]string
}

type member struct {
	name   string
	handle *rt.Function
}

func (p *Program) newBatch(whole bool) *batch {
	b := &batch{Program: p, whole: whole, members: map[*ssa.Function]member{}, names: map[any]string{}, helpers: map[any]*rt.Function{}, opNotes: map[string]string{}}
	b.symbols = map[string]reflect.Value{
		"Link":  reflect.ValueOf((*rt.Link)(nil)),
		"Share": reflect.ValueOf(rt.Share),
		"At":    reflect.ValueOf(func(f rt.Link, site int) { rt.Goroutine(f).Passed(b.sites[site]) }),
		"Fail": reflect.ValueOf(func(f rt.Link, site, fault, index, length int) {
			rt.Goroutine(f).Fail(rt.Fault(fault), index, length)
			rt.Goroutine(f).Passed(b.sites[site])
		}),
	}
	return b
}

func (b *batch) add(fn *ssa.Function, handle *rt.Function) {
	b.members[fn] = member{fmt.Sprint("F", len(b.queue)), handle}
	b.queue = append(b.queue, fn)
}

// recoverRefusal, deferred, turns a failure to lower into an error and forgets the batch's functions.
func (b *batch) recoverRefusal(err *error) {
	r := recover()
	if r == nil {
		return
	}
	for fn := range b.members {
		delete(b.fixed, fn)
	}
	switch r.(type) {
	case erase.Unsupported, erase.Forbidden:
		*err = &Refusal{b.pos, r.(error)}
	default:
		*err = &Refusal{b.pos, rt.InternalError{Cause: r}}
	}
}

// export gives a host value a name in lowered code. Values with the same key, if it is not nil, share one.
func (b *batch) export(prefix string, key any, value func() reflect.Value) string {
	if name, ok := b.names[key]; ok {
		return name
	}
	v := value()
	name := fmt.Sprint(prefix, len(b.symbols))
	b.symbols[name] = v
	if key != nil {
		b.names[key] = name
	}
	return name
}

func (b *batch) constant(v reflect.Value) string {
	return b.export("K", nil, func() reflect.Value { return v })
}

func (b *batch) typeName(t reflect.Type) string {
	if t.PkgPath() == "" && t.Name() != "" {
		return t.Name()
	}
	return b.export("T", t, func() reflect.Value { return reflect.Zero(reflect.PointerTo(t)) })
}

// op returns the statement that performs an Op: a conversion of the frame to a type that carries its number.
// The note says what it does, in a listing.
func (b *batch) op(op rt.Op, note func() string) string {
	b.ops = append(b.ops, op)
	number := reflect.PointerTo(reflect.ArrayOf(len(b.ops)-1, reflect.TypeFor[struct{}]()))
	name := b.export("T", nil, func() reflect.Value { return reflect.Zero(reflect.PointerTo(number)) })
	if b.listing != nil {
		b.opNotes[name] = note()
	}
	return name + "(f)"
}

func (b *batch) convertHook(from, to reflect.Type) func(src, dest reflect.Value) {
	if from == reflect.TypeFor[rt.Link]() {
		return b.ops[to.Elem().Len()].Hook()
	}
	return rt.ConvertHook(from, to)
}

// source lowers every function of the batch, including those that it finds on the way.
func (b *batch) source() string {
	var out strings.Builder
	out.WriteString("package main\nimport . \"host\"\nvar beats int\n")
	for i := 0; i < len(b.queue); i++ {
		writeFunction(&out, b, b.queue[i])
	}
	return out.String()
}

// compile hands the batch to yaegi. The result gives the user's own functions their code.
func (b *batch) compile() (define func()) {
	if len(b.queue) == 0 {
		return func() {}
	}
	source := b.source()
	if b.listing != nil {
		b.list(source)
	}
	yaegi := interp.New(interp.Options{Stdout: io.Discard, Stderr: io.Discard})
	err := yaegi.Use(interp.Exports{
		"host/host":                      b.symbols,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(b.convertHook)},
	})
	if err == nil {
		_, err = yaegi.Eval(source)
	}
	if err != nil {
		panic(err)
	}
	compiled := yaegi.Symbols("main")["main"]
	install := func(declared bool) {
		for fn, m := range b.members {
			if (b.declaration(fn) != nil) == declared {
				m.handle.Code.Store(&rt.Code{Body: compiled[m.name].Interface().(func(rt.Link)), Wrapper: isWrapper(fn)})
			}
		}
	}
	install(false)
	return func() { install(true) }
}

// list writes the batch's source, with a comment for each name that the host supplies.
func (b *batch) list(source string) {
	var legend strings.Builder
	for _, fn := range b.queue {
		fmt.Fprintf(&legend, "// %s is %s\n", b.members[fn].name, fn)
	}
	for _, name := range slices.Sorted(maps.Keys(b.symbols)) {
		fmt.Fprintf(&legend, "// %s is %s\n", name, b.meaning(name))
	}
	tidy, err := format.Source([]byte(source))
	if err != nil {
		tidy = []byte(source) // yaegi is about to say what is wrong with it
	}
	fmt.Fprintf(b.listing, "%s%s\n", &legend, tidy)
}

func (b *batch) meaning(name string) string {
	switch v := b.symbols[name]; {
	case b.opNotes[name] != "":
		return b.opNotes[name]
	case name[0] == 'T' || name == "Link":
		return "the type " + v.Type().Elem().String()
	case v.Kind() == reflect.Func || rt.IsReference(v.Kind()):
		return "a " + v.Type().String()
	default:
		return fmt.Sprintf("%s(%#v)", v.Type(), v)
	}
}
