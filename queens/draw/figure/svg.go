package figure

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
	"text/tabwriter"
)

// SVG turns HTML that this package made into one image for a report: dark ink on
// white, with its titles, captions and listings. Of a [Player] it has the still.
func SVG(markup string) string {
	const margin = 10
	var b box
	b.shapes, b.width, b.height = Shapes(markup)
	width, height := b.width+2*margin, b.height+2*margin
	open := strings.Replace(openSVG(width, height), " viewBox", fmt.Sprintf(` width="%d" height="%d" color="%s" viewBox`, width, height, lightInk), 1)
	return strings.Map(legalInXML, open+`<rect width="100%" height="100%" fill="#fff"/>`+b.at(margin, margin)+"</svg>\n")
}

// Shapes lays out HTML as [SVG] does, and returns just the shapes and their size, as a [Player]'s panel takes them.
func Shapes(markup string) (shapes string, width, height int) {
	for _, ends := range [][2]string{{"<script>", "</script>"}, {" data-story='", "'"}, {`<div class="queenslab-hint"`, "</div>"}} {
		for before, rest, found := strings.Cut(markup, ends[0]); found; before, rest, found = strings.Cut(markup, ends[0]) {
			_, after, _ := strings.Cut(rest, ends[1])
			markup = before + after
		}
	}
	b := (&layout{markup}).block(textStyle{})
	return b.shapes, b.width, b.height
}

// A box is shapes that have been laid out.
type box struct {
	width, height int
	shapes        string
}

func (b box) at(x, y int) string {
	return fmt.Sprintf(`<g transform="translate(%d %d)">%s</g>`, x, y, b.shapes)
}

type textStyle struct{ bold, code bool }

// A layout reads HTML. It knows images, text, line breaks, tables, and div elements that go below or beside each other.
type layout struct{ rest string }

const (
	pageWidth  = 1000
	proseWidth = 640
	lineHeight = 19
	gap        = 6
)

// block lays out everything up to the end of the div that is open.
func (l *layout) block(style textStyle) (whole box) {
	var shapes strings.Builder
	x, y, text := 0, 0, ""
	add := func(b box, beside bool) {
		if !beside || x > 0 && x+b.width > pageWidth {
			x, y = 0, whole.height
		}
		shapes.WriteString(b.at(x, y))
		whole.width, whole.height = max(whole.width, x+b.width), max(whole.height, y+b.height)
		x += b.width + gap
		if !beside {
			x, y = 0, whole.height
		}
	}
	for {
		words, rest, _ := strings.Cut(l.rest, "<")
		tag, rest, _ := strings.Cut(rest, ">")
		if tag == "/sub" {
			words = strings.Map(func(digit rune) rune { return digit - '0' + '₀' }, words)
		}
		text, l.rest = text+html.UnescapeString(words), rest
		name, _, _ := strings.Cut(tag, " ")
		switch name {
		case "/td", "/th":
			text += "\t"
		case "/tr":
			text += "\n"
		case "/table":
			add(paragraph(aligned(text), textStyle{code: true}), false)
			text = ""
		}
		if ends := tag == "" || name == "/div" || name == "div" || name == "img" || name == "br"; !ends {
			continue
		}
		if text != "" {
			add(paragraph(text, style), false)
			text = ""
		}
		switch name {
		case "", "/div":
			whole.shapes = shapes.String()
			return whole
		case "img":
			add(embedded(between(tag, ";base64,", `"`)), true)
		case "div":
			inner := l.block(textStyle{style.bold || strings.Contains(tag, "font-weight:bold"), style.code || strings.Contains(tag, "white-space:pre")})
			if colour := between(tag, "background-color:rgba(", ")"); colour != "" {
				comma := strings.LastIndexByte(colour, ',') // few editors know rgba
				inner.shapes = fmt.Sprintf(`<rect width="%d" height="%d" fill="rgb(%s)" opacity="%s"/>`, inner.width, inner.height, colour[:max(comma, 0)], colour[comma+1:]) + inner.shapes
			}
			add(inner, strings.Contains(tag, "inline-block"))
		}
	}
}

// aligned lines up the cells of a table, each of which ends in a tab.
func aligned(cells string) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, cells)
	_ = w.Flush() // a Builder never fails
	return strings.TrimSuffix(out.String(), "\n")
}

func paragraph(text string, style textStyle) (b box) {
	lines, attributes := Wrap(text, 13, proseWidth), ""
	width := func(line string) int { return TextWidth(line, 13) }
	if style.code {
		lines, attributes = strings.Split(text, "\n"), ` font-family="`+Monospace+`" xml:space="preserve"`
		width = func(line string) int { return 8 * len([]rune(line)) }
	} else if style.bold {
		attributes, width = ` font-weight="bold"`, func(line string) int { return TextWidth(line, 14.5) }
	}
	for _, line := range lines {
		b.shapes += fmt.Sprintf(`<text y="%d"%s>%s</text>`, b.height+14, attributes, html.EscapeString(line))
		b.width, b.height = max(b.width, width(line)), b.height+lineHeight
	}
	return b
}

// embedded undoes [Image].
func embedded(encoded string) (b box) {
	svg, _ := base64.StdEncoding.DecodeString(encoded)
	_, _ = fmt.Sscan(between(string(svg), `viewBox="0 0 `, `"`), &b.width, &b.height) // any other image takes no room
	if b.width == 0 {
		return box{}
	}
	_, shapes, _ := strings.Cut(string(svg), ">")
	shapes = strings.TrimPrefix(shapes, imageTheme)
	return box{b.width, b.height + gap, strings.TrimSuffix(shapes, "</svg>")}
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}
