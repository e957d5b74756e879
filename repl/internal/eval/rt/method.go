package rt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"queenslab/repl/internal/eval/erase"
)

// A Method is a method of the value in an interface.
type Method struct {
	Type     *erase.Type // without the receiver
	Function *Function
	// Path leads from the value to the receiver, through embedded fields and pointers.
	Path []Step
}

// A Step is one move on the way to a method's receiver.
type Step func(reflect.Value) reflect.Value

// Dereference follows a pointer of type t.
func Dereference(t *erase.Type) Step {
	return func(v reflect.Value) reflect.Value {
		if v.IsNil() {
			nilDereference()
		}
		return reflect.NewAt(t.Elem.Rep, v.UnsafePointer()).Elem()
	}
}

// Receiver follows a pointer of type t to call a method that takes a value.
func Receiver(t *erase.Type, method string) Step {
	return func(v reflect.Value) reflect.Value {
		if v.IsNil() {
			panic(nilReceiver(t, method))
		}
		return Dereference(t)(v)
	}
}

func nilReceiver(t *erase.Type, method string) RuntimeError {
	_, short, _ := strings.Cut(t.Elem.Name, ".")
	return RuntimeError(fmt.Sprintf("value method %s.%s called using nil *%s pointer", t.Elem.Name, method, short))
}

// SelectField goes to field i of a struct, whose type is t.
func SelectField(i int, t *erase.Type) Step {
	return func(v reflect.Value) reflect.Value {
		field := erase.Addressable(v).Field(i)
		v = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem() // it may be unexported
		if t.Kind == reflect.Interface {
			return AsInterface(v.Interface())
		}
		return erase.Cast(v, t.Rep)
	}
}

// TakeAddress makes a pointer of type t.
func TakeAddress(t *erase.Type) Step {
	return func(v reflect.Value) reflect.Value { return t.Close(v.Addr()) }
}

type methodKey struct {
	receiver any // *erase.Type of a box, or else reflect.Type
	name     string
}

// ForgetMethods must be called when a type gains a method or has one redefined.
func (m *Machine) ForgetMethods() {
	m.methods.Clear()
	m.methodEdition.Add(1)
}

// boxMethod returns nil if there is no such method.
func (m *Machine) boxMethod(t *erase.Type, name string) *Method {
	key := methodKey{t, name}
	if known, ok := m.methods.Load(key); ok {
		return known.(*Method)
	}
	method, err := m.FindMethod(t, name)
	if err != nil {
		panic(FatalError(err.Error()))
	}
	m.methods.Store(key, method)
	return method
}

// EmptyBox returns a box with no value, of which to ask for the methods of t.
func (m *Machine) EmptyBox(t *erase.Type) Box { return Box{Type: t, m: m} }

// HasMethod reports whether the box has a method of that name, of any type.
func (b Box) HasMethod(name string) bool { return b.m.boxMethod(b.Type, name) != nil }

// Method returns a box's method only if it has the type of the given example function.
func (b Box) Method(name string, example any) *Method {
	return b.typedMethod(name, reflect.TypeOf(example))
}

func (b Box) typedMethod(name string, t reflect.Type) *Method {
	if method := b.m.boxMethod(b.Type, name); method != nil && method.Type.Exact == t {
		return method
	}
	return nil
}

// compiledMethod returns a method of a value that is held as itself, or nil.
func (m *Machine) compiledMethod(t reflect.Type, spec MethodSpec) *Method {
	key := methodKey{t, spec.Name}
	if known, ok := m.methods.Load(key); ok && known.(*Method).Type == spec.Type {
		return known.(*Method)
	}
	found, ok := t.MethodByName(spec.Name)
	if !ok || reflect.Zero(t).Method(found.Index).Type() != spec.Type.Exact {
		return nil
	}
	sig := Signature{append(CompiledTypes(t), spec.Type.Params...), spec.Type.Results}
	method := &Method{Type: spec.Type, Function: m.Library.Method(t, spec.Name, sig)}
	m.methods.Store(key, method)
	return method
}

// CompiledTypes begins a list of parameters with a receiver that is held as itself.
func CompiledTypes(t reflect.Type) []*erase.Type {
	return []*erase.Type{{Kind: t.Kind(), Rep: t, View: t, Exact: t}}
}

