package terminal

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"strings"

	"golang.org/x/term"

	"queenslab/internal/browser"
	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/source"
)

// Limits on what a bare expression shows on a terminal.
const (
	mostLines      = 60
	mostCharacters = 1000 // in one line
)

// show prints the values of a bare expression. Piped, that is just what fmt.Println gives.
func (p *terminal) show(result eval.Result) {
	if p.divert != nil {
		p.divert(result)
		return
	}
	if !p.screen.terminal {
		_, _ = p.screen.write(p.screen.stdout, result.Line)
		return
	}
	columns := windowWidth()
	values, failure := result.Outcome()
	var texts []string
	for _, value := range values {
		if board, ok := value.(queens.Board); ok && prompt.Drawable(board) {
			p.screen.sayStyled(draw.Board(board).Terminal(columns, p.screen.colour))
			if len(values) == 1 {
				continue // the caption has its rows
			}
		}
		if picture, ok := value.(draw.Picture); ok && abbreviate(picture.String()) == picture.String() {
			p.screen.sayStyled(picture.Terminal(columns, p.screen.colour))
			continue
		}
		texts = append(texts, result.Readable(value, columns))
	}
	whole := strings.Join(texts, " ")
	if len(whole) > columns || strings.Contains(whole, "\n") {
		whole = strings.Join(texts, "\n")
	}
	if short := abbreviate(whole); short != whole {
		p.screen.sayStyled(short + "\n" + p.screen.paint(styleComment, "(shortened; fmt.Println prints it all)"))
	} else if texts != nil {
		p.screen.sayStyled(whole)
	}
	if failure != "" {
		p.screen.sayStyled(p.screen.paint(styleError, abbreviate(source.Printable(failure))))
	}
}

func windowWidth() int {
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}

// abbreviate keeps the two ends of a long text, and of each long line.
func abbreviate(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) > mostLines {
		lines = append(append(lines[:mostLines*2/3], "…"), lines[len(lines)-mostLines/4:]...)
	}
	for i, line := range lines {
		lines[i] = prompt.Shorten(line, mostCharacters)
	}
	return strings.Join(lines, "\n")
}

// showInBrowser is the command :show.
func (p *terminal) showInBrowser(ctx context.Context, expr *source.Source) error {
	var pictures []string
	problem := errors.New(":show needs a picture, a board or a slice of structs, as in :show draw.PlayBacktracking(6)")
	p.divert = func(result eval.Result) {
		values, failure := result.Outcome()
		if failure != "" {
			problem = errors.New(failure)
		}
		for _, value := range values {
			if markup, ok := result.HTML(value); ok {
				pictures = append(pictures, markup)
			}
		}
	}
	defer func() { p.divert = nil }()
	if err := p.Evaluate(ctx, expr); err != nil {
		return err
	}
	if pictures == nil {
		return problem
	}
	page := `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>` +
		html.EscapeString(prompt.Shorten(expr.Text, 100)) + `</title><body style="font-family:Helvetica,Arial,sans-serif;margin:24px">` + strings.Join(pictures, "")
	failure := browser.OpenPage(page)
	if failure == nil {
		p.screen.say("Opened in your browser.")
		return nil
	}
	file, err := os.CreateTemp("", "queenslab-*.html")
	if err != nil {
		return errors.Join(failure, err)
	}
	_, err = file.WriteString(page)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(failure, err)
	}
	p.screen.say(fmt.Sprintf("The picture is in %s, since queenslab %v.", file.Name(), failure))
	return nil
}
