package show_test

import (
	"encoding/xml"
	"image"
	"slices"
	"strings"
	"testing"

	"queenslab/notebooks/show"
	"queenslab/queens"
	"queenslab/queens/draw"
)

func TestStillsAreAlsoStoredAsOneImage(t *testing.T) {
	type panel struct {
		X      int `xml:"x,attr"`
		Y      int `xml:"y,attr"`
		Width  int `xml:"width,attr"`
		Height int `xml:"height,attr"`
	}
	box := func(p panel) image.Rectangle { return image.Rect(p.X, p.Y, p.X+p.Width, p.Y+p.Height) }
	board := queens.Board{2, 4, 1, 3}
	for _, picture := range []draw.Picture{draw.Board(board), draw.PlayBacktracking(6), draw.Gallery(slices.Repeat([]queens.Board{board}, 30))} {
		var whole struct {
			panel
			Panels []panel `xml:"svg"`
		}
		svg, _ := show.Forms(picture)["image/svg+xml"].(string)
		if err := xml.Unmarshal([]byte(svg), &whole); err != nil || len(whole.Panels) != strings.Count(picture.HTML(), "<img alt") {
			t.Fatalf("got the panels %v, %v", whole.Panels, err)
		}
		for i, p := range whole.Panels {
			if !box(p).In(box(whole.panel)) || slices.ContainsFunc(whole.Panels[:i], func(other panel) bool { return box(p).Overlaps(box(other)) }) {
				t.Errorf("the panel %v overlaps another, or is outside %v", p, whole.panel)
			}
		}
	}
	if forms := show.Forms(draw.Source("Solve")); len(forms) != 2 {
		t.Errorf("a listing has %d forms", len(forms))
	}
}
