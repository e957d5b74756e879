package rt

import (
	"context"
	"fmt"
	"go/types"
	"io"
	"os"
	"reflect"
	"sort"
	"strings"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host"
)

// Function returns a function of a compiled package.
func (m *Machine) Function(obj *types.Func, sig Signature) *Function {
	fn, ok := host.Value(obj)
	if obj.FullName() == "reflect.TypeOf" {
		panic(erase.Unsupported("%T prints a type, but reflect.TypeOf"))
	} else if !ok {
		panic(erase.Unsupported(obj.Pkg().Name() + "." + obj.Name()))
	}
	if f := m.asMethod(obj.Pkg().Path(), obj.Name(), sig); f != nil {
		return f
	}
	var twin reflect.Value
	if other := obj.Pkg().Scope().Lookup(obj.Name() + "Context"); other != nil {
		twin, _ = host.Value(other)
	}
	return m.link(obj.Pkg().Path(), obj.Name(), sig, fn, twin, 0)
}

// Method returns a method of the compiled type t.
func (m *Machine) Method(t reflect.Type, name string, sig Signature) *Function {
	method, ok := t.MethodByName(name)
	if !ok {
		panic(erase.Unsupported(fmt.Sprintf("the method %s of %s", name, t)))
	}
	twin, _ := t.MethodByName(name + "Context")
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return m.link(t.PkgPath(), t.Name()+"."+name, sig, method.Func, twin.Func, 1)
}

var contextType = reflect.TypeFor[context.Context]()

