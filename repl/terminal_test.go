//go:build unix

package repl

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"queenslab/repl/internal/prompt"
)

func open(t *testing.T, env ...string) *window {
	t.Parallel()
	return startTerminal(t, t.TempDir(), 100, 40, env...)
}

func TestEditing(t *testing.T) {
	term := open(t)
	term.press("func f(n int) int {\rif n < 2 {\rreturn 1\r}\rreturn n * f(n-1)\r")
	term.prints("}", "go 1> func f(n int) int {\n          if n < 2 {\n              return 1\n          }\n          return n * f(n-1)\n      }")
	term.prints("f(55"+backspace+")", "\n120")
	term.prints("it + 1", "\n121")
	term.prints(`len("ab")`+left+left+left+"世é", "\n7")
	term.prints("`a\r}`", "\na\n}")
	term.prints(`"é"`, "\n\"é\"")
	term.press("{\r")
	term.see("go 7> {")
	term.press("fmt.Print(1)\r}" + up + altEnter)
	term.number++
	term.ready()
	term.see("      }\n1\ngo 8>")
	term.press("discarded" + ctrlC)
	term.see("discarded\ngo 8>")
	term.press("exit\r")
	term.wait()
	if !term.cmd.ProcessState.Success() || !term.isCooked() {
		t.Errorf("exit gives %v", term.cmd.ProcessState)
	}
}

func TestClausesLineUpWithTheirSwitch(t *testing.T) {
	term := open(t)
	term.press("switch 1 {\rcase 0:\rdefault:\rprint(`case `)\r")
	term.prints("}", "go 1> switch 1 {\n      case 0:\n      default:\n          print(`case `)\n      }\ncase")
}

func TestColour(t *testing.T) {
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		term := startTerminal(t, t.TempDir(), 80, 24, setting)
		term.press("for x")
		term.see("go 1> for x")
		term.screen.Lock()
		row := term.screen.Cursor().Y
		if keyword, name := term.screen.Cell(6, row), term.screen.Cell(10, row); (keyword.FG != name.FG) != want {
			t.Errorf("with %s the keyword has colour %v and the name %v", setting, keyword.FG, name.FG)
		}
		term.screen.Unlock()
	}
}

func TestValuesOnATerminal(t *testing.T) {
	term := open(t)
	term.run("queens.Solve(4)")
	term.see("1  ·  ·  ♛  ·\n2  ♛  ·  ·  ·\n3  ·  ·  ·  ♛\n4  ·  ♛  ·  ·")
	term.prints("queens.Board{9}", "go 2> queens.Board{9}\n[9]")
	term.prints("make([]int, 1e5)", "0, … 99900 more,\n}")
	term.prints("os.Exit(2)", ":quit leaves the prompt")
	term.press("var n int; fmt.Scan(&n); 2 * n\r")
	term.until("the program to read", term.isCooked)
	term.prints("21", "\n42")
}

func TestCompletion(t *testing.T) {
	term := open(t)
	term.run("type Piece struct{ Column, Colour int }; pieces := []Piece{{7, 1}}")
	term.prints("len(piec"+tab+")", "len(pieces)\n1")
	term.prints("1+pieces[0].Colu"+tab, "1+pieces[0].Column\n8")
	term.prints("queens.MaxF"+tab+"(4)", "queens.MaxFitness(4)\n6")
	term.prints("queens.Board{1}.IsSol"+tab+"()", "IsSolution()\ntrue")
	term.prints("for _, p := range pieces { fmt.Println(p.Colo"+tab+") }", "p.Colour) }\n1")
	term.prints(":ty"+tab+" 'a'", "untyped rune (rune where it needs a type)")
	write(t, filepath.Join(term.cmd.Dir, "nine.go"), "9")
	term.prints(":load ni"+tab, ":load nine.go\n9")
	term.press("-pieces[0]." + tab)
	term.see("-pieces[0].Col\nColour  Column")
	term.press(tab + enter + " * 5")
	term.prints("", "Colour * 5\n-5")
}

