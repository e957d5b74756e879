package literal

import (
	"errors"
	"strings"
	"testing"
	"time"
)

type node struct {
	rows []int
}

func TestValuesAreWrittenAsGo(t *testing.T) {
	for _, c := range []struct {
		format Format
		value  any
		want   string
	}{
		{Format{}, [][]int{{1, 2}, nil}, "[][]int{{1, 2}, nil}"},
		{Format{}, map[int]any{10: "x", 9: []bool{true}}, `map[int]any{9: []bool{true}, 10: "x"}`},
		{Format{}, node{rows: []int{1}}, "literal.node"}, // it is a library's, to this test
		{Format{}, struct{ P *float32 }{new(float32(0.1))}, "struct{ P *float32 }{P: new(0.1)}"},
		{Format{}, []any{time.Second, errors.New("no")}, `[]any{1s, error "no"}`},
		{Format{Bare: true, Width: 8}, make([]int, 1e6), "{0, 0, …"},
		{Format{Bare: true, Depth: 1}, [][][]int{{{1}}}, "{{…}}"},
		{Format{Keys: 1}, map[int]int{1: 1, 2: 2}, "map of 2 entries"},
	} {
		if got := c.format.Write(Of(c.value)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	cycle := []any{nil}
	cycle[0] = cycle
	if got := (Format{}).Write(Of(cycle)); got != "[]any{…}" {
		t.Errorf("a cycle gives %s", got)
	}
}

func TestLongValuesAreBrokenOverLines(t *testing.T) {
	value := struct {
		Short, Long []int
		Keys        map[[1]int][]string
	}{[]int{}, make([]int, 20), map[[1]int][]string{{1}: {"{a, b}", "some words that are long"}}}
	const want = `{
    Short: {},
    Long: {
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, … 8 more,
    },
    Keys: {
        {1}: {
            "{a, b}",
            "some words that are long",
        },
    },
}`
	got := Format{Bare: true, Items: 12}.Lines(Of(value), 39)
	if got = strings.TrimPrefix(got, Of(value).TypeName()); got != want {
		t.Errorf("got:\n%s", got)
	}
	// Wherever the text is cut, the lines hold what the one line does.
	for width := 1; width < 250; width++ {
		format := Format{Width: width}
		if one, lines := format.Write(Of(value)), format.Lines(Of(value), 1000); !strings.HasPrefix(lines, strings.TrimRight(one, "…}")) {
			t.Fatalf("got %s, want %s", lines, one)
		}
	}
}
