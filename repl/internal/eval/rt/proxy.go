package rt

import (
	"container/heap"
	"fmt"
	"io"
	"math/rand"
	"os"
	"reflect"
	"sync"

	"queenslab/repl/internal/eval/erase"
)

// Go cannot make methods at run time, so a box reaches compiled code through
// one of a few fixed proxies. Each has only the methods that belong together:
// compiled code probes for optional ones, and must not find any that the
// user's type lacks.
type (
	proxy         struct{ box Box }
	errorProxy    struct{ proxy }
	heapProxy     struct{ proxy }
	streamProxy   struct{ proxy }
	lockerProxy   struct{ proxy }
	pictureProxy  struct{ proxy }
	sourceProxy   struct{ proxy }
	source64Proxy struct{ sourceProxy }
	anyProxy      interface{ unbox() Box }
)

func (p proxy) unbox() Box { return p.box }

func proxies(box Box) []any {
	p := proxy{box}
	return []any{errorProxy{p}, heapProxy{p}, streamProxy{p}, lockerProxy{p}, pictureProxy{p}, flagProxy{p}, sourceProxy{p}, source64Proxy{sourceProxy{p}}}
}

// CanImplement reports whether a type of the user's can be given to compiled code as the interface t.
func CanImplement(t reflect.Type) bool {
	_, ok := proxyFor(Box{}, t)
	return ok
}

func proxyFor(box Box, t reflect.Type) (any, bool) {
	for _, p := range append([]any{box}, proxies(box)...) {
		if reflect.TypeOf(p).Implements(t) {
			return p, true
		}
	}
	return nil, false
}

// Unimplementable is the refusal of an interface for which there is no proxy.
func Unimplementable(t reflect.Type) erase.Unsupported {
	return erase.Unsupported("passing a type of your own to compiled code as " + t.String())
}

// implement returns x in a form that implements the compiled interface t.
func (m *Machine) implement(x any, t reflect.Type) reflect.Value {
	switch x := x.(type) {
	case *os.File:
		if s := reflect.ValueOf(stream{m, x}); t.NumMethod() > 0 && s.Type().Implements(t) {
			return s
		}
	case Box:
		p, ok := proxyFor(x, t)
		if !ok {
			panic(FatalError(Unimplementable(t).Error()))
		}
		switch fixed := p.(type) {
		case streamProxy:
			p = withOptionalMethods(fixed)
		case sourceProxy:
			if fixed.has("Uint64") {
				p = source64Proxy{fixed}
			}
		}
		return reflect.ValueOf(p)
	}
	return reflect.ValueOf(x)
}

// Undisguise undoes implement.
func (m *Machine) Undisguise(x any) any {
	switch x := x.(type) {
	case anyProxy:
		return x.unbox()
	case stream:
		return x.file
	}
	return x
}

// AsError returns one of the program's errors as compiled code takes it.
func (m *Machine) AsError(x any) error {
	if x == nil {
		return nil
	}
	return m.implement(x, reflect.TypeFor[error]()).Interface().(error)
}

// proxied has the signature of each method that a proxy calls.
type proxied interface {
	error
	fmt.Stringer
	heap.Interface
	io.ReadWriteCloser
	io.StringWriter
	io.WriterTo
	io.ReaderFrom
	io.RuneScanner
	sync.Locker
	rand.Source64
	Unwrap() error
	Timeout() bool
	HTML() string
	Set(string) error
	IsBoolFlag() bool
}

var proxiedTypes = sync.OnceValue(func() map[string]reflect.Type {
	signatures := map[string]reflect.Type{}
	for method := range reflect.TypeFor[proxied]().Methods() {
		signatures[method.Name] = method.Type
	}
	return signatures
})

func (p proxy) method(name string) *Method { return p.box.typedMethod(name, proxiedTypes()[name]) }
func (p proxy) has(name string) bool       { return p.method(name) != nil }

