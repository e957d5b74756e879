package kernel

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"queenslab/notebooks/internal/labtest/property"
	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
)

func TestOutputIsSortedHoweverItArrives(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		// Each round is some text on both streams, some displays of gonbui if that is in use, and then a picture.
		var stdout, stderr, piped, want string // piped has a letter for each display, and a space for each mark
		usesGonbui := rapid.Bool().Draw(t, "uses gonbui")
		for range rapid.IntRange(0, 4).Draw(t, "pictures") {
			out, err := rapid.StringMatching("[o\x1b]{0,3}").Draw(t, "out"), rapid.StringMatching("e{0,3}").Draw(t, "err")
			displays, mark := "", turns.Start+turns.End
			if usesGonbui {
				displays, mark = rapid.StringMatching("d{0,2}").Draw(t, "displays"), turns.Start+turns.InPipe+turns.End
				piped += displays + " "
			}
			stdout, stderr = stdout+out+turns.Picture{ID: "P"}.Encode(), stderr+err+mark
			want += out + "|" + err + displays + "P"
		}
		stdout, want = stdout+"o\x1b", want+"o\x1b|"
		if rapid.Bool().Draw(t, "GoNB drops the last marks") {
			piped = strings.TrimRight(piped, " ")
		}
		var got, out, err, displays string
		s := merger{stdout: stream{write: func(text string) { out += text }}, stderr: stream{write: func(text string) { err += text }}}
		s.display = func(e runner.Event) { got, out, err, displays = got+out+"|"+err+displays+e.ID, "", "", "" }
		arrive := func(name string, rest *string) {
			n := min(len(*rest), rapid.IntRange(1, 30).Draw(t, "bytes"))
			s.print(name, (*rest)[:n])
			*rest = (*rest)[n:]
		}
		for stdout+stderr+piped != "" {
			switch next := rapid.IntRange(0, 2).Draw(t, "next"); {
			case next == 0 && stdout != "":
				arrive("stdout", &stdout)
			case next == 1 && stderr != "":
				arrive("stderr", &stderr)
			case strings.HasPrefix(piped, "d"):
				s.fromPipe(func() { displays += "d" })
				piped = piped[1:]
			case piped != "":
				s.fromPipe(nil)
				piped = piped[1:]
			}
		}
		s.print("stdout", "\x1b"+turns.Start[1:]+"a picture that Stop cut short")
		s.end()
		got += out + "|" + err + displays
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
