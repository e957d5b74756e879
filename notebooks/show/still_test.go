package show_test

import (
	"encoding/xml"
	"slices"
	"testing"

	"queenslab/notebooks/show"
	"queenslab/queens"
	"queenslab/queens/draw"
)

func TestSmallDrawingsAreAlsoStoredAsImages(t *testing.T) {
	board := queens.Board{2, 4, 1, 3}
	for _, picture := range []draw.Picture{draw.Board(board), draw.PlayBacktracking(6)} {
		var image struct{ XMLName xml.Name }
		svg, _ := show.Forms(picture)["image/svg+xml"].(string)
		if err := xml.Unmarshal([]byte(svg), &image); err != nil || image.XMLName.Local != "svg" {
			t.Errorf("got %.100q, %v", svg, err)
		}
	}
	for _, picture := range []draw.Picture{draw.Source("Solve"), draw.Gallery(slices.Repeat([]queens.Board{board}, 400))} {
		if forms := show.Forms(picture); len(forms) != 2 {
			t.Errorf("%.40s has %d forms", picture, len(forms))
		}
	}
}
