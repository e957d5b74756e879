package stdlib

import (
	"reflect"
	"slices"

	"queenslab/internal/clone"
	"queenslab/queens"
	"queenslab/queens/ga"
	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// Package ga is generic, so it has no compiled form for the program's types. But it never looks inside a
// genome. So its real code runs, compiled for [rt.Opaque], which carries a value of any type. It is
// also compiled for the commonest types, whose operators then call each other with no conversion.

// GAInstance returns a generic function or method of package ga, for a type argument.
func (l *Library) GAInstance(name string, argument *erase.Type, sig rt.Signature) *rt.Function {
	if cross, isCrossover := crossovers[bool]()[name]; isCrossover {
		if compiled := crossoverFor(name, argument); compiled != nil {
			return l.link(erase.GAPath, name, sig, reflect.ValueOf(compiled), reflect.Value{}, 0)
		}
		return crossAnyGenes(cross, sig)
	}
	evolution := evolutionFor(argument)
	method := func(name string) reflect.Value {
		m, ok := evolution.MethodByName(name)
		if ok && evolution == reflect.TypeFor[ga.Evolution[rt.Opaque]]() && clone.IsPlain(argument.Rep) {
			return forPlainGenome(m.Func)
		}
		return m.Func
	}
	if !method(name).IsValid() {
		panic(erase.Unsupported("ga." + name))
	}
	return l.link(erase.GAPath, "Evolution."+name, sig, method(name), method(name+"Context"), 1)
}

func evolutionFor(genome *erase.Type) reflect.Type {
	switch {
	case genome.Exact == reflect.TypeFor[queens.Board]():
		return reflect.TypeFor[ga.Evolution[queens.Board]]()
	case genome.Rep == reflect.TypeFor[[]bool]():
		return reflect.TypeFor[ga.Evolution[[]bool]]()
	case genome.Rep == reflect.TypeFor[[]int]():
		return reflect.TypeFor[ga.Evolution[[]int]]()
	case genome.Rep == reflect.TypeFor[[]float64]():
		return reflect.TypeFor[ga.Evolution[[]float64]]()
	}
	return reflect.TypeFor[ga.Evolution[rt.Opaque]]()
}

// forPlainGenome gives a method's receiver the defaults that ga has for plain data, which it cannot see in an Opaque.
func forPlainGenome(method reflect.Value) reflect.Value {
	return reflect.MakeFunc(method.Type(), func(in []reflect.Value) []reflect.Value {
		e := in[0].Interface().(ga.Evolution[rt.Opaque])
		if e.Clone == nil {
			e.Clone = func(g rt.Opaque) rt.Opaque { return clone.Of(g) }
		}
		if e.Equal == nil {
			e.Equal = func(a, b rt.Opaque) bool { return reflect.DeepEqual(a, b) }
		}
		in[0] = reflect.ValueOf(e)
		return method.Call(in)
	})
}

type crossover[T any] = func(r *ga.Rand, a, b []T) ([]T, []T)

func crossovers[T any]() map[string]crossover[T] {
	return map[string]crossover[T]{"OnePoint": ga.OnePoint[T], "TwoPoint": ga.TwoPoint[T], "Uniform": ga.Uniform[T]}
}

// crossoverFor returns the crossover of that name if it is compiled for the gene's type, and otherwise nil.
func crossoverFor(name string, gene *erase.Type) any {
	switch gene.Rep {
	case reflect.TypeFor[bool]():
		return crossovers[bool]()[name]
	case reflect.TypeFor[int]():
		return crossovers[int]()[name]
	case reflect.TypeFor[float64]():
		return crossovers[float64]()[name]
	}
	return nil
}

// crossAnyGenes serves a crossover for other genes. It must work in place, which a converted copy of a
// slice would hide. So it crosses all false with all true, and then exchanges the genes where those were exchanged.
func crossAnyGenes(cross crossover[bool], sig rt.Signature) *rt.Function {
	return sig.Native(func(c rt.Call) []reflect.Value {
		a, b := sig.Params[1].Open(c.Args[1]), sig.Params[2].Open(c.Args[2])
		exchanged, _ := cross(c.Args[0].Interface().(*ga.Rand), make([]bool, a.Len()), slices.Repeat([]bool{true}, b.Len()))
		for i := range exchanged {
			if exchanged[i] {
				gene := rt.Keep(a.Index(i))
				a.Index(i).Set(b.Index(i))
				b.Index(i).Set(gene)
			}
		}
		return rt.Values(rt.Keep(c.Args[1]), rt.Keep(c.Args[2]))
	})
}
