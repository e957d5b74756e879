package stdlib

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// A printer formats values under one verb, by package fmt's rules.
type printer struct {
	rt.Call
	out         []byte
	flags, size string
	verb        rune
	complaining bool // inside %!verb(…), where no method is called
	// open has the slices and maps that lead to the part being printed. If it is nil, a cycle overflows the stack, as in fmt.
	open map[container]bool
}

// A container is a slice or a map.
type container struct {
	at     unsafe.Pointer
	length int
	t      *erase.Type
}

func (p *printer) write(s string)     { p.out = append(p.out, s...) }
func (p *printer) goSyntax() bool     { return p.verb == 'v' && strings.Contains(p.flags, "#") }
func (p *printer) format() string     { return "%" + p.flags + p.size + string(p.verb) }
func (p *printer) delegate(x any)     { p.out = fmt.Appendf(p.out, p.format(), x) }
func (p *printer) pad(text string)    { p.out = fmt.Appendf(p.out, "%"+p.flags+p.size+"s", text) }
func (p *printer) is(set string) bool { return strings.ContainsRune(set, p.verb) }

func (p *printer) argument(x any) {
	if p.verb == 'T' && hasOtherName(x) {
		p.pad(rt.TypeName(x))
		return
	}
	if v, ok := x.(reflect.Value); ok && !p.is("Tp") {
		p.reflected(mirrorIn(v))
		return
	}
	box, ok := x.(rt.Box)
	if !ok {
		if p.is("Tp") || !p.unhide(x, 0, true) {
			p.delegate(x)
		}
		return
	}
	v := reflect.ValueOf(box.Value)
	switch {
	case p.verb == 'p' && (rt.IsReference(v.Kind()) || v.Kind() == reflect.Slice):
		p.delegate(v.UnsafePointer())
	case p.is("pw"):
		p.complain(v, box.Type)
	default:
		p.value(v, box.Type, 0, true)
	}
}

// complain reports a verb that does not suit the value.
func (p *printer) complain(v reflect.Value, t *erase.Type) {
	inner := *p
	inner.out, inner.verb, inner.complaining = nil, 'v', true
	inner.value(v, t, 0, false)
	p.write(fmt.Sprintf("%%!%c(%s=%s)", p.verb, t.Name, inner.out))
}

// value prints v. As in fmt, methods are not called on what was reached through an unexported field.
func (p *printer) value(v reflect.Value, t *erase.Type, depth int, exported bool) {
	if depth > rt.MaxDepth/10 {
		panic(rt.StackOverflow())
	}
	p.Check()
	if t.Kind != reflect.Interface && exported && !p.complaining && p.byMethod(v, t) {
		return
	}
	v = t.Open(v)
	if p.open != nil && (t.Kind == reflect.Slice || t.Kind == reflect.Map) {
		self := container{v.UnsafePointer(), v.Len(), t}
		if p.open[self] {
			p.write("…")
			return
		}
		p.open[self] = true
		defer delete(p.open, self)
	}
	switch t.Kind {
	case reflect.Interface:
		p.inInterface(v.Interface(), t, depth, exported)
	case reflect.Struct:
		p.fields(v, t, depth, exported)
	case reflect.Map:
		p.entries(v, t, depth, exported)
	case reflect.Array, reflect.Slice:
		p.elements(v, t, depth, exported)
	case reflect.Pointer:
		if k := t.Elem.Kind; depth == 0 && !v.IsNil() && (k == reflect.Array || k == reflect.Slice || k == reflect.Struct || k == reflect.Map) {
			p.write("&")
			p.value(v.Elem(), t.Elem, depth+1, exported)
			return
		}
		p.address(v, t)
	case reflect.Chan, reflect.Func:
		p.address(v, t)
	default:
		start := len(p.out)
		p.delegate(v.Interface())
		if v.Kind() != reflect.String || !p.is("vsqxX") {
			if bytes.HasPrefix(p.out[start:], []byte("%!"+string(p.verb)+"(")) {
				p.out = p.out[:start]
				p.complain(v, t)
			}
		}
	}
}

