package kernel_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/jupyter/wire"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/runner"
)

// watch runs a cell as a browser would, and returns the reply and all the text that came.
func watch(t *testing.T, s *client.Session, code string, each func(m wire.Message, soFar string)) (reply, text string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	m, err := s.Ask(ctx, client.ExecuteRequest(code, true), func(m wire.Message) error {
		var content struct{ Text string }
		err := json.Unmarshal(m.Content, &content)
		text += content.Text
		each(m, text)
		return err
	})
	Check(t, err)
	return string(m.Content), text
}

func onBothEngines(t *testing.T, test func(t *testing.T, engine string, s *client.Session)) {
	for _, engine := range Engines {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			test(t, engine, start(t, Engine(t, engine).Command))
		})
	}
}

func TestStopEndsAFloodAndKeepsTheNotebook(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string, s *client.Session) {
		watch(t, s, "const kept = 7", func(wire.Message, string) {})
		code := "%%\nfor i := 0; ; i++ { fmt.Println(i) }"
		if engine == "gonb" {
			code = strings.Replace(code, "\n", "\nsignal.Ignore()\n", 1)
		}
		messages := 0
		reply, text := watch(t, s, code, func(m wire.Message, soFar string) {
			messages++
			if strings.Contains(string(m.Content), "The rest is not shown") {
				Check(t, s.Control.Post(wire.New("interrupt_request", wire.Fields{})))
			}
		})
		Contains(t, reply, "interrupted")
		Contains(t, text, fmt.Sprintf("\n%d\n\n… The rest", runner.ForBrowser.Lines-1), "The output ends:")
		if messages > runner.ForBrowser.Lines/10 {
			t.Errorf("the output came in %d messages", messages)
		}
		_, text = watch(t, s, "%%\nfmt.Print(kept)", func(wire.Message, string) {})
		Contains(t, text, "7")
	})
}

func TestStopAmongPicturesLeavesTheKernelAlive(t *testing.T) {
	onBothEngines(t, func(t *testing.T, _ string, s *client.Session) {
		for range 5 {
			pictures := 0
			reply, _ := watch(t, s, "%%\nfor { show.Board(queens.Board{1}) }", func(m wire.Message, _ string) {
				if m.Kind != "display_data" {
					return
				}
				pictures++
				if pictures == 3 {
					Check(t, s.Control.Post(wire.New("interrupt_request", wire.Fields{})))
				}
			})
			Contains(t, reply, "interrupted")
		}
		_, text := watch(t, s, "%%\nfmt.Print(6 * 7)", func(wire.Message, string) {})
		Contains(t, text, "42")
	})
}

func TestStopInASteppedCellShowsItsLastStep(t *testing.T) {
	onBothEngines(t, func(t *testing.T, _ string, s *client.Session) {
		// A compiled program saves its steps on a timer, which is due many times over before the twentieth line.
		const code = "%step\n%%\nn := 7\nfor i := range 20 {\nfmt.Println(i)\ntime.Sleep(10 * time.Millisecond)\n}\ntime.Sleep(time.Hour + time.Duration(n))"
		player := ""
		reply, _ := watch(t, s, code, func(m wire.Message, soFar string) {
			if m.Kind == "stream" && strings.HasSuffix(soFar, "19\n") {
				Check(t, s.Control.Post(wire.New("interrupt_request", wire.Fields{})))
			} else if m.Kind == "display_data" {
				player = string(m.Content)
			}
		})
		Contains(t, reply, "interrupted")
		Contains(t, player, "A new n holds 7.", "interrupted")
	})
}

// typeInto runs a cell, answers its requests for input at once, and returns what it printed. It must ask for each line, and no more.
func typeInto(t *testing.T, s *client.Session, code string, lines ...string) string {
	t.Helper()
	_, text := watch(t, s, code, func(m wire.Message, _ string) {
		if m.Kind != "input_request" {
			return
		}
		if len(lines) == 0 {
			t.Fatalf("one request for input too many from:\n%s", code)
		}
		Check(t, s.Stdin.Post(m.Answer("input_reply", wire.Fields{"value": lines[0]})))
		lines = lines[1:]
	})
	if len(lines) > 0 {
		t.Errorf("%q was never asked for by:\n%s", lines, code)
	}
	return text
}

func TestInput(t *testing.T) {
	const sum = "%%\nvar a, b, c int\n_, err := fmt.Scan(&a, &b, &c)\nfmt.Print(a+b+c, err)\ntime.Sleep(200 * time.Millisecond)"
	const shout = "var in = bufio.NewScanner(os.Stdin)\n%%\nfor in.Scan() { fmt.Print(strings.ToUpper(in.Text())) }"
	const ownRequest = "import \"github.com/janpfeifer/gonb/gonbui\"\n%%\nvar n int\ngonbui.RequestInput(\"\", false)\nfmt.Scan(&n)\nfmt.Print(2 * n)"
	onBothEngines(t, func(t *testing.T, engine string, s *client.Session) {
		Contains(t, typeInto(t, s, sum, "1 20", "300 unread"), "321 <nil>")
		Contains(t, typeInto(t, s, shout, "é", "", "b", "\x04"), "ÉB")
		if engine == "gonb" {
			Contains(t, typeInto(t, s, ownRequest, "21"), "42")
		}
		reply, text := watch(t, s, sum, func(m wire.Message, _ string) {
			if m.Kind == "input_request" {
				Check(t, s.Control.Post(wire.New("interrupt_request", wire.Fields{})))
			}
		})
		if !strings.Contains(reply, "interrupted") || strings.Contains(text, "EOF") {
			t.Errorf("Stop at a request for input gave %s, after %q", reply, text)
		}
		withNobodyToAsk, err := s.Execute(t.Context(), sum, 3*time.Minute)
		Check(t, err)
		Contains(t, told(withNobodyToAsk), "0 EOF")
	})
}