func TestHistory(t *testing.T) {
	first := open(t)
	second := startTerminal(t, first.cmd.Dir, 100, 40)
	first.run("for i := range 2 {\rfmt.Print(i)\r}")
	second.run("needle := 5; needle")
	first.run("6 * 7")
	first.press(ctrlD)
	first.wait()

	path := filepath.Join(first.cmd.Dir, "queenslab", "history.jsonl")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("history: %v, %v", info, err)
	}
	text, _ := os.ReadFile(path)
	write(t, path, "\x00\xff junk\n"+string(text)+`{"format":1,"input":"cut sho`)

	third := startTerminal(t, first.cmd.Dir, 100, 40)
	if strings.Contains(third.text(), "note:") {
		t.Errorf("a prompt that is still running was taken for lost:\n%s", third.text())
	}
	third.prints(up+up+up, "      }\n01")
	third.press(ctrlR + "eedl")
	third.see("needle := 5")
	third.prints("", "needle := 5; needle\n5")
	startTerminal(t, first.cmd.Dir, 100, 40).prints(up+up, "\n01")
}

func TestHomeThatCannotBeWritten(t *testing.T) {
	term := open(t, "XDG_STATE_HOME="+os.DevNull)
	term.see("history will not be kept")
	term.run("x := 4")
	term.prints(up+"0; x", "\n40")
	crash(t, term, func() { _ = term.worker().Kill() }, 2, "40")
}

func TestPaste(t *testing.T) {
	term := open(t)
	term.press("\x1b[200~func even(n int) bool {\r\treturn n == 0 || odd(n-1)\r}\r\rfunc odd(n int) bool { return n != 0 && even(n-1) }\reven(4)\r\x1b[201~")
	term.see("      even(4)")
	if strings.Contains(term.text(), "true") {
		t.Error("the paste ran before Enter")
	}
	term.prints("", "\ntrue")
	term.prints("\x1b[200~package main\rimport \"fmt\"\rfunc main() { fmt.Println(odd(1)) }\x1b[201~", "\ntrue")
}

func TestSmallWindow(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), 20, 8)
	term.prints("1+1+1+1+1+1+1+1+1+1+1+1", "go 1> 1+1+1+1+1+1+1+\n1+1+1+1+1\n12")
	term.prints("if true {\rprint(1)\r}", "go 2> if true {\n          print(1)\n      }\n1")
	term.resize(40, 10)
	term.prints("1+1+1+1+1+1+1+1+1+1+1+1", "go 3> 1+1+1+1+1+1+1+1+1+1+1+1\n12")
}

func TestLongLineAtTheBottomIsDrawnOnce(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), 30, 8)
	term.run(":help")
	term.prints(strings.Repeat("1+", 30)+"1", "\n31")
	if strings.Count(term.text(), "go 2>") != 1 || !strings.Contains(term.text(), "typed\ngo 2>") {
		t.Errorf("the input was drawn more than once, or over the line before:\n%s", term.text())
	}
}

func TestPasteTallerThanTheWindow(t *testing.T) {
	term := open(t)
	term.prints("\x1b[200~n := 0\r"+strings.Repeat("n++\r", 200)+"n\x1b[201~", "go 1> «block 1: 202 lines»\n200")
	startTerminal(t, term.cmd.Dir, 100, 40).prints(up+"+1", "\n201")
}

func TestDumbTerminal(t *testing.T) {
	open(t, "TERM=dumb").prints("1 +\r2", "3")
}

func TestSaveAsksAndEditRuns(t *testing.T) {
	term := open(t, "VISUAL=sed -i.old s/1/2/")
	term.run("func f() int { return 1 }")
	term.prints(":edit f", "func f() int { return 2 }")
	term.prints("f()", "\n2")
	path := filepath.Join(term.cmd.Dir, "work.go")
	write(t, path, "mine")
	for _, answer := range []string{"", "y"} {
		term.press(":save work.go\r")
		term.until("the question", func() bool { return strings.HasSuffix(term.text(), "Replace it? [y/N]") })
		term.run(answer)
		if text, _ := os.ReadFile(path); (string(text) == "mine") != (answer == "") {
			t.Errorf("after the answer %q the file holds %q", answer, text)
		}
	}
}

