package show

import (
	"encoding/base64"
	"fmt"
	"strings"

	"queenslab/queens"
)

const maxDrawn = 100 // columns

// A boardPicture is a board and a caption, which never holds markup.
type boardPicture struct {
	board   queens.Board
	attacks []queens.Attack
	caption string
}

func newBoardPicture(b queens.Board) boardPicture {
	if len(b) > maxDrawn {
		return boardPicture{caption: fmt.Sprintf("A board of %d columns is too large to draw; the limit is %d.", len(b), maxDrawn)}
	}
	p := boardPicture{board: b, attacks: b.Attacks()}
	verdict := fmt.Sprintf("%d pairs attack", len(p.attacks))
	switch {
	case b.IsSolution():
		verdict = "a solution"
	case len(p.attacks) == 0:
		verdict = "no pair attacks"
	case len(p.attacks) == 1:
		verdict = "1 pair attacks"
	}
	p.caption = fmt.Sprintf("%v: %s", b, verdict)
	return p
}

func (p boardPicture) String() string {
	if len(p.board) == 0 {
		return p.caption
	}
	return p.board.Diagram() + "\n" + p.caption
}

// HTML wraps the SVG in an image, the one form that an untrusted notebook shows.
func (p boardPicture) HTML() string {
	if len(p.board) == 0 {
		return "<div>" + p.caption + "</div>"
	}
	return fmt.Sprintf(`<div><img alt="Chessboard %s" width="%d" src="data:image/svg+xml;base64,%s"><br>%[1]s</div>`,
		p.caption, min(32*(len(p.board)+1), 640), base64.StdEncoding.EncodeToString([]byte(p.svg())))
}

// svg uses squares of side 10, so that square (c, r) has its corner at (10c, 10r).
func (p boardPicture) svg() string {
	n := len(p.board)
	var s strings.Builder
	fmt.Fprintf(&s, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %[1]d">`, 10*(n+1))
	s.WriteString(`<defs><pattern id="s" width="20" height="20" patternUnits="userSpaceOnUse">` +
		`<path d="M0 0h20v20H0z" fill="#f3ecdc"/><path d="M10 0h10v10H0v10h10z" fill="#b9c7d6"/></pattern>` +
		`<path id="q" d="M2.4 8.6h5.2V7.5H2.4zM2.5 7.1h5L8.7 2.6 6.4 4.9 5 1.4 3.6 4.9 1.3 2.6z" fill="#1c2430"/></defs>`)
	fmt.Fprintf(&s, `<rect x="10" y="10" width="%d" height="%[1]d" fill="url(#s)"/>`, 10*n)
	s.WriteString(`<g font-family="sans-serif" font-size="4" text-anchor="middle" fill="#808080">`)
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&s, `<text x="%d" y="8">%d</text><text x="6" y="%d.5">%[2]d</text>`, 10*i+5, i, 10*i+6)
	}
	s.WriteString(`</g><g stroke="#d1341f" stroke-width=".8">`)
	for _, a := range p.attacks {
		fmt.Fprintf(&s, `<path d="M%d %dL%d %d"/>`, 10*a.A.Column+5, 10*a.A.Row+5, 10*a.B.Column+5, 10*a.B.Row+5)
	}
	s.WriteString(`</g>`)
	for _, q := range p.board.Queens() {
		fmt.Fprintf(&s, `<use href="#q" x="%d" y="%d"/>`, 10*q.Column, 10*q.Row)
	}
	return s.String() + "</svg>"
}
