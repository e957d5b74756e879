// Package stdlib joins a program's calls to the compiled packages that it imports.
//
// Most calls go straight through. The rest get a stand-in, written here, because the real
// function would misread a value of the program's own type (fmt, json, errors, reflect), is
// generic and so has no compiled form (slices, maps), would act on the whole process (os, log,
// flag), or would wait where no interrupt can reach it (sync, time). In a sealed session, what
// could reach the host is refused or confined to one folder: see seal.go.
package stdlib

import (
	"context"
	"flag"
	"fmt"
	"go/types"
	"log"
	"os"
	"reflect"
	"strings"
	"sync"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/step"
)

// A Library is the packages of one session, with the state that a process has only once.
type Library struct {
	// Provide, if it is set, may implement a function of a package from outside the catalog.
	Provide func(name string, sig rt.Signature) *rt.Function

	machine *rt.Machine
	stepper step.Runner
	folder  *folder // nil unless the session is sealed

	args   []string
	files  rt.Files // the variables of package os, which a program may set
	logger *log.Logger
	flags  *flag.FlagSet
	usage  func()

	pointers, objects sync.Map // *erase.Type → that of a pointer to it, and its []jsonField
	decoders          sync.Map // *json.Decoder → *jsonOptions
	variables         sync.Map // name → reflect.Value, in a sealed session
}

// Options say what a program finds around it.
type Options struct {
	Args []string
	// Stepper runs the programs that are given to package scope.
	Stepper step.Runner
	// Seal, unless it is nil, is all that programs can reach of the host. Its name must be absolute.
	Seal *os.Root
}

