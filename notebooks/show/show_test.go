package show_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/show"
	"queenslab/queens"
	"queenslab/queens/draw"
)

func ExampleBoard() {
	show.Board(queens.Board{1, 3, 2, 0})
	// Output:
	//   1 2 3 4
	// 1 Q . . .
	// 2 . . Q .
	// 3 . Q . .
	// 4 . . . .
	// [1 3 2 _] has 1 attacking pair.
	// The queens of columns 2 and 3 share a diagonal.
}

const imports = "import \"queenslab/queens\"\nimport \"queenslab/notebooks/show\"\n"

// start returns a function that executes cells on one kernel.
func start(t testing.TB, launch client.Launcher) func(code string) []ipynb.Output {
	s, err := client.Start(t.Context(), launch, t.TempDir())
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
		want += draw.Board(b).String() + "\n"
	}
	for run := range 20 {
		outputs := execute(imports + "%%\nfor b := range queens.Solutions(8) { show.Board(b) }")
		if len(outputs) != 92 || Text(outputs...) != want {
			t.Fatalf("run %d: got %d outputs, want the 92 solutions in order", run+1, len(outputs))
		}
	}
}

func TestTextAndPicturesArriveInOrder(t *testing.T) {
	outputs := start(t, Kernel(t).Command)(imports + word + `%%
for i := range 200 {
	fmt.Fprintln([]*os.File{os.Stdout, os.Stderr}[i%2], "text", i)
	show.Display(word(fmt.Sprint("picture ", i)))
}`)
	var want string
	for i := range 200 {
		want += fmt.Sprintf("text %d\npicture %[1]d\n", i)
	}
	if got := Text(outputs...); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestLivePictureIsReplacedInPlace(t *testing.T) {
	execute := start(t, Kernel(t).Command)
	for range 2 { // a second cell must not draw over the first
		outputs := execute(imports + word + `%%
one, two := show.Live(), show.Live()
one(word("old"))
two(word("two"))
one(word("one"))`)
		if got := Text(outputs...); got != "one\ntwo\n" {
			t.Errorf("got %q", got)
		}
	}
	outputs := execute("%%\nshow.Progress(queens.Evolution{}.Generations(10, 1))")
	if want := draw.Progress(queens.Evolution{}.Generations(10, 1)).String() + "\n"; Text(outputs...) != want {
		t.Errorf("got %s, want %s", Text(outputs...), want)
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
	outputs := start(t, Kernel(t).Command)(imports + `import "github.com/janpfeifer/gonb/gonbui"` + word + `%%
show.Display(word("first"))
gonbui.UpdateHTML("id", "old")
for i := range 100 {
	show.Display(word(fmt.Sprint(i)))
	gonbui.DisplayHTML(fmt.Sprint(i))
}
gonbui.UpdateHTML("id", "new")
gonbui.Sync()
show.Display(word("last"))`)
	want := "<b>first</b>new"
	for i := range 100 {
		want += fmt.Sprintf("<b>%d</b>%[1]d", i)
	}
	want += "<b>last</b>"
	var got string
	for _, out := range outputs {
		html, _ := out.Data.Text("text/html")
		got += html
	}
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
