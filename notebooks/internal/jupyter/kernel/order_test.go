package kernel

import (
	"testing"

	"pgregory.net/rapid"

	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
)

func TestOutputIsSortedHoweverItArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Each round is some text on both streams, then a picture.
		var stdout, stderr, want string
		pictures := rapid.IntRange(0, 4).Draw(t, "pictures")
		for range pictures {
			out, err := rapid.StringMatching("[o\x1b]{0,3}").Draw(t, "out"), rapid.StringMatching("e{0,3}").Draw(t, "err")
			stdout, stderr, want = stdout+out+turns.Picture{ID: "P"}.Encode(), stderr+err+turns.Start+turns.End, want+out+"|"+err+"P"
		}
		stdout, want = stdout+"o\x1b", want+"o\x1b|"
		var got, out, err string
		s := merger{stdout: stream{write: func(text string) { out += text }}, stderr: stream{write: func(text string) { err += text }}}
		s.display = func(e runner.Event) { got, out, err = got+out+"|"+err+e.ID, "", "" }
		arrive := func(name string, rest *string) {
			n := min(len(*rest), rapid.IntRange(1, 30).Draw(t, "bytes"))
			s.print(name, (*rest)[:n])
			*rest = (*rest)[n:]
		}
		for stdout+stderr != "" {
			if stdout != "" && (stderr == "" || rapid.Bool().Draw(t, "stdout is first")) {
				arrive("stdout", &stdout)
			} else {
				arrive("stderr", &stderr)
			}
		}
		s.print("stdout", "\x1b"+turns.Start[1:]+"a picture that Stop cut short")
		s.end()
		got += out + "|" + err
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