// New gives a machine its library.
func New(m *rt.Machine, options Options) *Library {
	l := &Library{machine: m, stepper: options.Stepper, args: options.Args}
	l.files = rt.Files{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if options.Seal != nil {
		l.folder = &folder{options.Seal}
		l.files = rt.Files{Stdin: closedFile(), Stdout: closedFile(), Stderr: closedFile()}
	}
	m.Library, m.Files = l, l.files
	l.logger = log.New(m.Stream(l.files.Stderr), "", log.LstdFlags)
	l.ResetFlags()
	return l
}

func library(c rt.Call) *Library { return c.Machine().Library.(*Library) }

// Function returns a function of a compiled package.
func (l *Library) Function(obj *types.Func, sig rt.Signature) *rt.Function {
	fn, ok := host.Value(obj)
	if !ok {
		panic(erase.Unsupported(obj.Pkg().Name() + "." + obj.Name()))
	}
	if f := l.asMethod(obj.Pkg().Path(), obj.Name(), sig); f != nil {
		l.checkSeal(obj.Pkg().Path(), obj.Name())
		return f
	}
	var twin reflect.Value
	if other := obj.Pkg().Scope().Lookup(obj.Name() + "Context"); other != nil {
		twin, _ = host.Value(other)
	}
	return l.link(obj.Pkg().Path(), obj.Name(), sig, fn, twin, 0)
}

// Method returns a method of the compiled type t.
func (l *Library) Method(t reflect.Type, name string, sig rt.Signature) *rt.Function {
	method, ok := t.MethodByName(name)
	if !ok {
		panic(erase.Unsupported(fmt.Sprintf("the method %s of %s", name, t)))
	}
	if t == reflect.TypeFor[ownType]() {
		return l.link("reflect", "rtype."+name, sig, method.Func, reflect.Value{}, 1)
	}
	twin, _ := t.MethodByName(name + "Context")
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return l.link(t.PkgPath(), t.Name()+"."+name, sig, method.Func, twin.Func, 1)
}

// CheckInvoke refuses, before anything runs, a call through an interface that could only be refused later.
func CheckInvoke(method *types.Func) {
	if method.Pkg() != nil && method.Pkg().Path() == "reflect" && !isOffered("reflect", "Type."+method.Name()) {
		panic(erase.Unsupported("reflect.Type." + method.Name()))
	}
}

// isOffered reports whether any session has a name that the catalog binds.
func isOffered(path, name string) bool {
	return path != "reflect" || isHarmlessReflect(name) || replacement("reflect."+name) != nil
}

// Variable returns a variable of a compiled package.
func (l *Library) Variable(obj types.Object) reflect.Value {
	l.checkSeal(obj.Pkg().Path(), obj.Name())
	name := obj.Pkg().Path() + "." + obj.Name()
	own := map[string]any{
		"os.Args": &l.args, "os.Stdin": &l.files.Stdin, "os.Stdout": &l.files.Stdout, "os.Stderr": &l.files.Stderr,
		"flag.CommandLine": &l.flags, "flag.Usage": &l.usage,
	}
	if pointer, ok := own[name]; ok {
		return reflect.ValueOf(pointer).Elem()
	}
	v, ok := host.Value(obj)
	if !ok {
		panic(erase.Unsupported(obj.Pkg().Name() + "." + obj.Name()))
	}
	if l.folder != nil {
		return l.ownCopy(name, v)
	}
	return v
}

var contextType = reflect.TypeFor[context.Context]()

// link chooses what a call of fn really calls: a replacement; or, in our own
// packages, the twin that takes a context at the given place, so that it can be interrupted.
func (l *Library) link(path, name string, sig rt.Signature, fn, twin reflect.Value, contextAt int) *rt.Function {
	if !isOffered(path, name) {
		panic(erase.Unsupported(path + "." + name))
	}
	standIn := l.sealedReplacement(path + "." + name)
	if standIn == nil {
		l.checkSeal(path, name)
		standIn = replacement(path + "." + name)
	}
	name = path + "." + name
	if standIn != nil {
		return l.machine.Bind(sig, reflect.ValueOf(standIn), func(c rt.Call) reflect.Value { return reflect.ValueOf(c) })
	}
	if !rt.Convertible(fn.Type()) {
		panic(erase.Unsupported(name))
	}
	var f *rt.Function
	ours := strings.HasPrefix(path, "queenslab/")
	if ours && twin.IsValid() && twin.Type().In(contextAt) == contextType {
		f = l.machine.Bind(sig, contextFirst(twin, contextAt), func(c rt.Call) reflect.Value { return reflect.ValueOf(c.LastingContext()) })
	} else {
		f = l.machine.Bind(sig, fn, nil)
	}
	switch {
	case strings.HasPrefix(name, "flag.FlagSet."):
		return f.Around(keepingOutput)
	case ours && strings.HasSuffix(name, "Context"):
		return f.Around(func(c rt.Call, call func(rt.Call)) {
			if ctx, ok := c.Args[contextAt].Interface().(context.Context); ok {
				ctx, cancel := context.WithCancel(ctx)
				context.AfterFunc(c.Context(), cancel) // or an interrupt would leave the search running
				c.Args[contextAt] = rt.AsInterface(rt.Polite(ctx))
			}
			call(c)
		})
	case strings.HasPrefix(path, "queenslab/queens/check"):
		return f.Around(rt.InOwnJob)
	}
	f.Forwards(fn)
	return f
}

// contextFirst moves a method's context in front of its receiver.
func contextFirst(fn reflect.Value, at int) reflect.Value {
	if at == 0 {
		return fn
	}
	var ins, outs []reflect.Type
	for in := range fn.Type().Ins() {
		ins = append(ins, in)
	}
	for out := range fn.Type().Outs() {
		outs = append(outs, out)
	}
	ins[0], ins[at] = ins[at], ins[0]
	return reflect.MakeFunc(reflect.FuncOf(ins, outs, fn.Type().IsVariadic()), func(in []reflect.Value) []reflect.Value {
		in[0], in[at] = in[at], in[0]
		if fn.Type().IsVariadic() {
			return fn.CallSlice(in)
		}
		return fn.Call(in)
	})
}

// replacement returns what stands in for a compiled function that would
// misread a box, use the wrong stream, end the process or ignore an interrupt.
// It takes the Call, then the function's own parameters.
func replacement(name string) any {
	for _, find := range []func(string) any{fmtReplacement, scanReplacement, osReplacement, syncReplacement, timerReplacement, errorsReplacement, sortReplacement, reflectReplacement, stepperReplacement,
		tableReplacement, logReplacement, flagReplacement, jsonReplacement} {
		if f := find(name); f != nil {
			return f
		}
	}
	return nil
}