// Each of these runs until it is stopped. Those that can, count in n.
var endless = map[string]string{
	"loop":      "for { n++ }",
	"recursion": "var f func(int) int; f = func(k int) int { if n++; k == 0 { return 0 }; return f(k-1) + f(k-1) }; f(99)",
	"recover":   "for { func() { defer func() { recover() }(); for { n++ } }() }",
	"callback":  "sort.Slice([]int{2, 1}, func(i, j int) bool { for { n++ } })",
	"String":    "type T struct{}; func (T) String() string { for { n++ } }; T{}",
	"goroutine": "go func() { for { n++ } }(); select {}",
	"crowd":     "for range 4 { go func() { for { n++ } }() }; select {}",
	"channel":   "<-time.After(time.Hour)",
	"sleep":     "time.Sleep(time.Hour)",
	"mutex":     "var mu sync.Mutex; go time.Sleep(time.Hour); mu.Lock(); mu.Lock()",
	"input":     "fmt.Scan(&n)",
	"count":     "queens.Count(20)",
	"solve":     "queens.Solve(60)",
	"iterator":  "for range slow {}",
	"operator":  "queens.Evolution{Own: queens.Operators{MeasureFitness: func(queens.Board) int { for { n++ } }}}.Run(8, 1)",
	"check":     "check.MeasureFitness(func(queens.Board) int { for { n++ } })",
}

// interrupt starts the code, presses Ctrl-C, and returns how long the prompt took to come back.
func interrupt(term *window, code string) time.Duration {
	term.run("kept, n, slow := 7, 0, queens.Solutions(60)")
	term.press(`fmt.Println("started", kept); ` + code + enter)
	term.see("started 7")
	time.Sleep(50 * time.Millisecond)
	start := time.Now()
	term.press(ctrlC)
	term.number++
	term.see("interrupted\n")
	term.ready()
	return time.Since(start)
}

func TestCtrlC(t *testing.T) {
	for name, code := range endless {
		t.Run(name, func(t *testing.T) {
			term := open(t)
			interrupt(term, code)
			term.prints("before := n; time.Sleep(30 * time.Millisecond); fmt.Println(kept, n-before)", "\n7 0")
			term.press(ctrlC)
			term.see("Ctrl-D or :quit") // and not "Stopped 1 goroutine"
		})
	}
}

func TestBackgroundGoroutines(t *testing.T) {
	term := open(t)
	term.run(`func late() { for { time.Sleep(time.Millisecond); if _, err := os.Stat("now"); err == nil { panic("late") } } }`)
	term.run(`go func() { for { time.Sleep(time.Hour) } }(); time.AfterFunc(0, late); var _ int`)
	term.press("1 +")
	term.see("go 3> 1 +")
	write(t, filepath.Join(term.cmd.Dir, "now"), "")
	term.see("panic: late")
	term.prints(" 2", "go 3> 1 + 2\n3")
	term.press(ctrlC)
	term.see("Stopped 1 goroutine.")
}

// BenchmarkCtrlC reports the slowest return over all the kinds of endless work.
func BenchmarkCtrlC(b *testing.B) {
	var times []time.Duration
	for b.Loop() {
		for _, code := range endless {
			times = append(times, interrupt(startTerminal(b, b.TempDir(), 200, 40), code))
		}
	}
	b.ReportMetric(float64(slices.Max(times).Microseconds())/1000, "ms-at-worst")
}

// crash ends the worker, and checks that the prompt starts again and replays only when asked.
func crash(t *testing.T, term *window, cause func(), inputs int, x string) {
	t.Helper()
	cause()
	term.number = 1
	term.see(":replay runs its " + prompt.Plural(inputs, "input"))
	term.ready()
	if strings.Contains(term.text(), "goroutine ") {
		t.Errorf("a Go stack trace was shown:\n%s", term.text())
	}
	term.prints("x", "^")
	term.run(":replay")
	term.prints("x", "\n"+x)
}

