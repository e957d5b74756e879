// Package figure is the style that every Queens Lab picture shares: colours,
// images, listings of Go and the step player. Use it for a picture of your own.
//
// Jupyter strips scripts, style sheets and inline SVG from a notebook that it
// does not trust, so the first look of a figure is made of images and inline
// styles alone. Nothing here asks which theme is in force: ink is currentColor,
// tints are translucent, and the colours show on both white and black.
package figure

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
)

// The colours. None may be the only sign of anything: pair it with a shape or a word.
const (
	Blue   = "#2b7fd4"
	Orange = "#d97a00"
	Green  = "#0f9a78"
	Purple = "#b560b0"
	Red    = "#e0402a"
	Grey   = "#858b94"
)

// Monospace is the font-family of code.
const Monospace = "Menlo,Consolas,DejaVu Sans Mono,monospace"

// Tint returns one of the colours with an opacity from 0 to 1.
func Tint(colour string, opacity float64) string {
	var r, g, b int
	if _, err := fmt.Sscanf(colour, "#%02x%02x%02x", &r, &g, &b); err != nil {
		panic(fmt.Sprintf("figure.Tint: %q is not a colour of the form #rrggbb", colour))
	}
	return fmt.Sprintf("rgba(%d,%d,%d,%g)", r, g, b, opacity)
}

const lightInk = "#1c2430"

// An image cannot inherit the page's ink, and some browsers tell it the wrong
// theme. With a background of its own it is legible either way.
const imageTheme = `<style>svg{color:` + lightInk + `;background:#f7f7f8}@media(prefers-color-scheme:dark){svg{color:#e2e5ea;background:#1c1d20}}</style>`

func openSVG(width, height int) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Helvetica,Arial,sans-serif" font-size="13" fill="currentColor">`, width, height)
}

// Image returns an img element that shows SVG shapes, and shrinks to fit a narrow page.
func Image(alt string, width, height int, shapes string) string {
	svg := openSVG(width, height) + imageTheme + shapes + "</svg>"
	return fmt.Sprintf(`<img alt="%s" width="%d" style="max-width:100%%;border-radius:6px;margin:0 6px 6px 0;vertical-align:top" src="data:image/svg+xml;base64,%s">`,
		html.EscapeString(alt), width, base64.StdEncoding.EncodeToString([]byte(strings.Map(legalInXML, svg))))
}

// One control character in a label would leave the whole image blank.
func legalInXML(r rune) rune {
	if r < ' ' && r != '\n' && r != '\t' || r == 0xfffe || r == 0xffff {
		return '\ufffd'
	}
	return r
}

// Frame puts a title above some HTML and a caption below it. Both are plain
// text, and may be empty.
func Frame(title, body, caption string) string {
	if title != "" {
		title = `<div style="font-weight:bold;margin-bottom:6px">` + html.EscapeString(title) + "</div>"
	}
	if caption != "" {
		caption = `<div style="max-width:60em">` + strings.ReplaceAll(html.EscapeString(caption), "\n", "<br>") + "</div>"
	}
	// The classes keep MathJax away from dollar signs.
	return `<div class="tex2jax_ignore mathjax_ignore" style="margin:4px 0;line-height:1.5">` + title + body + caption + "</div>"
}

// Arrowhead returns the tip of an arrow that arrives at (x, y), heading so many
// degrees clockwise from east.
func Arrowhead(x, y, degrees int, colour string) string {
	return fmt.Sprintf(`<path d="M0 0l-8-4v8z" transform="translate(%d %d)rotate(%d)" fill="%s"/>`, x, y, degrees, colour)
}
