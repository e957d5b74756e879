package stdlib

import (
	"io"

	"queenslab/repl/internal/eval/rt"
)

func fmtReplacement(name string) any {
	switch name {
	case "fmt.Sprint":
		return func(c rt.Call, a []any) string { return sprint(c, a, false) }
	case "fmt.Sprintln":
		return func(c rt.Call, a []any) string { return sprint(c, a, true) }
	case "fmt.Sprintf":
		return func(c rt.Call, f string, a []any) string { return sprintf(c, f, a, nil) }
	case "fmt.Print":
		return func(c rt.Call, a []any) (int, error) { return write(c, stdout(c), sprint(c, a, false)) }
	case "fmt.Println":
		return func(c rt.Call, a []any) (int, error) { return write(c, stdout(c), sprint(c, a, true)) }
	case "fmt.Printf":
		return func(c rt.Call, f string, a []any) (int, error) {
			return write(c, stdout(c), sprintf(c, f, a, nil))
		}
	case "fmt.Fprint":
		return func(c rt.Call, w io.Writer, a []any) (int, error) { return write(c, w, sprint(c, a, false)) }
	case "fmt.Fprintln":
		return func(c rt.Call, w io.Writer, a []any) (int, error) { return write(c, w, sprint(c, a, true)) }
	case "fmt.Fprintf":
		return func(c rt.Call, w io.Writer, f string, a []any) (int, error) {
			return write(c, w, sprintf(c, f, a, nil))
		}
	case "fmt.Append":
		return func(c rt.Call, b []byte, a []any) []byte { return append(b, sprint(c, a, false)...) }
	case "fmt.Appendln":
		return func(c rt.Call, b []byte, a []any) []byte { return append(b, sprint(c, a, true)...) }
	case "fmt.Appendf":
		return func(c rt.Call, b []byte, f string, a []any) []byte { return append(b, sprintf(c, f, a, nil)...) }
	case "fmt.Errorf":
		return errorf
	}
	return nil
}

// write is skipped after an interrupt, so that nothing lands on the next prompt.
func write(c rt.Call, w io.Writer, text string) (int, error) {
	c.Check()
	return w.Write([]byte(text))
}

// Sprintf implements [rt.Library].
func (l *Library) Sprintf(c rt.Call, format string, args ...any) string {
	return sprintf(c, format, args, nil)
}
