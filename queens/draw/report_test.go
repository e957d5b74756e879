package draw_test

import (
	"encoding/xml"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/queens/draw/figure"
)

func salesman(t *testing.T) (queens.Evolution, queens.Summary) {
	e := queens.Evolution{Evaluations: 300, Objective: &queens.Objective{Name: "cost", Minimise: true, Measure: func(b queens.Board) int { return b[0] * b[1] }}}
	s, err := queens.Experiment{Runs: 4}.Run(8, e)
	if err != nil {
		t.Fatal(err)
	}
	return e, s
}

func TestPicturesSpeakOfTheObjective(t *testing.T) {
	e, s := salesman(t)
	for _, p := range []draw.Picture{draw.Progress(e.Generations(8, 1)), draw.PlayEvolution(e.Generations(8, 1)), draw.Comparison(draw.Entry{Name: "mine", Summary: s})} {
		all := p.String() + figure.SVG(p.HTML())
		contains(t, all, "cost")
		if strings.Contains(all, "itness") || strings.Contains(all, "olved") || strings.Contains(all, "queen") {
			t.Errorf("%.2000s", all)
		}
	}
	others, _ := queens.Experiment{Runs: 2}.Run(8, queens.Evolution{})
	contains(t, draw.Comparison(draw.Entry{Name: "a", Summary: s}, draw.Entry{Name: "b", Summary: others}).String(), "cannot be compared")
}

func TestTourCountsNewRoads(t *testing.T) {
	square := []draw.Point{{0, 0}, {0, 1}, {1, 1}, {1, 0}}
	contains(t, draw.Tour(square, queens.Board{1, 3, 2, 4}, queens.Board{1, 2, 3, 4}).String(), "New roads, dotted: 2 of 4.")
	contains(t, draw.Tour(square, queens.Board{3, 2, 1, 4}, queens.Board{1, 2, 3, 4}).String(), "New roads, dotted: 0 of 4.")
}

type svgGroup struct {
	Width  int `xml:"width,attr"`
	Height int `xml:"height,attr"`
	Texts  []struct {
		X      int     `xml:"x,attr"`
		Y      int     `xml:"y,attr"`
		Size   float64 `xml:"font-size,attr"`
		Anchor string  `xml:"text-anchor,attr"`
		Turned string  `xml:"transform,attr"`
		Words  string  `xml:",chardata"`
	} `xml:"text"`
	Groups []svgGroup `xml:"g"`
}

func (g svgGroup) words() (all string) {
	for _, text := range g.Texts {
		all += text.Words + "\n"
	}
	for _, inner := range g.Groups {
		all += inner.words()
	}
	return all
}

func TestAnyPictureCanBeSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "picture.svg")
	for want, p := range map[string]draw.Picture{
		"<b> & \ufffd":     draw.Row(draw.Board(mother).Titled("<b> & \x01"), draw.Genes(father)),
		"func Mutate(g":    draw.Source("Mutate"),
		"Solved: [2 4 1 3": draw.PlayBacktracking(4),
		"the limit is 30":  draw.Genes(make(queens.Board, 31)),
	} {
		var whole svgGroup
		if err := draw.SaveSVG(path, p); err != nil {
			t.Fatal(err)
		}
		saved, _ := os.ReadFile(path)
		if err := xml.Unmarshal(saved, &whole); err != nil || whole.Width < 100 || whole.Height < 30 || strings.Contains(string(saved), "script") {
			t.Errorf("%v: %.2000s", err, saved)
		}
		contains(t, whole.words(), want)
	}
	if err := draw.SaveSVG(filepath.Join(t.TempDir(), "homework.ipynb"), draw.Board(mother)); err == nil {
		t.Error("a picture was saved as a notebook")
	}
}

func TestLongNamesDoNotOverprint(t *testing.T) {
	_, tours := salesman(t)
	boards, _ := queens.Experiment{Runs: 4}.Run(8, queens.Evolution{})
	names := []string{strings.Repeat("a rather long name, ", 6), strings.Repeat("W", 60), "short", "tournament of five and inversion mutation"}
	var a, b []draw.Entry
	for _, name := range names {
		a, b = append(a, draw.Entry{Name: name, Summary: tours}), append(b, draw.Entry{Name: name, Summary: boards})
	}
	for _, p := range []draw.Picture{draw.Comparison(a...), draw.Comparison(b...), draw.Bars(names[0], names, []float64{1, 2, 3, 4})} {
		for _, svg := range images(t, p) {
			var whole svgGroup
			if err := xml.Unmarshal([]byte(svg), &whole); err != nil {
				t.Fatal(err)
			}
			var taken []image.Rectangle
			for _, text := range whole.Texts {
				width := figure.TextWidth(text.Words, max(text.Size, 11))
				x := text.X - map[string]int{"middle": width / 2, "end": width}[text.Anchor]
				here := image.Rect(x, text.Y-9, x+width, text.Y+2)
				for _, other := range taken {
					if text.Turned == "" && (here.Overlaps(other) || x < 0) {
						t.Errorf("%q at %v is off the image, or on top of %v", text.Words, here, other)
					}
				}
				taken = append(taken, here)
			}
		}
	}
}