func TestFatalErrors(t *testing.T) {
	for name, c := range map[string]struct {
		cause func(*window)
		words string
	}{
		"map writes": {func(term *window) { term.press(mapRace + enter) }, "fatal error: concurrent map"},
		"memory":     {func(term *window) { term.press(`len(strings.Repeat("x", 1<<47))` + enter) }, "out of memory"},
		"kill":       {func(term *window) { _ = term.worker().Kill() }, "the process was killed"},
	} {
		t.Run(name, func(t *testing.T) {
			term := open(t)
			term.run("x := 4")
			term.run("x++")
			crash(t, term, func() { c.cause(term); term.see(c.words) }, 2, "5")
			term.press(ctrlD)
			term.wait()
			if !term.isCooked() {
				t.Error("the terminal was left raw")
			}
		})
	}
}

func TestReplayAsksAboutGoroutines(t *testing.T) {
	term := open(t)
	term.run("x := 4")
	term.run("x++; go time.Sleep(time.Hour)")
	term.run("x *= 2")
	for _, c := range []struct{ answer, x string }{{"y", "10"}, {"n", "8"}} {
		_ = term.worker().Kill()
		term.number = 1
		term.until("the new prompt", func() bool { return strings.HasSuffix(term.text(), " again\ngo 1>") })
		term.ready()
		term.press(":replay" + enter)
		term.until("the question", func() bool { return strings.HasSuffix(term.text(), "Run it? [y/N]") })
		term.run(c.answer)
		term.prints("x", "x\n"+c.x)
	}
}

func TestSignalsToTheCommand(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			term := open(t)
			term.run("x := 4")
			if term.isCooked() {
				t.Fatal("the editor should have made the terminal raw")
			}
			_ = term.cmd.Process.Signal(signal)
			term.wait()
			term.until("the terminal to be restored", term.isCooked)

			term.until("the journal to be free", func() bool {
				locks, _ := filepath.Glob(filepath.Join(term.cmd.Dir, "queenslab", "*.lock"))
				lock, err := os.Open(locks[0])
				flock := func(how int) bool { return syscall.Flock(int(lock.Fd()), how) == nil }
				// Closing would not unlock it while another test's half-started child has a copy.
				return err == nil && flock(syscall.LOCK_EX|syscall.LOCK_NB) && flock(syscall.LOCK_UN) && lock.Close() == nil
			})
			crash(t, startTerminal(t, term.cmd.Dir, 100, 40), func() {}, 1, "4")
		})
	}
}

func TestSteppingOnKeys(t *testing.T) {
	term := open(t)
	term.run("func at(rows []int, i int) int { return rows[i] }")
	term.prints("at([]int{4, 5}, 2)", "(:step runs it again, and shows the variables as they were)")
	term.press(":step\r")
	term.see("Step 3 of 3.")
	term.see("rows = {4, 5}")
	term.press(left + left)
	term.see("The program starts.")
	term.press("c")
	term.see("A call of at begins.")
	term.press("q")
	term.number++
	term.ready()
	term.prints("at([]int{4, 5}, 1)", "\n5")
}

func TestCtrlCSaysWhereItStopped(t *testing.T) {
	term := open(t)
	term.run("func spin() {\rprintln(`spin` + `ning`)\rfor n := 0; ; n++ {}\r}")
	term.press("spin()\r")
	term.see("spinning")
	term.press(ctrlC)
	term.see("interrupted\n    input 1:")
	term.see(", in spin: ")
}

