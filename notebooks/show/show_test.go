package show_test

import (
	"encoding/base64"
	"encoding/xml"
	"regexp"
	"strings"
	"testing"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/kernel"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/show"
	"queenslab/queens"
)

func ExampleBoard() {
	show.Board(queens.Board{1, 3, 2, 0})
	show.Board(make(queens.Board, 101))
	// Output:
	// 1 0 0 0
	// 0 0 1 0
	// 0 1 0 0
	// 0 0 0 0
	// [1 3 2 _]: 1 pair attacks
	// A board of 101 columns is too large to draw; the limit is 100.
}

const imports = "import \"queenslab/queens\"\nimport \"queenslab/notebooks/show\"\n"

// start returns a function that executes cells on one kernel.
func start(t testing.TB, launch kernel.Launcher) func(code string) []ipynb.Output {
	s, err := kernel.Start(t.Context(), launch, t.TempDir())
	Check(t, err)
	t.Cleanup(s.Close)
	return func(code string) []ipynb.Output {
		t.Helper()
		result, err := s.Execute(t.Context(), code, 3*time.Minute)
		Check(t, err)
		if result.Failed {
			t.Fatal(result.Cause())
		}
		return result.Outputs
	}
}

func TestAll92BoardsArriveEveryTime(t *testing.T) {
	execute := start(t, Kernel(t).Command)
	var want string
	for b := range queens.Solutions(8) {
		want += b.Diagram() + "\n" + b.String() + ": a solution\n"
	}
	for run := range 20 {
		outputs := execute(imports + "%%\nfor b := range queens.Solutions(8) { show.Board(b) }")
		if len(outputs) != 92 || Text(outputs...) != want {
			t.Fatalf("run %d: got %d outputs, want the 92 solutions in order", run+1, len(outputs))
		}
	}
}

func TestBoardIsAnImageOfQueensAndAttacks(t *testing.T) {
	outputs := start(t, Kernel(t).Command)(imports + "%%\nshow.Board(queens.Board{1, 3, 2, 0})")
	html, _ := outputs[0].Data.Text("text/html")
	image := regexp.MustCompile(`<img alt="[^"]+"[^>]* src="data:image/svg\+xml;base64,([^"]+)"`).FindStringSubmatch(html)
	if image == nil {
		t.Fatalf("no image in %s", html)
	}
	svg, err := base64.StdEncoding.DecodeString(image[1])
	Check(t, err)
	Check(t, xml.Unmarshal(svg, new(struct{})))
	Contains(t, string(svg), `"#q" x="10" y="10"`, `"#q" x="20" y="30"`, `"#q" x="30" y="20"`, `d="M25 35L35 25"`)
	if n := strings.Count(string(svg), "<use"); n != 3 {
		t.Errorf("%d queens drawn, want 3", n)
	}
}

const word = `
type word string
func (w word) HTML() string   { return "<b>" + string(w) + "</b>" }
func (w word) String() string { return string(w) }
`

func TestDisplayFromGoroutinesAndLarge(t *testing.T) {
	outputs := start(t, Kernel(t).Command)(imports + `import ("strings"; "sync")` + word + `%%
var all sync.WaitGroup
for range 20 { all.Go(func() { show.Display(word(strings.Repeat("♛", 50_000))) }) }
all.Wait()`)
	if Text(outputs...) != strings.Repeat(strings.Repeat("♛", 50_000)+"\n", 20) {
		t.Errorf("got %d outputs, want 20 whole ones", len(outputs))
	}
}

func TestSharesACellWithGonbui(t *testing.T) {
	execute := start(t, Kernel(t).Command)
	outputs := execute(imports + `import "github.com/janpfeifer/gonb/gonbui"` + word + `%%
show.Display(word("one"))
gonbui.UpdateHTML("id", "old")
gonbui.Sync()
show.Display(word("three"))
gonbui.UpdateHTML("id", "two")
gonbui.Sync()`)
	var got string
	for _, out := range outputs {
		html, _ := out.Data.Text("text/html")
		got += html
	}
	if want := "<b>one</b>two<b>three</b>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
