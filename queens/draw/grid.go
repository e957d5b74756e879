package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

// A board has the same colours in every theme.
const (
	lightSquare = "#f2ecdf"
	darkSquare  = "#b4c5d6"
	queenInk    = "#1c2430"
	attackInk   = "#c62f1a"
)

// The queen is a crown with five pearls, in a square of side 40.
const queenShape = `<symbol id="q" viewBox="0 0 40 40"><path d="M11 28 6 13l7 8 0-11 5 10 2-12 2 12 5-10 0 11 7-8-5 15zM11 30h18l1 4H10z"/>` +
	`<path d="M6 12h0M13 9h0M20 7h0M27 9h0M34 12h0" stroke="currentColor" stroke-width="4.4" stroke-linecap="round"/></symbol>`

// A grid places the squares of a board in an image.
type grid struct{ n, cell, margin int }

func newGrid(n int) grid {
	return grid{n: n, cell: min(44, max(14, 320/max(n, 1))), margin: 24}
}

// edge and middle give the x of a column, or the y of a row.
func (g grid) edge(i int) int   { return g.margin + (i-1)*g.cell }
func (g grid) middle(i int) int { return g.edge(i) + g.cell/2 }
func (g grid) size() int        { return g.edge(g.n+1) + 10 }

func (g grid) panel(label string) figure.Panel {
	return figure.Panel{Label: label, Width: g.size(), Height: g.size()}
}

func (g grid) image(alt, squares string, pieces []string) string {
	return figure.Image(alt, g.size(), g.size(), squares+strings.Join(pieces, ""))
}

// chequers crosses stripes with stripes: where two overlap, the square is light.
func (g grid) chequers() string {
	var stripes strings.Builder
	for i := 1; i < g.n; i += 2 {
		fmt.Fprintf(&stripes, "M%d 0h1V%d h-1zM0 %[1]dv1H%[2]dv-1z", i, g.n)
	}
	return fmt.Sprintf(`%s<g transform="translate(%d %[2]d)scale(%d)"><path d="M0 0H%dV%[4]dH0z" fill="%s"/><path d="%s" fill="%s" fill-rule="evenodd"/></g>`,
		queenShape, g.margin, g.cell, g.n, lightSquare, &stripes, darkSquare)
}

// squares is the empty board with its coordinates.
func (g grid) squares() string {
	var numbers strings.Builder
	for i := 1; i <= g.n; i++ {
		if g.cell >= 18 || i == 1 || i%5 == 0 {
			numbers.WriteString(label(g.middle(i), g.margin-7, i, "") + label(g.margin/2, g.middle(i)+4, i, ""))
		}
	}
	return g.chequers() + "<g" + small + centred + ">" + numbers.String() + "</g>"
}

func (g grid) queen(s queens.Square, ink, attributes string) string {
	return fmt.Sprintf(`<use href="#q" x="%d" y="%d" width="%d" height="%[3]d" color="%s" fill="%[4]s"%s/>`,
		g.edge(s.Column), g.edge(s.Row), g.cell, ink, attributes)
}

func (g grid) outline(s queens.Square, colour string) string {
	return stroke(colour, 3, "", "M%d %dh%dv%[3]dh-%[3]dz", g.edge(s.Column)+1, g.edge(s.Row)+1, g.cell-2)
}

// attack joins two squares. A bent line passes the queens between them, so that
// every pair can be counted.
func (g grid) attack(a, b queens.Square, bent bool) string {
	x1, y1, x2, y2 := g.middle(a.Column), g.middle(a.Row), g.middle(b.Column), g.middle(b.Row)
	if !bent {
		return stroke(attackInk, max(1.6, float64(g.cell/12)), ` opacity=".8"`, "M%d %dL%d %d", x1, y1, x2, y2)
	}
	dx, dy := (y2-y1)/4, (x1-x2)/4
	// Along a row, bend towards the middle of the board; along a diagonal, take turns.
	if y1 == y2 && 2*a.Row <= g.n || y1 != y2 && (b.Column-a.Column)%2 == 0 {
		dx, dy = -dx, -dy
	}
	return stroke(attackInk, max(1.4, float64(g.cell/20)), ` opacity=".7"`, "M%d %dQ%d %d %d %d", x1, y1, (x1+x2)/2+dx, (y1+y2)/2+dy, x2, y2)
}

// position draws the attacks and the queens.
func (g grid) position(b queens.Board) (pieces []string) {
	if attacks := b.Attacks(); len(attacks) <= maxLines {
		for i, a := range attacks {
			pieces = append(pieces, g.attack(a.A, a.B, slices.ContainsFunc(attacks[:i], func(nearer queens.Attack) bool {
				return nearer.A == a.A && cmp.Compare(nearer.B.Row, a.A.Row) == cmp.Compare(a.B.Row, a.A.Row)
			})))
		}
	}
	attacked := underAttack(b)
	for _, s := range b.Queens() {
		ink := queenInk
		if attacked[s.Column-1] {
			ink = attackInk
		}
		pieces = append(pieces, g.queen(s, ink, ""))
	}
	return pieces
}
