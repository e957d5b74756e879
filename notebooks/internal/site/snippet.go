package site

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"queenslab/notebooks/internal/ipynb"
)

// Markdown returns a stranger's Markdown as sanitised HTML with no scripts, for use in a page that
// this package does not make. It also returns the text that the HTML holds, with formulas as TeX.
// Images maps each address that the source may use for an image to its data URL. No file is read.
func Markdown(source string, images map[string]string) (markup, text string) {
	p := &page{site: new(Site), source: Source{Carried: true}, cell: new(ipynb.Cell), images: images}
	root, err := parse(p.markdown(source, false))
	if err != nil {
		return "", ""
	}
	var shown strings.Builder
	for _, n := range slices.Collect(root.Descendants()) {
		switch {
		case n.Type == html.ElementNode && n.Data == "script":
			n.Parent.RemoveChild(n)
		case n.Type == html.ElementNode:
			// These could hide the text, or take over an anchor of the page.
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return among(a.Key, " hidden id name style ") })
		case n.Type == html.TextNode && isWithin(n, root):
			shown.WriteString(n.Data)
		}
	}
	return innerHTML(root), shown.String()
}
