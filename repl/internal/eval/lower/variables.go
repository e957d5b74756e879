package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"unsafe"
	"weak"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/typecheck"
)

// A variable is the memory of one of the user's. Once it has lost its name, it lasts only as long
// as some code uses it. That code may yet be written out in a caller, which must find the same memory.
type variable struct {
	named   unsafe.Pointer
	unnamed weak.Pointer[byte]
	pinned  bool // code that has still to be lowered may use it
}

// Variable returns the variable of the user's that obj stands for.
func (p *Program) Variable(obj types.Object) (reflect.Value, *erase.Type) {
	t := p.types.Of(obj.Type())
	v := p.variable(obj)
	if v.named == nil {
		v.named = unsafe.Pointer(v.unnamed.Value())
	}
	if v.named == nil {
		if t.Rep.Size() > rt.MaxMemory {
			panic(erase.Unsupported(fmt.Sprintf("a variable of more than %d GB", rt.MaxMemory>>30)))
		}
		v.named = reflect.New(t.Rep).UnsafePointer()
	}
	return reflect.NewAt(t.Rep, v.named).Elem(), t
}

func (p *Program) variable(obj types.Object) *variable {
	if p.variables[obj] == nil {
		p.variables[obj] = new(variable)
	}
	return p.variables[obj]
}

// pinVariables keeps those that a unit with a generic function uses, since any later input may make an instance of it.
func (p *Program) pinVariables(u *typecheck.Unit) {
	for _, obj := range u.Info.Uses {
		if v, ok := obj.(*types.Var); ok && v.Kind() != types.FieldVar {
			p.variable(obj).pinned = true
		}
	}
}

// ReleaseVariables lets go of the variables that the session can no longer name.
func (p *Program) ReleaseVariables() {
	for obj, v := range p.variables {
		if v.pinned || obj.Pkg().Path() != "main" || p.checker.Lookup(obj.Name()) == obj {
			continue
		}
		if v.named != nil {
			v.named, v.unnamed = nil, weak.Make((*byte)(v.named))
		} else if v.unnamed.Value() == nil {
			delete(p.variables, obj)
		}
	}
}

// forgetCode drops the program's own hold on a unit's functions that nothing can name: its steps, and function
// literals. Whatever calls them holds them, and when that goes, so do the variables that they use.
func (b *batch) forgetCode(u *typecheck.Unit, init *ssa.Function) {
	for fn := range b.members {
		if fn.Parent() != nil || outermost(fn).Pkg == init.Pkg && fn.Synthetic != "" {
			delete(b.fixed, fn)
		}
	}
	if u.Body != nil && !token.IsIdentifier(u.Body.Name()) {
		delete(b.declared, b.checker.Original(u.Body))
	}
}

// Function returns one of the user's functions as a value of the program.
func (p *Program) Function(fn *types.Func) unsafe.Pointer {
	if f := p.declared[p.checker.Original(fn)]; f != nil {
		return f.Value().UnsafePointer()
	}
	return nil
}
