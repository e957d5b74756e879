package site

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// A heading is an entry in a page's contents.
type heading struct {
	Level    int
	ID, Text string
}

// outline gives a Markdown cell's headings anchors, and notes the page's title,
// summary and contents.
func (p *page) outline(root *html.Node) {
	for _, n := range slices.Collect(root.Descendants()) {
		if n.Type != html.ElementNode {
			continue
		}
		if n.Data == "p" && n.Parent == root && p.Summary == "" {
			p.Summary = shorten(oneLine(textOf(n)), 280)
			if lead, ok := strings.CutSuffix(p.Summary, ":"); ok { // what it leads to is not on the index
				p.Summary = lead + "."
			}
		}
		if !among(n.Data, " h1 h2 h3 h4 h5 h6 ") {
			continue
		}
		h := heading{Level: int(n.Data[1] - '0'), Text: oneLine(textOf(n))}
		if p.level == 0 || h.Level < p.level {
			p.level = h.Level
		}
		if h.Text == "" {
			continue
		}
		// Links written in Jupyter use its form of the anchor, and those for GitHub a slug.
		h.ID = p.uniqueID(cmp.Or(attribute(n, "id"), slug(h.Text), "section"))
		setAttribute(n, "id", h.ID)
		if jupyters := strings.ReplaceAll(h.Text, " ", "-"); p.ids[jupyters] == 0 {
			n.InsertBefore(raw(`<span id="`+escape(p.uniqueID(jupyters))+`"></span>`), n.FirstChild)
		}
		if h.Level == 1 && p.NeedsTitle && (p.Title == "" || p.Title == h.Text) && p.headings == nil {
			p.Title, p.NeedsTitle = h.Text, false
			continue
		}
		n.AppendChild(raw(fmt.Sprintf(`<a class="anchor" href="#%s" aria-label="Link to this section"></a>`, escape(url.PathEscape(h.ID)))))
		p.headings = append(p.headings, h)
	}
}

// Contents returns the two highest levels of heading, as levels 1 and 2.
func (p *page) Contents() (contents []heading) {
	top := 6
	for _, h := range p.headings {
		top = min(top, h.Level)
	}
	for _, h := range p.headings {
		h.Level -= top - 1
		if h.Level <= 2 {
			contents = append(contents, h)
		}
	}
	return contents
}

func (p *page) uniqueID(wanted string) string {
	id := wanted
	for p.ids[id] > 0 {
		id = fmt.Sprint(wanted, "-", p.ids[wanted])
		p.ids[wanted]++
	}
	p.ids[id]++
	return id
}

func slug(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// shorten cuts text after a sentence, or else a word, to at most so many characters.
func shorten(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	text = string(runes[:most])
	if end := strings.LastIndex(text, ". "); end > len(text)/3 {
		return text[:end+1]
	}
	if end := strings.LastIndex(text, " "); end > len(text)/3 {
		text = text[:end]
	}
	return text + "…"
}
