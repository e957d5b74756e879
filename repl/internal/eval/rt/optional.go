package rt

import "io"

// Packages io, bufio and fmt look for further methods on a reader or writer, and
// prefer them. So a stream's proxy has exactly those that the user's type has.
type (
	writesStrings struct{ p proxy }
	writesTo      struct{ p proxy }
	readsFrom     struct{ p proxy }
	runeProxy     struct{ streamProxy }
)

func withOptionalMethods(s streamProxy) any {
	a, b, c := writesStrings{s.proxy}, writesTo{s.proxy}, readsFrom{s.proxy}
	type ab struct {
		writesStrings
		writesTo
	}
	switch [...]bool{s.has("WriteString"), s.has("WriteTo"), s.has("ReadFrom")} {
	case [...]bool{true, false, false}:
		return struct {
			streamProxy
			writesStrings
		}{s, a}
	case [...]bool{false, true, false}:
		return struct {
			streamProxy
			writesTo
		}{s, b}
	case [...]bool{false, false, true}:
		return struct {
			streamProxy
			readsFrom
		}{s, c}
	case [...]bool{true, true, false}:
		return struct {
			streamProxy
			ab
		}{s, ab{a, b}}
	case [...]bool{true, false, true}:
		return struct {
			streamProxy
			writesStrings
			readsFrom
		}{s, a, c}
	case [...]bool{false, true, true}:
		return struct {
			streamProxy
			writesTo
			readsFrom
		}{s, b, c}
	case [...]bool{true, true, true}:
		return struct {
			streamProxy
			ab
			readsFrom
		}{s, ab{a, b}, c}
	}
	return s
}

// ForScanning adds the two methods that only fmt.Fscan looks for.
func ForScanning(r io.Reader) io.Reader {
	if wrapped, ok := r.(anyProxy); ok {
		if p := (proxy{wrapped.unbox()}); p.has("ReadRune") && p.has("UnreadRune") {
			return runeProxy{streamProxy{p}}
		}
	}
	return r
}

func (w writesStrings) WriteString(s string) (int, error) { return w.p.transfer("WriteString", s) }
func (w writesTo) WriteTo(to io.Writer) (int64, error)    { return w.p.copy("WriteTo", to) }
func (r readsFrom) ReadFrom(in io.Reader) (int64, error)  { return r.p.copy("ReadFrom", in) }

func (p proxy) copy(name string, other any) (int64, error) {
	results := p.call(name, AsInterface(p.box.m.Undisguise(other)))
	return results[0].Int(), p.box.m.AsError(results[1].Interface())
}

func (p runeProxy) ReadRune() (rune, int, error) {
	results := p.call("ReadRune")
	return rune(results[0].Int()), int(results[1].Int()), p.box.m.AsError(results[2].Interface())
}

func (p runeProxy) UnreadRune() error { return p.box.m.AsError(p.call("UnreadRune")[0].Interface()) }

// Timeout serves os.IsTimeout, to which false and no method are the same.
func (p errorProxy) Timeout() bool { return p.has("Timeout") && p.call("Timeout")[0].Bool() }
