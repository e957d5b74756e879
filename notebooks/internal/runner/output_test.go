package runner

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"queenslab/notebooks/internal/labtest/property"
)

// However text is cut into writes and batches, what is under the limits arrives whole, in whole characters.
func TestOutputKeepsTextWhole(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text, got := rapid.StringOf(rapid.SampledFrom([]rune("a\né♛"))).Draw(t, "text"), ""
		var o Output
		o.Begin(ForBrowser, func(e Event) {
			got += e.Text
			if !utf8.ValidString(e.Text) {
				got += "broken"
			}
		})
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "write")
			o.Print("stdout", rest[:n])
			rest = rest[n:]
			if rapid.Bool().Draw(t, "flush") {
				o.Flush()
			}
		}
		o.End()
		if got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestEveryKindOfFloodIsCutVisibly(t *testing.T) {
	picture := Event{Data: map[string]any{"text/plain": "p"}}
	for name, flood := range map[string]func(*Output){
		"lines":    func(o *Output) { o.Print("stdout", "x\n") },
		"one line": func(o *Output) { o.Print("stdout", strings.Repeat("x", 200)) },
		"streams":  func(o *Output) { o.Print("stdout", "x"); o.Print("stderr", "y") },
		"pictures": func(o *Output) { o.Display(picture) },
	} {
		synctest.Test(t, func(t *testing.T) {
			var o Output
			var text strings.Builder
			events := 0
			o.Begin(ForBrowser, func(e Event) { events++; text.WriteString(e.Text) })
			for range 20_000 {
				flood(&o)
			}
			time.Sleep(batchTime)
			synctest.Wait()
			if !strings.Contains(text.String(), "The rest is not shown") {
				t.Errorf("%s: the cut is not shown while the cell runs", name)
			}
			o.End()
			if events > ForBrowser.Pieces+5 || text.Len() > ForBrowser.Text+2*tailBytes {
				t.Errorf("%s: %d events and %d bytes got through", name, events, text.Len())
			}
		})
	}
}
