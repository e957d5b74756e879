package eval

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"queenslab/internal/literal"
	"queenslab/internal/text"
	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/stdlib"
	"queenslab/repl/internal/eval/typecheck"
)

// Limits on what [Result.Readable] shows.
const (
	mostItems      = 100 // of a slice or a map
	mostRows       = 40  // of a table
	mostLevels     = 12
	mostCharacters = 4000
)

// A Result is what a bare expression gave. Its methods may call the program's
// own, such as String, so they may be used only by the function that receives it.
type Result struct {
	Values []any
	Line   string // as fmt.Println would print them

	call        rt.Call
	endsInError bool // the expression is a call whose last result is an error
}

func endsInError(u *typecheck.Unit, item *typecheck.Item) bool {
	call, ok := ast.Unparen(item.Node.(*ast.ExprStmt).X).(*ast.CallExpr)
	if !ok || u.Info.Types[call.Fun].IsType() {
		return false
	}
	last := u.Info.TypeOf(call)
	if tuple, ok := last.(*types.Tuple); ok {
		last = tuple.At(tuple.Len() - 1).Type()
	}
	return types.Identical(last, types.Universe.Lookup("error").Type())
}

// Outcome returns the values that are worth showing, and the text of the call's error if it has one.
// A nil error is left out, and so are the zero values that usually come with any other.
func (r Result) Outcome() (values []any, failure string) {
	if !r.endsInError {
		return r.Values, ""
	}
	values, err := r.Values[:len(r.Values)-1], r.Values[len(r.Values)-1]
	if err == nil {
		return values, ""
	}
	if !slices.ContainsFunc(values, func(x any) bool { return x != nil && !stdlib.Look(x).Raw().IsZero() }) {
		values = nil
	}
	return values, "error: " + r.Readable(err, 0)
}

// Readable returns one of the values for a person to read, in lines of so many columns where it can: by its String
// method if it has one, as a table if it is a slice of structs, and otherwise as Go source. It shortens a large one.
func (r Result) Readable(x any, columns int) string {
	if x == nil {
		return "nil"
	}
	v, byMethod := stdlib.Look(x), stdlib.ByMethod(r.call)
	if len(r.Values) == 1 && stdlib.HasMethod(r.call, v) {
		return strings.TrimSuffix(r.Line, "\n") // so that the method is not called again
	} else if own, ok := byMethod(v); ok {
		return own
	}
	switch {
	case v.Kind() == reflect.String && strings.Contains(v.Raw().String(), "\n"):
		return v.Raw().String()
	case v.Kind() == reflect.Func && !literal.IsNil(v):
		return "a function: " + strings.ReplaceAll(v.TypeName(), "[queenslab/queens.", "[queens.")
	case literal.IsNil(v) && (v.Kind() == reflect.Slice || v.Kind() == reflect.Map):
		return v.TypeName() + "(nil)"
	}
	format := literal.Format{Width: mostCharacters, Depth: mostLevels, Items: mostItems, Special: func(part literal.Value) (string, bool) {
		own, ok := byMethod(part)
		return text.OneLine(own), ok
	}}
	return cmp.Or(table(format, v, columns), format.Lines(v, columns))
}

// table returns "" unless v is a slice of structs that fits the columns.
func table(format literal.Format, v literal.Value, columns int) string {
	format.Bare = true
	t, ok := format.Table(v, mostRows)
	if !ok || t.Rows == nil {
		return ""
	}
	lines := t.Lines(text.OneLine)
	for i, line := range lines {
		index := fmt.Sprint(i - 1)
		if i == 0 {
			index = ""
		}
		lines[i] = fmt.Sprintf("%2s  %s", index, line)
		if utf8.RuneCountInString(lines[i]) > columns {
			return ""
		}
	}
	if more := v.Raw().Len() - len(t.Rows); more > 0 {
		lines = append(lines, fmt.Sprintf("… %d more", more))
	}
	return strings.Join(lines, "\n")
}

// HTML returns one of the values as a fragment of a page, if it is a picture, a board or a slice of structs.
func (r Result) HTML(x any) (markup string, ok bool) {
	switch x := x.(type) {
	case nil:
		return "", false
	case queens.Board:
		return draw.Board(x).HTML(), true
	case interface{ HTML() string }:
		return x.HTML(), true
	case rt.Box:
		if method := x.Method("HTML", (func() string)(nil)); method != nil {
			return r.call.CallMethod(x.Value, method)[0].String(), true
		}
	}
	if t, ok := stdlib.Tabulate(r.call, x); ok {
		return draw.Table(t).HTML(), true
	}
	return "", false
}
