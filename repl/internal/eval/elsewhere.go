package eval

import (
	"context"
	"go/token"
	"go/types"
	"reflect"
	"unsafe"

	"queenslab/internal/literal"
	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/transfer"
)

// Units returns the parts of the input, as they were checked.
func (input *Input) Units() []*typecheck.Unit { return input.units }

// Discard forgets the input that was compiled last, in place of running it.
func (s *Session) Discard() {
	s.Inspect(func(c *typecheck.Checker) { c.Rollback(0) })
}

// Adopt is for the input that was compiled last, if it has been run elsewhere and its variables have been set.
// It shows the values of some variables, if there are any, as those of a bare expression.
func (s *Session) Adopt(ctx context.Context, input *Input, shown []*types.Var) error {
	lastIsError := false
	for i, unit := range input.units {
		input.code[i].Define()
		for _, item := range unit.Items {
			if item.Shown {
				lastIsError = endsInError(unit, item)
			}
		}
		for _, note := range unit.Notes {
			s.options.Note(note)
		}
	}
	input.Finished = input.units
	s.program.Lock()
	variables, kinds := make([]reflect.Value, len(shown)), make([]*erase.Type, len(shown))
	for i, v := range shown {
		variables[i], kinds[i] = s.program.Variable(v)
	}
	s.program.ReleaseVariables()
	s.program.Unlock()
	if shown == nil {
		return nil
	}
	job := s.machine.Begin()
	_ = job.Run(ctx, rt.Native(nil, func(c rt.Call) []reflect.Value {
		values := make([]any, len(shown))
		for i := range values {
			values[i] = c.Wrap(variables[i], kinds[i])
		}
		return s.present(c, values, lastIsError)
	}))
	return s.describe(job.End())
}

// A Porter describes the session's values to package transfer.
type Porter struct {
	s       *Session
	types   map[*erase.Type]*transfer.Type
	origins map[*transfer.Type]types.Type
}

// NewPorter returns one for a session.
func NewPorter(s *Session) *Porter {
	return &Porter{s, map[*erase.Type]*transfer.Type{}, map[*transfer.Type]types.Type{}}
}

// Link returns a link with no variables yet.
func (p *Porter) Link() *transfer.Link {
	return &transfer.Link{Unbox: func(x any) (reflect.Value, *transfer.Type) {
		if box, ok := x.(rt.Box); ok {
			return reflect.ValueOf(box.Value), p.describe(box.Type)
		}
		return reflect.ValueOf(x), transfer.Of(reflect.TypeOf(x))
	}}
}

// Variable describes one of the user's variables.
func (p *Porter) Variable(name string, v *types.Var) transfer.Variable {
	p.s.program.Lock()
	defer p.s.program.Unlock()
	value, t := p.s.program.Variable(v)
	return transfer.Variable{Name: name, Address: value.Addr().UnsafePointer(), Type: p.describe(t)}
}

// Function returns one of the user's functions as a value.
func (p *Porter) Function(fn *types.Func) unsafe.Pointer {
	p.s.program.Lock()
	defer p.s.program.Unlock()
	return p.s.program.Function(fn)
}

// Position returns where a function value was written, if it is a literal that captures nothing.
func (p *Porter) Position(function unsafe.Pointer) token.Pos {
	if closure := (*rt.Closure)(function); closure == &closure.Function.Closure {
		return closure.Function.Pos
	}
	return token.NoPos
}

// Sentinel returns the value of a library's variable of type error.
func (p *Porter) Sentinel(v *types.Var) (err error) {
	err, _ = reflect.TypeAssert[error](p.s.library.Variable(v))
	return err
}

// Dynamic describes a type as an interface holds it. It returns nil if the interpreter has no such type.
func (p *Porter) Dynamic(t types.Type) (described *transfer.Type) {
	defer func() {
		if r := recover(); r != nil {
			if _, unsupported := r.(erase.Unsupported); !unsupported {
				panic(r)
			}
		}
	}()
	erased := p.s.machine.Describe(t)
	if !erased.Boxed && !erased.Plain {
		return nil // in an interface it is converted for compiled code
	}
	return p.describe(erased)
}

// TypeOf undoes the describing of a type that an interface holds, or returns nil.
func (p *Porter) TypeOf(t *transfer.Type) types.Type { return p.origins[t] }

func (p *Porter) describe(t *erase.Type) *transfer.Type {
	if known := p.types[t]; known != nil {
		return known
	}
	if t.Plain && !t.Boxed && t.Kind != reflect.Interface {
		return transfer.Of(t.Exact)
	}
	d := &transfer.Type{Name: literal.SpellType(t.Name), Kind: t.Kind, Rep: t.View}
	d.Box = func(v reflect.Value) any {
		box := p.s.machine.EmptyBox(t)
		box.Value = t.Close(v).Interface()
		return box
	}
	p.types[t], p.origins[d] = d, t.Go // before its parts, which may lead back to it
	if t.Compiled {
		d.Fields = transfer.Of(t.Rep).Fields
	}
	for _, field := range t.Fields {
		d.Fields = append(d.Fields, p.describe(field.Type))
	}
	if t.Key != nil {
		d.Key = p.describe(t.Key)
	}
	if t.Elem != nil {
		d.Elem = p.describe(t.Elem)
	}
	return d
}