func (p proxy) call(name string, args ...any) (results []reflect.Value) {
	method := p.method(name)
	if method == nil {
		panic(lostMethod(p.box, name))
	}
	p.box.m.foregroundJob().reenter(method.Function, func(c Call) {
		results = c.CallMethod(p.box, method, Values(args...)...)
	})
	return results
}

func (p proxy) transfer(name string, data any) (int, error) {
	results := p.call(name, data)
	return int(results[0].Int()), p.box.m.AsError(results[1].Interface())
}

func (p proxy) Format(s fmt.State, verb rune) {
	if precision, ok := s.Precision(); ok && precision == 0 && verb == 'v' {
		return // how errorf wraps an error without printing it again
	}
	p.box.Format(s, verb)
}

func (p errorProxy) Error() string { return p.call("Error")[0].String() }

// Unwrap serves compiled code that looks into errors. The program's own errors.Is and errors.As see boxes.
func (p errorProxy) Unwrap() error {
	if !p.has("Unwrap") {
		return nil
	}
	return p.box.m.AsError(p.call("Unwrap")[0].Interface())
}

// String makes a box a fmt.Stringer. Package context asks any key or value for
// this method, and uses the name of the type where there is none.
func (b Box) String() string {
	if p := (proxy{b}); p.has("String") {
		return p.call("String")[0].String()
	}
	return b.Type.Name
}

func (p heapProxy) Len() int           { return int(p.call("Len")[0].Int()) }
func (p heapProxy) Less(i, j int) bool { return p.call("Less", i, j)[0].Bool() }
func (p heapProxy) Swap(i, j int)      { p.call("Swap", i, j) }
func (p heapProxy) Push(x any)         { p.call("Push", AsInterface(x)) }
func (p heapProxy) Pop() any           { return p.call("Pop")[0].Interface() }

func (p streamProxy) Read(data []byte) (int, error)  { return p.transfer("Read", data) }
func (p streamProxy) Write(data []byte) (int, error) { return p.transfer("Write", data) }
func (p streamProxy) Close() error                   { return p.box.m.AsError(p.call("Close")[0].Interface()) }

func (p lockerProxy) Lock()   { p.call("Lock") }
func (p lockerProxy) Unlock() { p.call("Unlock") }

func (p pictureProxy) HTML() string   { return p.call("HTML")[0].String() }
func (p pictureProxy) String() string { return p.box.String() }

func (p sourceProxy) Int63() int64     { return p.call("Int63")[0].Int() }
func (p sourceProxy) Seed(seed int64)  { p.call("Seed", seed) }
func (p source64Proxy) Uint64() uint64 { return p.call("Uint64")[0].Uint() }

// Format prints a box that compiled code has come across.
func (b Box) Format(s fmt.State, verb rune) {
	b.m.foregroundJob().reenter(&formatting, func(c Call) {
		fmt.Fprint(s, b.m.Library.Sprintf(c, fmt.FormatString(s, verb), b))
	})
}

// formatting stands for Box.Format in the count of calls from compiled code.
var formatting Function

// MarshalJSON writes a box that package json has come across inside a value that it knows.
func (b Box) MarshalJSON() (data []byte, err error) {
	b.m.foregroundJob().reenter(&formatting, func(c Call) { data, err = b.m.Library.EncodeJSON(c, b) })
	return data, err
}

// IsStandIn reports whether values of type t only stand for those of the program.
func IsStandIn(t reflect.Type) bool {
	return t == boxType || t == reflect.TypeFor[stream]() || t.Implements(reflect.TypeFor[anyProxy]())
}

type flagProxy struct{ proxy }

func (p flagProxy) Set(text string) error {
	return p.box.m.AsError(p.call("Set", text)[0].Interface())
}

func (p flagProxy) IsBoolFlag() bool { return p.has("IsBoolFlag") && p.call("IsBoolFlag")[0].Bool() }

func (p flagProxy) String() string {
	if p.box.Type == nil {
		return ""
	}
	return p.box.String()
}
