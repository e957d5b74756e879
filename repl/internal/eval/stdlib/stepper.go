package stdlib

import (
	"context"
	"iter"
	"reflect"

	"queenslab/internal/literal"
	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/scope"
	"queenslab/repl/step"
)

// stepperReplacement makes package scope run its programs on the evaluator.
func stepperReplacement(name string) any {
	run := func(c rt.Call, ctx context.Context, source string) *scope.Trace {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(c.Context(), cancel)()
		return scope.StepContext(step.WithRunner(ctx, library(c).stepper), source)
	}
	switch name {
	case "queenslab/repl/scope.Step":
		return func(c rt.Call, source string) *scope.Trace { return run(c, context.Background(), source) }
	case "queenslab/repl/scope.StepContext":
		return run
	}
	return nil
}

// Look shows the stepper what an interface of the program holds.
func Look(x any) literal.Value {
	if box, ok := x.(rt.Box); ok {
		return LookAt(reflect.ValueOf(box.Value), box.Type)
	}
	return literal.Of(x)
}

// LookAt is Look for a value of a known type.
func LookAt(v reflect.Value, t *erase.Type) literal.Value {
	if t.Plain && !t.Boxed && t.Kind != reflect.Interface {
		return literal.Reflect(erase.Cast(v, t.Exact))
	}
	return erased{literal.Reflect(t.Open(v)), t}
}

// An erased is a value whose reflect type is not the program's.
type erased struct {
	literal.Value
	t *erase.Type
}

func (v erased) Kind() reflect.Kind        { return v.t.Kind }
func (v erased) TypeName() string          { return literal.SpellType(v.t.Name) }
func (v erased) IsCompiled() bool          { return v.t.Rep == v.t.Exact && !v.t.Boxed }
func (v erased) Index(i int) literal.Value { return LookAt(v.Raw().Index(i), v.t.Elem) }
func (v erased) FuncName() string          { return rt.ClosureOf(v.Raw()).Function.Name }

func (v erased) Elem() literal.Value {
	if v.t.Kind == reflect.Interface {
		return Look(v.Raw().Interface())
	}
	return LookAt(v.Raw().Elem(), v.t.Elem)
}

func (v erased) Field(i int) (string, literal.Value) {
	if v.t.Compiled {
		return v.Value.Field(i)
	}
	return v.t.Fields[i].Name(), LookAt(v.Raw().Field(i), v.t.Fields[i].Type)
}

func (v erased) Entries() iter.Seq2[literal.Value, literal.Value] {
	return func(yield func(literal.Value, literal.Value) bool) {
		for key, elem := range v.Raw().Seq2() {
			if !yield(LookAt(key, v.t.Key), LookAt(elem, v.t.Elem)) {
				return
			}
		}
	}
}
