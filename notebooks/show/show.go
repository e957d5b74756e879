// Package show displays boards and other pictures below a notebook cell.
//
//	show.Board(queens.Board{2, 4, 1, 3})
//
// A call returns once the kernel has the picture, so none is lost when the cell
// ends. Outside a notebook, it prints the picture's text.
package show

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"queenslab/queens/draw/figure"
)

// A Picture can draw itself for a browser and for a terminal.
type Picture interface {
	// HTML is shown as it is, so any text in it must be escaped. Jupyter strips
	// scripts, style sheets and inline SVG from a notebook that it does not trust.
	HTML() string
	// String is the plain-text form.
	String() string
}

// A screen is where pictures go.
type screen struct {
	show func(id string, p Picture)
	live bool // a picture can replace the last with its id
}

var redirected atomic.Pointer[screen]

// Redirect is for a program that runs cells itself, as the yaegi kernel does. It
// sends all later pictures to a function. If that is live, a picture with an id
// is to replace the last with the same one.
func Redirect(to func(id string, p Picture), live bool) { redirected.Store(&screen{to, live}) }

func current() screen {
	if s := redirected.Load(); s != nil {
		return *s
	} else if underGoNB() {
		return screen{deliver, true}
	}
	return screen{show: func(_ string, p Picture) { fmt.Println(p.String()) }}
}

// Display shows any picture, such as those of packages draw and scope.
func Display(p Picture) { current().show("", p) }

// Live returns a function that shows a picture in place of the last one that it
// showed. Outside a notebook, each is printed.
func Live() func(Picture) {
	id := fmt.Sprint("queenslab-", rand.Uint64()) // the kernel remembers those of earlier cells
	return func(p Picture) { current().show(id, p) }
}

// AnswerForm is the type under which a question's plain form is stored, with its answer.
const AnswerForm = "text/vnd.queenslab.answer"

// Forms returns a picture as a notebook stores it, by MIME type.
func Forms(p Picture) map[string]any {
	markup := p.HTML()
	forms := map[string]any{"text/html": markup, "text/plain": p.String()}
	if q, isQuestion := p.(interface{ Unanswered() string }); isQuestion {
		// No viewer shows the last form, which keeps the truth for a program to read.
		return map[string]any{"text/html": markup, "text/plain": q.Unanswered(), AnswerForm: p.String()}
	}
	// Some viewers show no HTML. A large drawing would swell the notebook too much for their sake.
	const largestStill = 100_000
	if strings.Contains(markup, "mathjax_ignore") && strings.Contains(markup, `src="data:image/svg+xml`) { // package figure drew it
		if still := figure.SVG(markup); len(still) <= largestStill {
			forms["image/svg+xml"] = still
		}
	}
	return forms
}

func deliver(id string, p Picture) {
	if err := send(id, Forms(p)); err != nil {
		panic(fmt.Sprintf("show: the notebook's kernel did not take the picture: %v", err))
	}
}
