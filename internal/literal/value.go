// Package literal writes a value as Go source. Unless it is asked to, it never calls the program's own methods,
// which might change something. It imports only the standard library, so that any program can carry it.
package literal

import (
	"embed"
	"iter"
	"reflect"
	"runtime"
	"strings"
)

// Source holds this package, for a program that is compiled away from the module.
//
//go:embed value.go write.go
var Source embed.FS

// A Value is a value of a program. In compiled code that is a [reflect.Value].
// The evaluator holds values in another form, and knows their types apart from them.
type Value interface {
	Kind() reflect.Kind
	// Raw is addressable. It tells a number, a string, a length or an address, and whether it is nil.
	Raw() reflect.Value
	// TypeName spells the type as the program would.
	TypeName() string
	// IsCompiled reports whether Raw has the value's real type, with its methods.
	IsCompiled() bool
	Elem() Value // of a pointer or an interface
	Index(i int) Value
	Field(i int) (name string, value Value)
	Entries() iter.Seq2[Value, Value]
	FuncName() string // as the runtime gives it
}

// Of returns the Value of x, which must not be nil.
func Of(x any) Value { return Reflect(reflect.ValueOf(x)) }

// Reflect returns v as a Value.
func Reflect(v reflect.Value) Value {
	if v.CanAddr() {
		return reflected{reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()} // opens an unexported field
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return reflected{copied}
}

// SpellType turns a type's name as %T prints it into the one that the program would write.
func SpellType(name string) string { return respell.Replace(name) }

var respell = strings.NewReplacer("main.", "", "interface {}", "any", "struct {", "struct{")

type reflected struct{ reflect.Value }

func (v reflected) Raw() reflect.Value { return v.Value }
func (v reflected) TypeName() string   { return SpellType(v.Type().String()) }
func (v reflected) IsCompiled() bool   { return true }
func (v reflected) Elem() Value        { return Reflect(v.Value.Elem()) }
func (v reflected) Index(i int) Value  { return Reflect(v.Value.Index(i)) }
func (v reflected) FuncName() string   { return runtime.FuncForPC(v.Pointer()).Name() }

func (v reflected) Field(i int) (string, Value) {
	return v.Type().Field(i).Name, Reflect(v.Value.Field(i))
}

func (v reflected) Entries() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for key, elem := range v.Seq2() {
			if !yield(Reflect(key), Reflect(elem)) {
				return
			}
		}
	}
}
