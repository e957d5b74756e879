package stdlib

import (
	"fmt"
	"math"
	"reflect"

	"queenslab/internal/literal"
	"queenslab/notebooks/show"
	"queenslab/queens/draw"
	"queenslab/repl/internal/eval/rt"
)

// tableReplacement shows a table the names of the program's fields, which erasure has taken from the values.
func tableReplacement(name string) any {
	table := func(c rt.Call, rows any) any {
		if t, ok := Tabulate(c, rows); ok {
			return t
		}
		return nil // which package draw refuses in its own words
	}
	switch name {
	case "queenslab/queens/draw.Table":
		return func(c rt.Call, rows any) draw.Picture { return draw.Table(table(c, rows)) }
	case "queenslab/notebooks/show.Table":
		return func(c rt.Call, rows any) { show.Table(table(c, rows)) }
	}
	return nil
}

// Tabulate returns the table that [draw.Table] would make of a compiled program's rows.
func Tabulate(c rt.Call, rows any) (literal.Table, bool) {
	if rows == nil {
		return literal.Table{}, false
	}
	return literal.Format{Bare: true, Special: ByMethod(c)}.Table(Look(rows), math.MaxInt)
}

// ByMethod is [literal.ByMethod] for the values of [Look].
func ByMethod(c rt.Call) func(literal.Value) (string, bool) {
	return func(v literal.Value) (string, bool) {
		c.Check()
		own, isErased := v.(erased)
		if !isErased {
			return literal.ByMethod(v)
		}
		if !HasMethod(c, v) {
			return "", false
		}
		return Sprint(c, own.t.Close(own.Raw()), own.t), true
	}
}

// HasMethod reports whether a value of [Look] has an Error or a String method.
func HasMethod(c rt.Call, v literal.Value) bool {
	own, isErased := v.(erased)
	switch {
	case !isErased:
		return v.Raw().Type().Implements(reflect.TypeFor[error]()) || v.Raw().Type().Implements(reflect.TypeFor[fmt.Stringer]())
	case own.t.Kind == reflect.Interface:
		return false // what it holds may have one
	case !own.t.Boxed:
		return HasMethod(c, literal.Reflect(reflect.Zero(own.t.Exact)))
	}
	box := c.Machine().EmptyBox(own.t)
	return isError(box) || box.Method("String", (func() string)(nil)) != nil
}
