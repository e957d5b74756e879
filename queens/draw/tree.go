package draw

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

const treeWidth = 400

// A node is a queen that the search placed. Node 0 is the empty board.
type node struct {
	queens.Square
	parent, x, y int
	solves       bool   // a solution has been found below it
	left         string // its look once the search has left it
}

// A tree is laid out in full beforehand, so that nothing moves as it grows.
type tree struct {
	nodes   []node
	axis    string
	radius  int
	roomy   bool // every node has space for its number
	grown   int  // nodes so far
	current int
	solved  bool // the board is a solution now
}

func newTree(g grid, steps []queens.Step) *tree {
	t := &tree{nodes: []node{{}}, grown: 1}
	at := 0
	for _, s := range steps {
		switch s.Kind {
		case queens.Placed:
			t.nodes, at = append(t.nodes, node{Square: s.Square, parent: at}), len(t.nodes)
		case queens.Removed:
			at = t.nodes[at].parent
		}
	}
	// Leaves are evenly spaced, and a node is midway between its first and last leaf.
	first, last, leaves := make([]int, len(t.nodes)), make([]int, len(t.nodes)), 0
	for i := range t.nodes {
		first[i] = leaves
		if i+1 == len(t.nodes) || t.nodes[i+1].parent != i {
			for j := i; j != 0; j = t.nodes[j].parent {
				last[j] = leaves
			}
			last[0], leaves = leaves, leaves+1
		}
	}
	const left, right, top = 50, 16, 18
	pitch := (g.size() - top - 18) / max(g.n, 1)
	for i := range t.nodes {
		t.nodes[i].x = left + (first[i]+last[i]+1)*(treeWidth-left-right)/(2*leaves)
		t.nodes[i].y = top + t.nodes[i].Column*pitch
	}
	t.radius = min(10, pitch/2)
	t.roomy = leaves*(2*t.radius+2) <= treeWidth-left-right
	t.axis = label(8, top+4, "column", small) + fmt.Sprintf(`<circle cx="%d" cy="%d" r="4"/>`, t.nodes[0].x, top)
	for c := 1; c <= g.n; c++ {
		t.axis += label(24, top+c*pitch+4, c, small+centred)
	}
	return t
}

func (t *tree) follow(s queens.Step) {
	t.solved = s.Kind == queens.Solved
	switch s.Kind {
	case queens.Placed:
		t.current, t.grown = t.grown, t.grown+1
	case queens.Removed:
		t.nodes[t.current].left = t.draw(t.current, figure.Grey, t.roomy)
		t.current = t.nodes[t.current].parent
	case queens.Solved:
		for i := t.current; i != 0; i = t.nodes[i].parent {
			t.nodes[i].solves = true
		}
	}
}

// pieces puts each node before its parent, which covers the end of its branch.
func (t *tree) pieces() (pieces []string) {
	pieces = []string{`<g stroke="` + figure.Grey + `" fill="` + figure.Grey + `">`}
	for _, n := range slices.Backward(t.nodes[:t.grown]) {
		if n.left != "" {
			pieces = append(pieces, n.left)
		}
	}
	pieces = append(pieces, "</g>")
	for i := t.current; i != 0; i = t.nodes[i].parent {
		pieces = append(pieces, t.draw(i, figure.Blue, true))
	}
	return append(pieces, t.axis)
}

func (t *tree) draw(i int, colour string, numbered bool) string {
	n, parent, width := t.nodes[i], t.nodes[t.nodes[i].parent], 1.0
	if colour == figure.Blue || n.solves {
		width = 2.5
	}
	if n.solves && (colour == figure.Grey || t.solved) {
		colour = figure.Green
	}
	if colour == figure.Grey && !numbered { // most nodes, so kept short
		return fmt.Sprintf(`<path d="M%d %dL%d %d"/><circle cx="%[3]d" cy="%[4]d" r="1.5"/>`, parent.x, parent.y, n.x, n.y)
	}
	radius, number := 3, ""
	if numbered {
		radius, number = t.radius, label(n.x, n.y+4, n.Row, centred+bold+` font-size="11" fill="#fff" stroke="none"`)
	}
	return fmt.Sprintf(`<path d="M%d %dL%d %d" stroke="%s" stroke-width="%g"/><circle cx="%[3]d" cy="%[4]d" r="%[7]d" fill="%[5]s" stroke="none"/>`,
		parent.x, parent.y, n.x, n.y, colour, width, radius) + number
}
