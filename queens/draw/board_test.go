package draw_test

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"queenslab/queens"
	"queenslab/queens/draw"
)

func ExampleBoard() {
	fmt.Println(draw.Board(queens.Board{1, 3, 2, 0}))
	// Output:
	//   1 2 3 4
	// 1 Q . . .
	// 2 . . Q .
	// 3 . Q . .
	// 4 . . . .
	// [1 3 2 _] has 1 attacking pair.
	// The queens of columns 2 and 3 share a diagonal.
}

// images returns the SVG of each image, which must be well formed and have a text alternative.
func images(t *testing.T, p interface{ HTML() string }) (svgs []string) {
	t.Helper()
	page := p.HTML()
	for _, m := range regexp.MustCompile(`<img alt="[^"]+"[^>]* src="data:image/svg\+xml;base64,([^"]+)"`).FindAllStringSubmatch(page, -1) {
		svg, err := base64.StdEncoding.DecodeString(m[1])
		if err == nil {
			err = xml.Unmarshal(svg, new(struct{}))
		}
		if err != nil || regexp.MustCompile(`%!|NaN|Inf`).Match(svg) {
			t.Fatalf("%v in %s", err, svg)
		}
		svgs = append(svgs, string(svg))
	}
	if len(svgs) != strings.Count(page, "<img") {
		t.Fatalf("an image has no text alternative in %.500s", page)
	}
	return svgs
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

func TestBoardTextReadsBack(t *testing.T) {
	r := queens.NewRand(1)
	boards := []queens.Board{{}, {0}, {1}, {0, 0}, r.RandomGenotype(1000)}
	for i := range 600 {
		b := make(queens.Board, 1+i%45)
		for c := range b {
			if r.IntN(4) < i%5 {
				b[c] = 1 + r.IntN(len(b))
			}
		}
		boards = append(boards, b)
	}
	for _, b := range boards {
		p := draw.Board(b)
		grid, _, _ := strings.Cut(p.String(), "\n[")
		texts := []string{p.String(), p.ANSI()}
		if len(b) > 1 {
			texts = append(texts, grid)
		}
		for _, text := range texts {
			if got, err := queens.Parse(text); err != nil || !slices.Equal(got, b) {
				t.Fatalf("got %v, %v from\n%s", got, err, text)
			}
		}
	}
	if got, err := queens.Parse(draw.Board(r.RandomGenotype(1001)).String()); err == nil {
		t.Errorf("a description was read as the board %v", got)
	}
}

func TestBoardDrawsEveryQueenAndPair(t *testing.T) {
	for pairs, b := range map[int]queens.Board{
		45: {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 7: {9, 5, 6, 10, 8, 7, 1, 3, 2, 4}, 1: {10, 6, 4, 2, 8, 5, 9, 1, 3, 7}, 0: {2, 4, 1, 3},
	} {
		svg := images(t, draw.Board(b))[0]
		if q, l := strings.Count(svg, "<use"), strings.Count(svg, `stroke="#c62f1a"`); q != len(b) || l != pairs {
			t.Errorf("%v: %d queens and %d lines, want %d lines", b, q, l, pairs)
		}
	}
}

func TestLargeBoardsStaySmall(t *testing.T) {
	for n, dots := range map[int]int{1000: 1000, 100_000: 2000} {
		b, _ := queens.Repair(n, 1)
		p := draw.Board(b)
		if got := strings.Count(images(t, p)[0], "h0"); got != dots || len(p.HTML()) > 40_000 {
			t.Errorf("n = %d: %d dots in %d bytes", n, got, len(p.HTML()))
		}
	}
	contains(t, draw.Board(slices.Repeat(queens.Board{1}, 10_000)).HTML(), "49,995,000 attacking pairs", "only up to 300")
}

func TestPictureKeepsItsOwnBoard(t *testing.T) {
	b := queens.Board{2, 4, 1, 3}
	p, want := draw.Board(b), draw.Board(b).HTML()
	b[0] = 1
	if p.HTML() != want {
		t.Error("changing the board changed its picture")
	}
}

func TestGallery(t *testing.T) {
	if got := len(images(t, draw.Gallery(slices.Collect(queens.Solutions(8))))); got != 92 {
		t.Errorf("%d images, want 92", got)
	}
	contains(t, draw.Gallery(slices.Collect(queens.Solutions(10))).HTML(), "first 400 of 724 boards")
	contains(t, draw.Gallery([]queens.Board{{}, make(queens.Board, 41)}).String(), "Board 2 has 41 columns")
}