func TestReplacedDisplaysDoNotAddUp(t *testing.T) {
	onBothEngines(t, func(t *testing.T, _ string, s *client.Session) {
		result, err := s.Execute(t.Context(), `type big string
func (b big) HTML() string   { return strings.Repeat("x", 1<<20) }
func (b big) String() string { return string(b) }
%%
update := show.Live()
for i := range 20 { update(big(fmt.Sprint(i))); time.Sleep(60 * time.Millisecond) }`, 3*time.Minute)
		if got := told(result); err != nil || got != "19\n" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestCompletionAndInspectionFromTheFirstCell(t *testing.T) {
	onBothEngines(t, func(t *testing.T, _ string, s *client.Session) {
		ask := func(kind, code string) string {
			before, after, _ := strings.Cut(code, "‸")
			m, err := s.Ask(t.Context(), wire.New(kind+"_request", wire.Fields{"code": before + after, "cursor_pos": len([]rune(before))}), func(wire.Message) error { return nil })
			Check(t, err)
			return string(m.Content)
		}
		Contains(t, ask("complete", "// é♛\n%%\nqueens.Meas‸(b)"), `"MeasureFitness"`, `"cursor_start":16`, `"cursor_end":20`)
		Contains(t, ask("complete", "%%\nb := queens.Board{1}\nb.Diag‸"), `"Diagram"`)
		watch(t, s, "// Twice doubles.\nfunc twice(n int) int { return 2 * n }", func(wire.Message, string) {})
		Contains(t, ask("complete", "%%\ntwi‸"), `"twice"`)
		Contains(t, ask("inspect", "%%\ntwice(3, ‸"), "func twice(n int) int")
		Contains(t, ask("inspect", "%%\nqueens.Sol‸ve(8)"), "func Solve(")
		Contains(t, ask("inspect", "%%\n‸"), `"found":false`)
		for code, want := range map[string]string{
			"twice(len(\"a(\") + ‸":                   "func twice(",
			"twice(queens.MaxSi‸ze)":                  "func twice(",
			"twice(le‸n(b))":                          "func len(",
			"queens.Mutate(queens.Board{1, 2‸}, 0.5)": "func Mutate(",
			"dice := queens.NewRand(1)\ndice.IntN(‸)": "IntN(n int)",
		} {
			Contains(t, ask("inspect", "%%\n"+code), want)
		}
		Contains(t, ask("complete", "%%\ne := queens.Evolution{Pop‸"), `["Population"]`)
		Contains(t, ask("complete", "type pair struct{ left, right int }\n%%\nfmt.Println(pair{\n\tleft: twice(1),\n\t‸"), `["right"]`)
	})
}

// BenchmarkBoardCell times a warm cell that shows a board, in turns. Every cell differs from the
// last, so each is compiled. The targets: yaegi/gonb at most 0.1, and gonb/bare at most 1.05.
func BenchmarkBoardCell(b *testing.B) {
	sessions := []*client.Session{start(b, Kernel(b).GoNBCommand), start(b, Kernel(b).Command), start(b, Engine(b, "yaegi").Command)}
	times, seed := make([][]float64, len(sessions)), time.Now().UnixNano()
	turn := func() {
		for i, s := range sessions {
			seed++
			began := time.Now()
			result, err := s.Execute(b.Context(), fmt.Sprintf("import \"queenslab/queens\"\nimport \"queenslab/notebooks/show\"\n%%%%\nshow.Board(queens.NewRand(%d).RandomGenotype(8))", seed), time.Minute)
			if err != nil || result.Failed {
				b.Fatal(err, result.Cause())
			}
			times[i] = append(times[i], time.Since(began).Seconds())
		}
	}
	for turn(); b.Loop(); {
		turn()
	}
	median := func(i int) float64 { slices.Sort(times[i]); return times[i][len(times[i])/2] }
	b.ReportMetric(0, "ns/op")
	for i, name := range []string{"bare", "gonb", "yaegi"} {
		b.ReportMetric(1000*median(i), name+"-ms")
	}
	b.ReportMetric(median(1)/median(0), "gonb/bare")
	b.ReportMetric(median(2)/median(1), "yaegi/gonb")
}

// BenchmarkStop times Stop during a flood that has run for two seconds.
func BenchmarkStop(b *testing.B) {
	for _, engine := range Engines {
		b.Run(engine, func(b *testing.B) {
			s := start(b, Engine(b, engine).Command)
			for range b.N {
				b.StopTimer()
				_, err := s.Ask(b.Context(), client.ExecuteRequest("%%\nfor { fmt.Println(1) }", true), func(m wire.Message) error {
					if !strings.Contains(string(m.Content), "The rest is not shown") {
						return nil
					}
					time.Sleep(2 * time.Second)
					b.StartTimer()
					return s.Control.Post(wire.New("interrupt_request", wire.Fields{}))
				})
				Check(b, err)
			}
		})
	}
}