// link chooses what a call of fn really calls: a replacement; or, in our own
// packages, the twin that takes a context at the given place, so that it can be interrupted.
func (m *Machine) link(path, name string, sig Signature, fn, twin reflect.Value, contextAt int) *Function {
	name = path + "." + name
	if replacement := replacement(name); replacement != nil {
		return m.bind(sig, reflect.ValueOf(replacement), func(c Call) reflect.Value { return reflect.ValueOf(c) })
	}
	if !Convertible(fn.Type()) {
		panic(erase.Unsupported(name))
	}
	var f *Function
	if strings.HasPrefix(path, "queenslab/") && twin.IsValid() && twin.Type().In(contextAt) == contextType {
		f = m.bind(sig, contextFirst(twin, contextAt), func(c Call) reflect.Value {
			return reflect.ValueOf(politeContext{jobContext{context.Background(), c.G.job}})
		})
	} else {
		f = m.bind(sig, fn, nil)
	}
	switch {
	case startsTimer(name):
		return around(sig, f, func(c Call, call func(Call)) { m.hasTimers.Store(true); call(c) })
	case strings.HasPrefix(path, "queenslab/") && strings.HasSuffix(name, "Context"):
		return around(sig, atHome(sig, f, path == "queenslab/queens/check"), func(c Call, call func(Call)) {
			if ctx, ok := c.Args[contextAt].Interface().(context.Context); ok {
				ctx, cancel := context.WithCancel(ctx)
				context.AfterFunc(c.G.job.ctx, cancel) // or an interrupt would leave the search running
				c.Args[contextAt] = iface(politeContext{ctx})
			}
			call(c)
		})
	case path == "queenslab/queens/check":
		return atHome(sig, around(sig, f, inOwnJob), true)
	case path == "queenslab/queens":
		f = atHome(sig, f, false)
	}
	f.compiled = fn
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

// around returns f with wrapper deciding how it is called.
func around(sig Signature, f *Function, wrapper func(c Call, call func(Call))) *Function {
	return sig.Native(func(c Call) (results []reflect.Value) {
		wrapper(c, func(c Call) { results = f.native(c) })
		return results
	})
}

// atHome serves package check, which goes by the goroutine to tell its own calls from those of the function that it marks.
func atHome(sig Signature, f *Function, always bool) *Function {
	return sig.Native(func(c Call) []reflect.Value {
		if !always && !c.G.job.marked {
			return f.native(c)
		}
		call := c
		c.G.atHome(func() { f.runNative(call) })
		return nil
	})
}

// inOwnJob makes a call of package check. A check gives up on a function that
// hangs; with a job of its own, that function is then stopped too.
func inOwnJob(c Call, call func(Call)) {
	m := c.machine()
	job := m.newJob(c.G.job.ctx)
	job.marked = true
	g := job.newG()
	m.live.Add(1) // the check's own clock will end a deadlock
	defer func() {
		m.live.Add(-1)
		g.release()
		job.stop(ErrInterrupted)
	}()
	c.G = g
	call(c)
}

func startsTimer(name string) bool {
	switch name {
	case "time.After", "time.Tick", "time.NewTimer", "time.NewTicker",
		"context.WithTimeout", "context.WithTimeoutCause", "context.WithDeadline", "context.WithDeadlineCause":
		return true
	}
	return false
}

// replacement returns what stands in for a compiled function that would
// misread a box, use the wrong stream, end the process or ignore an interrupt.
// It takes the Call, then the function's own parameters.
func replacement(name string) any {
	for _, find := range []func(string) any{fmtReplacement, scanReplacement, osReplacement, syncReplacement, errorsReplacement, reflectingReplacement, stepperReplacement,
		logReplacement, flagReplacement, jsonReplacement} {
		if f := find(name); f != nil {
			return f
		}
	}
	return nil
}

func (c Call) stream(file *os.File) stream { return stream{c.machine(), file} }

// write is skipped after an interrupt, so that nothing lands on the next prompt.
func (c Call) write(w io.Writer, text string) (int, error) {
	c.check()
	return w.Write([]byte(text))
}

func fmtReplacement(name string) any {
	switch name {
	case "fmt.Sprint":
		return func(c Call, a []any) string { return c.sprint(a, false) }
	case "fmt.Sprintln":
		return func(c Call, a []any) string { return c.sprint(a, true) }
	case "fmt.Sprintf":
		return func(c Call, f string, a []any) string { return c.sprintf(f, a, nil) }
	case "fmt.Print":
		return func(c Call, a []any) (int, error) { return c.write(c.stream(os.Stdout), c.sprint(a, false)) }
	case "fmt.Println":
		return func(c Call, a []any) (int, error) { return c.write(c.stream(os.Stdout), c.sprint(a, true)) }
	case "fmt.Printf":
		return func(c Call, f string, a []any) (int, error) {
			return c.write(c.stream(os.Stdout), c.sprintf(f, a, nil))
		}
	case "fmt.Fprint":
		return func(c Call, w io.Writer, a []any) (int, error) { return c.write(w, c.sprint(a, false)) }
	case "fmt.Fprintln":
		return func(c Call, w io.Writer, a []any) (int, error) { return c.write(w, c.sprint(a, true)) }
	case "fmt.Fprintf":
		return func(c Call, w io.Writer, f string, a []any) (int, error) { return c.write(w, c.sprintf(f, a, nil)) }
	case "fmt.Append":
		return func(c Call, b []byte, a []any) []byte { return append(b, c.sprint(a, false)...) }
	case "fmt.Appendln":
		return func(c Call, b []byte, a []any) []byte { return append(b, c.sprint(a, true)...) }
	case "fmt.Appendf":
		return func(c Call, b []byte, f string, a []any) []byte { return append(b, c.sprintf(f, a, nil)...) }
	case "fmt.Errorf":
		return Call.errorf
	}
	return nil
}

func (c Call) exit(status int) {
	c.G.job.current().stop(Exit(status))
	panic(unwinding{})
}

func osReplacement(name string) any {
	switch name {
	case "os.Exit":
		return Call.exit
	case "os.File.Write":
		return func(c Call, f *os.File, p []byte) (int, error) { return c.stream(f).Write(p) }
	case "os.File.WriteString":
		return func(c Call, f *os.File, s string) (int, error) { return c.write(c.stream(f), s) }
	case "os.File.Read":
		return func(c Call, f *os.File, p []byte) (int, error) { return c.stream(f).Read(p) }
	case "os.File.Close":
		return func(_ Call, f *os.File) error {
			if f == stdin || f == stdout || f == stderr {
				return nil // the prompt still needs them
			}
			return f.Close()
		}
	}
	return nil
}

func reflectingReplacement(name string) any {
	switch name {
	case "reflect.DeepEqual":
		return func(c Call, x, y any) bool { return comparison{}.interfaces(c, x, y) }
	case "sort.Slice":
		return func(c Call, x any, _ func(i, j int) bool) { sort.Slice(raw(x), c.less()) }
	case "sort.SliceStable":
		return func(c Call, x any, _ func(i, j int) bool) { sort.SliceStable(raw(x), c.less()) }
	case "sort.SliceIsSorted":
		return func(c Call, x any, _ func(i, j int) bool) bool { return sort.SliceIsSorted(raw(x), c.less()) }
	}
	return nil
}

// less returns the second argument of sort.Slice, in a form that allocates nothing.
func (c Call) less() func(i, j int) bool {
	var pair [2]int
	less, args := c.repeated(closureOf(c.Args[1])), values(reflect.ValueOf(&pair[0]).Elem(), reflect.ValueOf(&pair[1]).Elem())
	return func(i, j int) bool {
		pair = [2]int{i, j}
		return less(args...).Bool()
	}
}

// Variable returns a variable of a compiled package.
func (m *Machine) Variable(obj types.Object) reflect.Value {
	if own, ok := map[string]any{"os.Args": &m.Args, "flag.CommandLine": &m.flags, "flag.Usage": &m.usage}[obj.Pkg().Path()+"."+obj.Name()]; ok {
		return reflect.ValueOf(own).Elem()
	}
	v, ok := host.Value(obj)
	if !ok {
		panic(erase.Unsupported(obj.Pkg().Name() + "." + obj.Name()))
	}
	return v
}
