package draw_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"queenslab/queens/draw"
	"queenslab/queens/ga"
)

func TestATableIsSavedWholeAndItsTextStaysText(t *testing.T) {
	type row = struct {
		name  string
		Value float64
		Took  time.Duration
		Genes []int
	}
	rows := make([]row, 600)
	rows[0], rows[599] = row{"=1+1", -1.0 / 3, time.Second, []int{1, 2}}, row{name: "a,\"b\"\n<i>"}
	table, path := draw.Table(rows), filepath.Join(t.TempDir(), "rows.csv")
	if err := draw.SaveCSV(path, table); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	want := [][]string{{"name", "Value", "Took", "Genes"}, {"'=1+1", "-0.3333333333333333", "1s", "{1, 2}"}, {"a,\"b\"\n<i>", "0", "0s", "nil"}}
	if err != nil || len(records) != 601 || !reflect.DeepEqual([][]string{records[0], records[1], records[600]}, want) {
		t.Errorf("%v in:\n%.200s", err, text)
	}
	if markup := draw.Table(rows[599:]).HTML(); strings.Contains(markup, "<i>") || !strings.Contains(table.String(), "first 500 of 600") {
		t.Errorf("markup is not escaped, or the cut is not told: %s", markup)
	}
	if draw.SaveCSV(path, draw.Bars("", nil, nil)) == nil || draw.SaveCSV(path+".go", table) == nil {
		t.Error("SaveCSV took another picture, or another kind of name")
	}
}

func TestChartsOnATerminal(t *testing.T) {
	for want, picture := range map[string]draw.Picture{
		`
T
a: median 2
    ├───────▒▒▒▒▒▒▒▒█▒▒▒▒▒▒▒───────┤
b: no values
    ┬───────┬───────┬──────┬───────┬
    0       1       2      3       4
A box holds the middle half of the values, and a line all of them.
Left out: 1 point that the axes cannot hold.`: draw.Boxes("T", []string{"a", "b"}, [][]float64{{4, 0, 1, 3, 2}, {math.NaN()}}),
		`
T
 a ████████████▌ 1
bb █████████████████████████ 2`: draw.Bars("T", []string{"a", "bb"}, []float64{1, 2}),
	} {
		if got := picture.Terminal(40, false); got != want[1:] {
			t.Errorf("got:\n%s\nwant:%s", got, want)
		}
	}
	ys := []float64{0, 2, math.NaN(), 1e6, 0}
	counted := draw.Chart{}.Lines(draw.Series{Y: ys})
	explicit := draw.Chart{}.Lines(draw.Series{X: []float64{0, 1, 2, 3, 4}, Y: ys})
	ys[0] = -5 // a picture keeps nothing that can be changed
	if counted.HTML() != explicit.HTML() {
		t.Error("a series with only Y does not count its X from 0")
	}
	for columns := 40; columns < 130; columns++ {
		rows := strings.Split(counted.Terminal(columns, false), "\n")
		if !strings.HasPrefix(rows[0], "1,000,000 ┤") || !strings.Contains(rows[0], "•") || !strings.HasPrefix(rows[10], "        0 ┤•") {
			t.Fatalf("in %d columns:\n%s", columns, strings.Join(rows, "\n"))
		}
		for _, row := range rows[:len(rows)-1] {
			if utf8.RuneCountInString(row) >= columns {
				t.Fatalf("%q is too wide for %d columns", row, columns)
			}
		}
	}
}

func TestExperimentsCompareCostsOnlyForOneTarget(t *testing.T) {
	a := ga.Summary{Target: new(1.0), Solved: 1, Runs: []ga.Outcome{{Fitness: 1, Evaluations: 70, Stop: ga.Solved}, {Evaluations: 900}}}
	if text := draw.Experiments(a, a).String(); !strings.Contains(text, "experiment 2, solved 1 of 2: median 70,") {
		t.Errorf("got:\n%s", text)
	}
	b := a
	b.Target = new(2.0)
	if text := draw.Experiments(a, b).String(); strings.Contains(text, "solved") {
		t.Errorf("got:\n%s", text)
	}
}

func TestTheTicksOfANarrowRangeAreLabelledExactly(t *testing.T) {
	for tick, ys := range map[string][]float64{
		"1000.5":  {1000, 1001.9},
		"0.99994": {0.99991, 0.99999},
		"1,002":   {1000, 1004},
		"0.3":     {0.1, 0.6}, // and not 0.30000000000000004
	} {
		if text := (draw.Chart{}).Lines(draw.Series{Y: ys}).Terminal(80, false); !strings.Contains(text, tick+" ┤") {
			t.Errorf("no tick is %s:\n%s", tick, text)
		}
	}
}