// compiled prints a value that fmt can see for itself, as it would inside another.
func (p *printer) compiled(x any, exported bool) {
	if v, ok := x.(reflect.Value); ok {
		x = mirrorIn(v).text(p.Call)
	}
	holder := reflect.ValueOf(struct{ Exported, unexported any }{x, x})
	if exported && !p.complaining {
		p.delegate(holder.Field(0))
	} else {
		p.delegate(holder.Field(1))
	}
}

func (p *printer) inInterface(x any, t *erase.Type, depth int, exported bool) {
	x = p.Machine().Undisguise(x)
	switch box, ok := x.(rt.Box); {
	case ok:
		p.value(reflect.ValueOf(box.Value), box.Type, depth+1, exported)
	case p.unhide(x, depth+1, exported):
	case x != nil:
		p.compiled(x, exported)
	case p.goSyntax():
		p.write(t.Name + "(nil)")
	default:
		p.write("<nil>")
	}
}

// unhide prints a compiled value if fmt would come upon one of our stand-ins inside it, and show how that is made.
func (p *printer) unhide(x any, depth int, exported bool) bool {
	v := reflect.ValueOf(x)
	if !hidesStandIn(v, depth == 0) || v.Type() == valueType {
		return false
	}
	_, formats := x.(fmt.Formatter)
	_, goStrings := x.(fmt.GoStringer)
	_, stringer := x.(fmt.Stringer)
	if exported && (formats || p.goSyntax() && goStrings || !p.goSyntax() && p.is("vsxXq") && (stringer || isError(x))) {
		return false
	}
	if v.Kind() == reflect.Pointer {
		p.write("&")
		v = v.Elem()
	}
	part := func(t reflect.Type) *erase.Type {
		return &erase.Type{Kind: reflect.Interface, Name: t.String(), View: t}
	}
	t := &erase.Type{Kind: v.Kind(), Name: v.Type().String(), Compiled: true}
	switch v.Kind() {
	case reflect.Struct:
		p.fields(v, t, depth+1, exported)
	case reflect.Map:
		t.Key, t.Elem = part(v.Type().Key()), part(v.Type().Elem())
		p.entries(v, t, depth+1, exported)
	default:
		t.Elem = part(v.Type().Elem())
		p.elements(v, t, depth+1, exported)
	}
	return true
}

var valueType = reflect.TypeFor[reflect.Value]()

// hidesStandIn looks where fmt does, which follows a pointer only at the top.
func hidesStandIn(v reflect.Value, top bool) bool {
	switch v.Kind() {
	case reflect.Pointer:
		return top && v.Elem().Kind() != reflect.Interface && hidesStandIn(v.Elem(), false)
	case reflect.Interface:
		inner := v.Elem()
		return inner.IsValid() && (rt.IsStandIn(inner.Type()) || hidesStandIn(inner, false))
	case reflect.Struct:
		if v.Type() == valueType {
			return true
		}
		for _, field := range v.Fields() {
			if hidesStandIn(field, false) {
				return true
			}
		}
	case reflect.Array, reflect.Slice, reflect.Map:
		if elem := v.Type().Elem(); elem != valueType && !erase.Holds(elem, reflect.Interface) {
			return false
		}
		for _, elem := range v.Seq2() {
			if hidesStandIn(elem, false) {
				return true
			}
		}
	}
	return false
}

// list prints n items between the brackets that the verb calls for.
func (p *printer) list(t *erase.Type, open, shut string, n int, item func(i int)) {
	separator := " "
	if p.goSyntax() {
		open, separator, shut = t.Name+"{", ", ", "}"
	}
	p.write(open)
	for i := range n {
		if i > 0 {
			p.write(separator)
		}
		item(i)
	}
	p.write(shut)
}

