package stdlib

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// Package fmt would print a Box's own type for %T and in its complaints, and
// would not know a boxed string for a string. So calls that involve a box are
// taken apart here, and fmt is given one basic value at a time.

func hasBox(args []any) bool {
	return slices.ContainsFunc(args, func(x any) bool { return hasOtherName(x) || hidesStandIn(reflect.ValueOf(x), true) })
}

// hasOtherName reports whether x stands for a value of a type that is not its own.
func hasOtherName(x any) bool {
	switch x.(type) {
	case rt.Box, rt.RuntimeError, ownType:
		return true
	}
	return false
}

// ResultLine formats values as fmt.Sprintln does, but puts "…" where a slice or a map contains itself.
func ResultLine(c rt.Call, args ...any) string {
	p := printer{Call: c, verb: 'v', open: map[container]bool{}}
	return p.operands(args, true)
}

// Sprint formats a value of type t as fmt.Sprint does.
func Sprint(c rt.Call, v reflect.Value, t *erase.Type) string {
	return sprint(c, []any{c.Wrap(v, t)}, false)
}

func sprint(c rt.Call, args []any, line bool) string {
	p := printer{Call: c, verb: 'v'}
	return p.operands(args, line)
}

func (p *printer) operands(args []any, line bool) string {
	wasString := false
	for i, arg := range args {
		isString := reflect.ValueOf(rt.Raw(arg)).Kind() == reflect.String
		if i > 0 && (line || !isString && !wasString) {
			p.write(" ")
		}
		p.argument(arg)
		wasString = isString
	}
	if line {
		p.write("\n")
	}
	return string(p.out)
}

// A directive is flags, width, precision and verb; an argument index may stand before each of the last three.
var directive = sync.OnceValue(func() *regexp.Regexp {
	const index = `(?:\[(\d+)\])?`
	return regexp.MustCompile(`(?s)^%([-+# 0]*)(?:` + index + `(\*)|(\d*))(?:(\.)(?:` + index + `(\*)|(\d*)))?` + index + `(.?)`)
})

// sprintf formats as fmt.Sprintf does. If wrapped is set, it allows %w and collects its operands.
func sprintf(c rt.Call, format string, args []any, wrapped *[]any) string {
	if !hasBox(args) && wrapped == nil {
		return fmt.Sprintf(format, args...)
	}
	p := printer{Call: c}
	list := operands{args: args}
	for {
		text, rest, found := strings.Cut(format, "%")
		p.write(text)
		if !found {
			break
		}
		m := directive().FindStringSubmatch("%" + rest)
		format = rest[len(m[0])-1:]
		list.badIndex = false
		p.flags, p.size = m[1], m[4]
		if m[3] != "" {
			if n, ok := list.integer(m[2]); !ok {
				p.write("%!(BADWIDTH)")
			} else {
				p.size = strconv.Itoa(max(n, -n))
				if n < 0 {
					p.flags += "-"
				}
			}
		}
		if m[7] == "" {
			p.size += m[5] + m[8]
		} else if n, ok := list.integer(m[6]); ok && n >= 0 {
			p.size += "." + strconv.Itoa(n)
		} else {
			p.write("%!(BADPREC)")
		}
		list.seek(m[9])
		p.verb, _ = utf8.DecodeRuneInString(m[10])
		switch {
		case m[10] == "":
			p.write("%!(NOVERB)")
		case p.verb == '%':
			p.write("%")
		case list.badIndex:
			p.write("%!" + m[10] + "(BADINDEX)")
		case list.next >= len(args):
			p.write("%!" + m[10] + "(MISSING)")
		default:
			arg := args[list.next]
			list.next++
			if p.verb == 'w' && wrapped != nil && isError(arg) {
				p.verb, *wrapped = 'v', append(*wrapped, arg)
			}
			p.argument(arg)
		}
	}
	if !list.reordered && list.next < len(args) {
		var extra []string
		for _, arg := range args[list.next:] {
			extra = append(extra, typed(c, arg))
		}
		p.write("%!(EXTRA " + strings.Join(extra, ", ") + ")")
	}
	return string(p.out)
}

func typed(c rt.Call, arg any) string {
	if arg == nil {
		return "<nil>"
	}
	return rt.TypeName(arg) + "=" + sprint(c, []any{arg}, false)
}

// operands tracks which argument a format takes next.
type operands struct {
	args                []any
	next                int
	reordered, badIndex bool
}

func (o *operands) seek(index string) {
	if index == "" {
		return
	}
	o.reordered = true
	if n, _ := strconv.Atoi(index); 1 <= n && n <= len(o.args) {
		o.next = n - 1
	} else {
		o.badIndex = true
	}
}

// integer takes the argument for a width or precision of *.
func (o *operands) integer(index string) (int, bool) {
	o.seek(index)
	if o.next >= len(o.args) {
		return 0, false
	}
	v := reflect.ValueOf(rt.Raw(o.args[o.next]))
	o.next++
	if !v.CanInt() && !v.CanUint() {
		return 0, false
	}
	n := int(v.Convert(reflect.TypeFor[int]()).Int())
	return n, -1e6 <= n && n <= 1e6
}

func isError(x any) bool {
	if box, ok := x.(rt.Box); ok {
		return box.Method("Error", (func() string)(nil)) != nil
	}
	_, ok := x.(error)
	return ok
}

func errorf(c rt.Call, format string, args []any) error {
	if !hasBox(args) {
		return fmt.Errorf(format, args...)
	}
	var wrapped []any
	text := sprintf(c, format, args, &wrapped)
	for i, x := range wrapped {
		wrapped[i] = c.Machine().AsError(x)
	}
	// A precision of 0 wraps an error and adds nothing to the text.
	return fmt.Errorf("%s"+strings.Repeat("%.0w", len(wrapped)), append([]any{text}, wrapped...)...)
}