func TestResultsAreReadable(t *testing.T) {
	term := open(t)
	term.run("type colour int; func (c colour) String() string { return []string{`red`, `green`}[c] }")
	term.run("type node struct { name string; c colour; next *node }")
	term.run("a := &node{name: `a`}; a.next = &node{`b`, 1, a}")
	term.prints("a", "\n"+`&node{name: "a", c: red, next: &node{name: "b", c: green, next: …}}`)
	term.prints("s := []any{1, nil}; s[1] = s; s", "\n[]any{1, …}")
	term.prints("type graph map[string]graph; g := graph{}; g[`a`], g[`b`] = g, graph{}; g", "\n"+`graph{"a": …, "b": {}}`)
	term.prints("[]node{{name: `first`}, {c: 1}}", "\n    name   c      next\n 0  first  red    nil\n 1         green  nil")
	term.prints("make([]int, 1000)", "0, 0, … 900 more,\n}")
	term.prints("strconv.Atoi(`7`)", "`7`)\n7")
	term.prints("strconv.Atoi(`x`)", "`x`)\nerror: strconv.Atoi: parsing \"x\": invalid syntax")
	term.prints("var err error; err", "\nnil")
	term.prints("draw.Bars(``, []string{`a`}, []float64{1})", "█ 1")
	term.prints("fmt.Println([]node{{}})", "\n[{ 0 <nil>}]")
}

func TestShowOpensTheBrowser(t *testing.T) {
	dir := t.TempDir()
	opener, asked := filepath.Join(dir, "browser"), filepath.Join(dir, "address")
	if err := os.WriteFile(opener, []byte("#!/bin/sh\necho \"$1\" > '"+asked+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	term := open(t, "BROWSER="+opener)
	term.prints(":show 1", "as in :show draw.PlayBacktracking(6)")
	term.prints(":show []struct{ Name string }{{`<b>`}}", "Opened in your browser.")
	var address []byte
	term.until("the browser", func() bool { address, _ = os.ReadFile(asked); return strings.HasSuffix(string(address), "\n") })
	response, err := http.Get(strings.TrimSpace(string(address)))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), ">&lt;b&gt;</td>") {
		t.Errorf("the page is %s", page)
	}
}

func TestEditChangesTheFileThatWasLoaded(t *testing.T) {
	term := open(t, "VISUAL=sed -i.old s/1/2/")
	path := filepath.Join(term.cmd.Dir, "work.go")
	write(t, path, "package main\n\nvar calls int\n\nfunc f() int { calls++; return 1 }\n")
	term.run(":load work.go")
	term.run("f()")
	term.prints(":edit f", "Took f from work.go.")
	term.prints("f()*10 + calls", "\n22")
	term.run(":load work.go")
	term.prints("f()", "\n2")
}

func TestEditTakesWhatElseHasChangedSinceTheFileWasLoaded(t *testing.T) {
	term := open(t, "VISUAL=sed -i.old s/+1/+2/")
	path := filepath.Join(term.cmd.Dir, "work.go")
	file := func(rate, sum string) {
		write(t, path, "package main\n\nconst rate = "+rate+"\n\nfunc f() int { return rate"+sum+" }\n")
	}
	file("10", "+1")
	term.run(":load work.go")
	file("20", "+1")
	term.prints(":edit f", "Loading work.go again.")
	term.prints("f()", "\n22")

	file("30", "+")
	term.run(":load work.go") // fails, so the session still has 20
	file("30", "+1")
	term.run(":edit f")
	term.prints("f()", "\n32")
}

func TestAFileCannotUseWhatWasDeletedFromIt(t *testing.T) {
	term := open(t)
	path := filepath.Join(term.cmd.Dir, "work.go")
	const rest = "package main\n\nfunc f() int { return helper() }\n"
	write(t, path, rest+"func helper() int { return 7 }\n")
	term.run(":load work.go")
	write(t, path, rest)
	term.run(":load work.go")
	term.see("work.go:3:23: undefined: helper")
	term.prints("helper()", "\n7")
}

func TestPastedPromptsAreDropped(t *testing.T) {
	term := open(t)
	term.prints("\x1b[200~go 3> func f() int {\r          return 6\r      }\rgo 4> f()\r6\rgo 5> it * 7\rgo 6>\x1b[201~", "output\n6\n42")
	term.prints("go 9> :type f", "\nfunc() int")
}
