package draw_test

import (
	"encoding/xml"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/queens/draw/figure"
)

var mother, father = queens.Board{5, 4, 2, 6, 8, 9, 3, 1, 7, 10}, queens.Board{6, 2, 5, 7, 3, 1, 4, 10, 8, 9}

func ExampleCrossfill() {
	fmt.Println(draw.Crossfill(mother, father, 5))
	// Output:
	// Child 1 is [5 4 2 6 8 1 10 9 7 3].
	// It copies 5, 4, 2, 6 and 8 from parent 1.
	// It takes 1, 10, 9, 7 and 3 from parent 2.
	// It skips 4, 8, 6, 2 and 5, which it already has.
	//
	// Child 2 is [6 2 5 7 3 9 1 10 4 8].
	// It copies 6, 2, 5, 7 and 3 from parent 2.
	// It takes 9, 1, 10, 4 and 8 from parent 1.
	// It skips 3, 7, 5, 2 and 6, which it already has.
}

func ExampleMutation() {
	fmt.Println(draw.Mutation(queens.Board{2, 4, 1, 3}, queens.Board{2, 3, 1, 4}))
	fmt.Println(draw.Genes(queens.Board{2, 4, 4, 2}))
	// Output:
	// before [2 4 1 3]
	// after  [2 3 1 4]
	// The genes in columns 2 and 4 were swapped.
	// [2 4 4 2] repeats 2 and 4, and lacks 1 and 3.
}

func TestEightQueensPlayerIsSmall(t *testing.T) {
	p := draw.PlayBacktracking(8)
	contains(t, p.String(), "Solved: [1 5 8 6 3 7 2 4]. That took 876 squares tried, 113 queens placed and 105 removed.")
	if size := len(p.HTML()) + len(p.String()); size >= 100_000 {
		t.Errorf("%d bytes, want under 100,000", size)
	}
	if still := images(t, p); strings.Count(still[0], "<use") != 8 || strings.Count(still[1], "<circle") != 1+113 {
		t.Error("the still should show the solution and the whole tree")
	}
}

func TestLimitsAreStated(t *testing.T) {
	big := queens.NewRand(1).RandomGenotype(31)
	stuck := queens.Evolution{Population: 4, Evaluations: 1_000_000}
	for want, pictures := range map[string][]draw.Picture{
		"first 3,000 steps":         {draw.PlayBacktracking(20), draw.PlayAllBacktracking(8)},
		"first 200 generations":     {draw.PlayEvolution(stuck.Generations(3, 1))},
		"first 100,000 generations": {draw.Progress(stuck.Generations(3, 1))},
		"first 1,000 moves":         {draw.PlayMoves(queens.Annealing{}.Moves(3, 1))},
		"the limit is 20":           {draw.PlayBacktracking(21), draw.PlayMoves(queens.Annealing{}.Moves(21, 1)), draw.PlayEvolution(stuck.Generations(21, 1))},
		"the limit is 30":           {draw.Genes(big), draw.Mutation(big, big), draw.Crossfill(big, big, 1), draw.PlayCrossfill(big, big, 1)},
		"at most 6":                 {draw.Chart{}.Lines(make([]draw.Series, 7)...), draw.Comparison(make([]draw.Entry, 7)...)},
		"there is no solution":      {draw.PlayBacktracking(3)},
		"Left out: 3 points":        {draw.Chart{LogY: true}.Lines(draw.Series{X: []float64{1, 2, 3, 4}, Y: []float64{0, math.NaN(), math.Inf(1), 5}})},
	} {
		for _, p := range pictures {
			contains(t, p.HTML(), want)
			contains(t, p.String(), want)
			images(t, p)
		}
	}
}

func TestEveryPictureAtEverySmallSize(t *testing.T) {
	for n := range 7 {
		r, e := queens.NewRand(uint64(n)), queens.Evolution{Population: 4, Evaluations: 40, Crossover: queens.RandomSegment(queens.PMX)}
		a, b := r.RandomGenotype(n), r.RandomGenotype(n)
		summary, err := queens.Experiment{Runs: 3}.Run(n, e)
		if err != nil {
			t.Fatal(err)
		}
		pictures := []draw.Picture{draw.Genes(a), draw.Mutation(a, b), draw.Gallery([]queens.Board{a}), draw.PlayAllBacktracking(n),
			draw.Progress(e.Generations(n, 1)), draw.PlayEvolution(e.Generations(n, 1)), draw.PlayMoves(queens.HillClimbing{}.Moves(n, 1)),
			draw.Comparison(draw.Entry{Name: "e", Summary: summary}, draw.Entry{})}
		for cut := range n + 1 {
			pictures = append(pictures, draw.Crossfill(a, b, cut), draw.PlayCrossfill(a, b, cut))
		}
		for birth := range e.Births(n, 1) {
			pictures = append(pictures, draw.Birth(birth))
		}
		for i, p := range pictures {
			if len(images(t, p)) == 0 || p.String() == "" || strings.Contains(p.HTML(), "%!") {
				t.Errorf("n = %d: picture %d is blank or garbled", n, i)
			}
		}
	}
}