func (p *printer) fields(v reflect.Value, t *erase.Type, depth int, exported bool) {
	named := p.verb == 'v' && strings.ContainsAny(p.flags, "+#")
	p.list(t, "{", "}", v.NumField(), func(i int) {
		if t.Compiled {
			if named {
				p.write(v.Type().Field(i).Name + ":")
			}
			field := erase.Addressable(v).Field(i)
			x := reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Interface()
			p.inInterface(x, &erase.Type{Name: field.Type().String()}, depth, exported && field.CanInterface())
			return
		}
		field := t.Fields[i]
		if named {
			p.write(field.Name() + ":")
		}
		// What an unexported embedded struct promotes is visible; the struct itself is not.
		if exported && !field.Exported() && field.Embedded() && field.Type.Kind == reflect.Struct {
			p.fields(v.Field(i), field.Type, depth+1, true)
			return
		}
		p.value(v.Field(i), field.Type, depth+1, exported && field.Exported())
	})
}

func (p *printer) entries(v reflect.Value, t *erase.Type, depth int, exported bool) {
	if p.goSyntax() && v.IsNil() {
		p.write(t.Name + "(nil)")
		return
	}
	var entries [][2]reflect.Value
	for key, elem := range v.Seq2() {
		entries = append(entries, [2]reflect.Value{key, elem})
	}
	slices.SortStableFunc(entries, func(a, b [2]reflect.Value) int { return rt.Compare(a[0], b[0]) })
	p.list(t, "map[", "]", len(entries), func(i int) {
		p.value(entries[i][0], t.Key, depth+1, exported)
		p.write(":")
		p.value(entries[i][1], t.Elem, depth+1, exported)
	})
}

func (p *printer) elements(v reflect.Value, t *erase.Type, depth int, exported bool) {
	switch {
	case p.is("sqxX") && t.Elem.Kind == reflect.Uint8:
		p.delegate(erase.Addressable(v).Bytes())
	case p.goSyntax() && t.Kind == reflect.Slice && v.IsNil():
		p.write(t.Name + "(nil)")
	default:
		p.list(t, "[", "]", v.Len(), func(i int) { p.value(v.Index(i), t.Elem, depth+1, exported) })
	}
}

func (p *printer) address(v reflect.Value, t *erase.Type) {
	switch {
	case p.goSyntax() && v.IsNil():
		p.write("(" + t.Name + ")(nil)")
	case p.goSyntax():
		p.write(fmt.Sprintf("(%s)(%p)", t.Name, v.UnsafePointer()))
	case p.is("vbodxX"):
		p.delegate(v.UnsafePointer())
	default:
		p.complain(v, t)
	}
}

// byMethod prints v through its Format, GoString, Error or String method, if one applies.
func (p *printer) byMethod(v reflect.Value, t *erase.Type) bool {
	if !t.Boxed {
		if t.Exact.NumMethod() == 0 {
			return false
		}
		x := p.Wrap(v, t)
		switch x.(type) {
		case fmt.Formatter, fmt.GoStringer, fmt.Stringer, error:
			p.compiled(x, true)
			return true
		}
		return false
	}
	box := p.Machine().EmptyBox(t)
	if method := box.Method("Format", (func(fmt.State, rune))(nil)); method != nil {
		var failure *rt.Panic
		p.delegate(formatter(func(s fmt.State, verb rune) {
			_, failure = p.Try(v.Interface(), method, rt.AsInterface(s), reflect.ValueOf(verb))
		}))
		p.failed(v, t, "Format", failure)
		return true
	}
	if !p.is("vsxXq") {
		return false
	}
	name, show := "String", p.delegate
	if p.goSyntax() {
		name, show = "GoString", func(s any) { p.pad(s.(string)) }
	} else if isError(box) {
		name = "Error"
	}
	method := box.Method(name, (func() string)(nil))
	if method == nil {
		return false
	}
	results, failure := p.Try(v.Interface(), method)
	if !p.failed(v, t, name, failure) {
		show(results[0].Interface())
	}
	return true
}

type formatter func(fmt.State, rune)

func (f formatter) Format(s fmt.State, verb rune) { f(s, verb) }

func (p *printer) failed(v reflect.Value, t *erase.Type, method string, failure *rt.Panic) bool {
	p.Check()
	switch {
	case failure == nil:
		return false
	case t.Kind == reflect.Pointer && v.IsNil():
		p.write("<nil>")
	default:
		p.write(fmt.Sprintf("%%!%c(PANIC=%s method: %s)", p.verb, method, sprint(p.Call, []any{failure.Value()}, false)))
	}
	return true
}
