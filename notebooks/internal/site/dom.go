package site

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// parse reads HTML as a browser would, into the children of a div. However
// unbalanced its tags are, they cannot then close any of the page's.
func parse(markup string) (*html.Node, error) {
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(strings.NewReader(markup), root)
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return root, err
}

func outerHTML(n *html.Node) string {
	var out strings.Builder
	_ = html.Render(&out, n) // a builder takes every write
	return out.String()
}

func innerHTML(n *html.Node) string {
	var out strings.Builder
	for child := range n.ChildNodes() {
		_ = html.Render(&out, child)
	}
	return out.String()
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key && a.Namespace == "" {
			return a.Val
		}
	}
	return ""
}

func hasAttribute(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// setAttribute removes the attribute if the value is "".
func setAttribute(n *html.Node, key, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	if value != "" {
		n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
	}
}

func raw(markup string) *html.Node { return &html.Node{Type: html.RawNode, Data: markup} }

// replace puts finished markup in a node's place.
func replace(n *html.Node, markup string) {
	n.Parent.InsertBefore(raw(markup), n)
	n.Parent.RemoveChild(n)
}

// unwrap puts an element's children in its place.
func unwrap(n *html.Node) {
	for child := n.FirstChild; child != nil; child = n.FirstChild {
		n.RemoveChild(child)
		n.Parent.InsertBefore(child, n)
	}
	n.Parent.RemoveChild(n)
}

// isWithin reports whether a node has not been taken out of the tree, alone or with an ancestor.
func isWithin(n, root *html.Node) bool {
	for ancestor := range n.Ancestors() {
		if ancestor == root {
			return true
		}
	}
	return false
}

// textOf returns the text within a node, but for scripts, styles and TeX source.
func textOf(n *html.Node) string {
	var out strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode && !among(d.Parent.Data, " annotation script style ") {
			out.WriteString(d.Data)
		}
	}
	return out.String()
}

// among looks for a word in a list that has a space on each side of every word.
func among(word, words string) bool {
	return !strings.Contains(word, " ") && strings.Contains(words, " "+word+" ")
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func escape(s string) string { return html.EscapeString(s) }