func TestAxesHoldTheirPoints(t *testing.T) {
	r := queens.NewRand(1)
	for i := range 300 {
		scale, offset := math.Pow10(r.IntN(40)-20), float64(r.IntN(3)-1)*math.Pow10(r.IntN(20))
		s := draw.Series{X: []float64{1, 2, 3}, Y: []float64{offset, offset + scale*r.Float64(), offset + scale}}
		svg := images(t, draw.Chart{Title: "t", LogY: i%2 == 0}.Lines(s))[0]
		for _, m := range regexp.MustCompile(`"M(-?\d+ -?\d+)h0"`).FindAllStringSubmatch(svg, -1) {
			var x, y int
			if _, err := fmt.Sscan(m[1], &x, &y); err != nil || y < 39 || y > 229 {
				t.Fatalf("%v: a point is drawn at %s, outside the axes", s.Y, m[1])
			}
		}
	}
}

func TestComparisonRoundsAsTheSummaryDoes(t *testing.T) {
	p := draw.Comparison(draw.Entry{Summary: queens.Summary{Solved: 2, Results: make([]queens.Result, 2), Quartiles: [3]float64{1: 268.5}}})
	contains(t, p.String(), "median 268")
	contains(t, images(t, p)[1], "median 268")
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "<i>'\"&\x01"
	for _, p := range []draw.Picture{
		draw.Board(mother).Titled(text), draw.Bars(text, []string{text}, []float64{0}),
		draw.Chart{Title: text, X: text, Y: text}.Lines(draw.Series{Name: text}), draw.Comparison(draw.Entry{Name: text}),
	} {
		all := p.HTML() + strings.Join(images(t, p), "")
		contains(t, all, "&lt;i&gt;")
		if strings.Contains(all, "<i>") {
			t.Errorf("markup got through: %s", all)
		}
	}
}

// Go's parser says where each declaration starts and ends.
func TestSourceIsTheRealSource(t *testing.T) {
	paths, _ := filepath.Glob("../*.go")
	paths = slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") })
	checked := 0
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			name, doc := "", (*ast.CommentGroup)(nil)
			switch d := decl.(type) {
			case *ast.FuncDecl:
				name, doc = d.Name.Name, d.Doc
				if d.Recv != nil {
					receiver := d.Recv.List[0].Type
					name = strings.TrimPrefix(string(text[receiver.Pos()-1:receiver.End()-1]), "*") + "." + name
				}
			case *ast.GenDecl:
				if spec, ok := d.Specs[0].(*ast.TypeSpec); ok && !d.Lparen.IsValid() {
					name, doc = spec.Name.Name, d.Doc
				}
			}
			if name == "" {
				continue
			}
			start := decl.Pos()
			if doc != nil {
				start = doc.Pos()
			}
			checked++
			if _, got, _ := strings.Cut(draw.Source(name).String(), "\n"); got != string(text[start-1:decl.End()-1]) {
				t.Errorf("Source(%q) is\n%s", name, got)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d declarations", checked)
	}
	defer func() { contains(t, fmt.Sprint(recover()), `no function or type "Nope"`) }()
	draw.Source("Nope")
}

func TestGridAndPlay(t *testing.T) {
	moves := [][]int{{1, 0, 0}, {0, 0, 2}}
	frame := func() draw.Picture {
		return draw.Grid(2, 3, func(row, column int) draw.Square {
			if moves[row][column] == 0 {
				return draw.Square{Colour: map[bool]string{true: "red"}[column == 1 && row == 0]}
			}
			return draw.Square{Label: fmt.Sprint("<", moves[row][column])}
		}, draw.Place{}, draw.Place{Row: 1, Column: 2})
	}
	first := frame()
	moves[1][0] = 3
	if got, want := first.String(), "<1  #  .\n .  . <2\nA path of 2 squares leads from row 0, column 0 to row 1, column 2."; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	played := draw.Play(first.Titled("Two moves"), frame())
	if text := played.String(); !strings.HasPrefix(text, "   1  Two moves\n   2  Picture 2.\n<1  #  .\n<3") {
		t.Errorf("got\n%s", text)
	}
	if err := xml.Unmarshal([]byte(figure.SVG(played.HTML())), new(struct{})); err != nil {
		t.Error(err)
	}
}

func TestTheSearchFromAPartialBoardFindsWhatCompleteDoes(t *testing.T) {
	for _, partial := range []queens.Board{{0, 0, 0, 5, 0, 0}, {0, 0, 0, 0, 0, 3}, {1, 0, 0, 0}, {2, 4, 1, 3}} {
		want := "there is no solution"
		if solution, ok := queens.Complete(partial); ok {
			want = fmt.Sprintf("Solved: %v.", solution)
		}
		if got := draw.PlayCompletion(partial).String(); !strings.Contains(got, want) {
			t.Errorf("%v gives\n%s\nwant %s", partial, got, want)
		}
	}
}