// method returns the method of x that meets spec, or nil.
func (m *Machine) method(x any, spec MethodSpec) *Method {
	box, ok := x.(Box)
	if !ok {
		return m.compiledMethod(reflect.TypeOf(x), spec)
	}
	if method := m.boxMethod(box.Type, spec.Name); method != nil && method.Type == spec.Type {
		return method
	}
	return nil
}

func (m *Machine) missingMethod(x any, specs []MethodSpec) string {
	for _, spec := range specs {
		if m.method(x, spec) == nil {
			return spec.Name[strings.LastIndexByte(spec.Name, '.')+1:]
		}
	}
	return ""
}

// CallMethod is Run, for a method of x.
func (c Call) CallMethod(x any, method *Method, args ...reflect.Value) []reflect.Value {
	return c.Run(&method.Function.Closure, append([]reflect.Value{method.receiver(x)}, args...)...)
}

func (method *Method) receiver(x any) reflect.Value {
	if box, ok := x.(Box); ok {
		x = box.Value
	}
	receiver := reflect.ValueOf(x)
	for _, step := range method.Path {
		receiver = step(receiver)
	}
	return receiver
}

// A methodCache has the first few methods that one Invoke has found since methods last changed.
type methodCache struct {
	edition int64
	types   []*erase.Type
	methods []*Method
}

// methodFinder returns [Machine.method] for one method, with a cache.
func methodFinder(spec MethodSpec) func(m *Machine, x any) *Method {
	var cache atomic.Pointer[methodCache]
	cache.Store(new(methodCache))
	return func(m *Machine, x any) *Method {
		box, boxed := x.(Box)
		known := cache.Load()
		if edition := m.methodEdition.Load(); known.edition != edition {
			known = &methodCache{edition: edition}
		}
		if i := slices.Index(known.types, box.Type); i >= 0 {
			return known.methods[i]
		}
		method := m.method(x, spec)
		if boxed && len(known.types) < 8 {
			cache.Store(&methodCache{known.edition, append(slices.Clip(known.types), box.Type), append(slices.Clip(known.methods), method)})
		}
		return method
	}
}

// A MethodCase is a method that has been written out at a call through an interface.
type MethodCase struct {
	Function *Function
	Live     *bool // false once it has been redefined
	// Shared variables: where that code expects its receiver, and whether it is to run.
	Receiver, Chosen int
}

// ChooseMethod looks at the interface in a shared variable, and says of each case whether it is the method to call.
// If one is, it sets the receiver. None is for a nil pointer.
func ChooseMethod(spec MethodSpec, cases []MethodCase, value int) Op {
	find := methodFinder(spec)
	return func(f *Frame) {
		defer f.call.G.catch() // finding a generic method may fail; the ordinary call that follows then unwinds
		for i := range cases {
			*variable[bool](f.shared[cases[i].Chosen]) = false
		}
		x := *variable[any](f.shared[value])
		box, boxed := x.(Box)
		if !boxed {
			return
		}
		method, receiver := find(f.call.Machine(), x), reflect.ValueOf(box.Value)
		if method == nil || method.Path != nil || box.Type.Kind == reflect.Pointer && receiver.IsNil() {
			return
		}
		for i := range cases {
			if c := &cases[i]; c.Function == method.Function && *c.Live {
				f.shared[c.Receiver].Set(receiver)
				*variable[bool](f.shared[c.Chosen]) = true
			}
		}
	}
}

// Invoke calls a method through an interface, which is its first argument.
func Invoke(spec MethodSpec) *Function {
	find := methodFinder(spec)
	return Native(erase.Reps(spec.Type.Results), func(c Call) []reflect.Value {
		x := c.Args[0].Interface()
		if x == nil {
			nilDereference()
		}
		method := find(c.Machine(), x)
		if method == nil {
			panic(lostMethod(x, spec.Name))
		}
		c.Args[0] = method.receiver(x)
		method.Function.run(c)
		return nil
	})
}

// lostMethod is the failure of a call to a method that has been redefined with another signature.
func lostMethod(x any, name string) *Panic {
	return FatalError(TypeName(x) + " no longer has the method " + name + " that it had when it was stored")
}
