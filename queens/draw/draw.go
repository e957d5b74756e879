// Package draw makes pictures of boards, operators and searches.
//
// Every picture has a form for a browser, HTML, and a plain one, String. In a
// notebook, package show displays the first; fmt.Println prints the second.
//
// A function whose name starts with Play returns a step player, which needs no
// kernel and no network. What is too large to draw gives a picture that says so.
// A slip in a call, such as a row that is off the board, panics as in package
// queens.
//
// Nothing here runs long by itself. To interrupt a picture of a run, give it the
// iterator's Context twin, such as [queens.Evolution.GenerationsContext].
package draw

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/literal"
	"queenslab/queens/draw/figure"
)

// A Picture can be shown in a browser or on a terminal. It keeps nothing that
// the caller can change.
type Picture struct {
	title, caption string
	body           func() string         // HTML, made only if it is wanted
	text           string                // the whole plain form, but for the title
	coloured       string                // text for a colour terminal; empty if the same
	sketch         func(terminal) string // a chart drawn with characters, but for the title; nil for other pictures
	table          *literal.Table        // set by Table
}

// HTML returns the picture as a fragment of a page, which refers to no other file.
func (p Picture) HTML() string {
	body := ""
	if p.body != nil {
		body = p.body()
	}
	return figure.Frame(p.title, body, p.caption)
}

// String returns the picture as plain text, with no newline at the end.
func (p Picture) String() string { return lines(p.title, p.text) }

// ANSI is String in colour, for a terminal that understands escape sequences.
func (p Picture) ANSI() string {
	if p.coloured == "" {
		return p.String()
	}
	return lines(p.title, p.coloured)
}

// SaveSVG writes a picture of this package or of package scope to a file, for a
// report. The name must end in .svg, and a file that has it is replaced.
func SaveSVG(name string, picture interface{ HTML() string }) error {
	if !strings.EqualFold(filepath.Ext(name), ".svg") {
		return fmt.Errorf("draw.SaveSVG: the name %q does not end in .svg", name)
	}
	return os.WriteFile(name, []byte(figure.SVG(picture.HTML())), 0o666)
}

// Titled returns the picture under a title, in place of any that it had.
func (p Picture) Titled(title string) Picture {
	p.title = title
	return p
}

// Row puts pictures side by side, as far as the page is wide enough.
func Row(pictures ...Picture) Picture {
	var texts, coloured, parts []string
	for _, p := range pictures {
		texts, coloured = append(texts, p.String()), append(coloured, p.ANSI())
		parts = append(parts, `<div style="display:inline-block;vertical-align:top;max-width:100%;box-sizing:border-box;padding-right:14px">`+p.HTML()+"</div>")
	}
	pictures = slices.Clone(pictures)
	sketch := func(t terminal) string {
		var sketches []string
		for _, p := range pictures {
			sketches = append(sketches, p.Terminal(t.columns+1, t.colour))
		}
		return strings.Join(sketches, "\n\n")
	}
	return Picture{body: fixed(parts...), text: strings.Join(texts, "\n\n"), coloured: strings.Join(coloured, "\n\n"), sketch: sketch}
}

// notice is a picture that is only words.
func notice(format string, args ...any) Picture {
	text := fmt.Sprintf(format, args...)
	return Picture{caption: text, text: text}
}

func fixed(markup ...string) func() string {
	return func() string { return strings.Join(markup, "") }
}

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return figure.Grouped(n) + " " + noun
}

// listed writes 1, 2 and 3.
func listed(numbers []int) string {
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
	if last := strings.LastIndex(text, ", "); last >= 0 {
		return text[:last] + " and " + text[last+2:]
	}
	return text
}

// Attributes for label.
const (
	centred = ` text-anchor="middle"`
	flush   = ` text-anchor="end"`
	bold    = ` font-weight="bold"`
	small   = ` font-size="11" opacity=".75"`
)

// label returns SVG text whose baseline starts at (x, y).
func label(x, y int, text any, attributes string) string {
	return fmt.Sprintf(`<text x="%d" y="%d"%s>%s</text>`, x, y, attributes, html.EscapeString(fmt.Sprint(text)))
}

// labels is label for several lines, the first of which is at y.
func labels(x, y int, lines []string, attributes string) (text string) {
	for i, line := range lines {
		text += label(x, y+linePitch*i, line, attributes)
	}
	return text
}

const linePitch = 15

// stroke returns an SVG line along a path.
func stroke(colour string, width float64, attributes, path string, args ...any) string {
	return fmt.Sprintf(`<path d="%s" fill="none" stroke="%s" stroke-width="%g" stroke-linecap="round" stroke-linejoin="round"%s/>`,
		fmt.Sprintf(path, args...), colour, width, attributes)
}
