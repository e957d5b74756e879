package site

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"queenslab/notebooks/internal/site/highlight"
	"queenslab/notebooks/internal/site/tex"
	"queenslab/queens/draw/figure"
	"queenslab/repl/step"
)

const maxFormula = tex.MaxSize

// fetches finds a script that loads something from the web, as the charts of Plotly, Bokeh and Vega do.
var fetches = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:https?:)?\\?/\\?/[^\s"'<>]+\.m?js\b|(?:\bsrc\s*=|\bfetch\(|\bimport\(|\bfrom)\s*["'\x60](?:https?:)?//|//(?:cdn\.|unpkg\.com)|\brequire(?:js)?\(\[`)
})

// A fragment is one piece of a notebook's HTML on its way into the page.
type fragment struct {
	*page
	isMarkdown bool // it was made from Markdown
	isCell     bool // and not an output, so its headings are the page's
	formulas   formulas
	fallback   string // the output's plain form, for a placeholder

	lostScript, lostNetwork, mayFetch bool
	asks                              bool // it has the script of questions
}

// render sanitises unless the page is trusted, and in any case takes in or takes
// out whatever would make a request.
func (f *fragment) render(markup string) string {
	root, err := parse(markup)
	if err == nil {
		f.dropRequests(root)
	}
	if err == nil && !f.trusted {
		root, err = f.sanitise(root)
	}
	if err != nil {
		return f.placeholder("This HTML is nested too deeply to show.", f.fallback)
	}
	if f.isMarkdown {
		gitHubNotes(root)
	}
	f.children(root, false)
	if f.isCell {
		f.outline(root)
	}
	result := innerHTML(root)
	what := "This output"
	if f.isCell || showsSomething(root) {
		what, f.fallback = "Part of this", ""
	}
	switch {
	case f.lostNetwork:
		result += f.placeholder(what+" needs the network, so it is left out.", f.fallback)
	case f.mayFetch:
		result += f.placeholder("A script here asks for the network, which this page never uses, so its output may be missing.", "")
	case f.lostScript:
		f.lostScripts++
		result += notice(what+" needs a script, so it is left out.", f.fallback)
	}
	return result
}

func showsSomething(root *html.Node) bool {
	for n := range root.Descendants() {
		if n.Type == html.RawNode || n.Type == html.ElementNode && n.Data == "img" {
			return true
		}
	}
	return strings.TrimSpace(textOf(root)) != ""
}

// children treats each node within n. Literal text is never maths.
func (f *fragment) children(n *html.Node, literal bool) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case child.Type == html.ElementNode:
			f.element(child, literal)
		case child.Type != html.TextNode:
			n.RemoveChild(child)
		case literal:
			child.Data = f.formulas.restore(child.Data)
		case f.formulas.within(child.Data):
			// Parsed again, so that a heading's or a summary's text includes its maths.
			maths, _ := parse(f.formulas.replace(child.Data, escape, f.mathML))
			n.InsertBefore(maths, child)
			n.RemoveChild(child)
			unwrap(maths)
		}
	}
}

func (f *fragment) element(n *html.Node, literal bool) {
	for i, a := range n.Attr {
		if f.formulas.within(a.Val) {
			n.Attr[i].Val = f.formulas.restore(a.Val)
			literal = true
		}
	}
	switch {
	case attribute(n, "class") == playerHint: // it speaks of Jupyter
		replace(n, `<div class="`+playerHint+`">This is a still. Turn on JavaScript to play every step.</div>`)
		return
	case n.Data == "pre" && f.isMarkdown && n.FirstChild != nil && n.FirstChild == n.LastChild && isPlainCode(n.FirstChild):
		language := strings.TrimPrefix(attribute(n.FirstChild, "class"), "language-")
		markup := listing(language, f.formulas.restore(textOf(n)))
		if language == "mermaid" {
			markup += f.placeholder("This diagram needs Jupyter to draw it, so only its source is shown.", "")
		}
		replace(n, markup)
		return
	case n.Data == "script" && fetches().MatchString(innerHTML(n)):
		f.mayFetch = true
	}
	f.children(n, literal || n.Namespace != "" || among(n.Data, " code kbd pre samp script style textarea "))
	if f.isMarkdown && n.Namespace == "" {
		keepLegible(n)
	}
	switch {
	case n.Data == "plaintext": // nothing can close it
		unwrap(n)
	case !f.trusted && hasAttribute(n, storyAttribute):
		f.revivePlayer(n)
	case !f.trusted && hasAttribute(n, step.StoryAttribute):
		reviveStepper(n)
	case !f.trusted && n.Data == figure.QuestionTag && !f.asks:
		f.asks = true
		n.Parent.InsertBefore(raw("<script>"+figure.QuestionScript+"</script>"), n.NextSibling)
	case n.Namespace != "" && f.trusted:
	case n.Data == "a":
		f.link(n)
	case n.Data == "img":
		f.image(n)
	case n.Data == "table" && f.isMarkdown:
		box := &html.Node{Type: html.ElementNode, Data: "div", Attr: []html.Attribute{{Key: "class", Val: "wide"}}}
		n.Parent.InsertBefore(box, n)
		n.Parent.RemoveChild(n)
		box.AppendChild(n)
	}
}

func isPlainCode(n *html.Node) bool {
	return n.Type == html.ElementNode && n.Data == "code" && n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode
}

func listing(language, source string) string {
	return `<div class="listing"><pre><code>` + highlight.Code(language, strings.Trim(source, "\n")) + "</code></pre></div>"
}

// svgToImage makes inline SVG harmless: an image runs no script and loads nothing.
func (f *fragment) svgToImage(n *html.Node) {
	label := attribute(n, "aria-label")
	for _, d := range append(slices.Collect(n.Descendants()), n) {
		if d.Type == html.CommentNode {
			d.Parent.RemoveChild(d) // XML is stricter about them
		}
		if d.Type == html.ElementNode && d.Data == "title" && d.Parent == n {
			label = oneLine(textOf(d))
		}
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "xmlns" || a.Namespace == "xmlns" && a.Key == "xlink" })
	setAttribute(n, "xmlns", "http://www.w3.org/2000/svg")
	setAttribute(n, "xmlns:xlink", "http://www.w3.org/1999/xlink")
	replace(n, picture(dataURL(svgType, []byte(f.formulas.restore(outerHTML(n)))), cmp.Or(label, "Figure"), 0))
}

// mathML returns a formula as safe markup, or as it was written if it cannot be set.
func (p *page) mathML(f formula) string {
	markup, err := p.maths.MathML(f.tex, f.display)
	if err != nil {
		p.warn("the formula %.40s is shown as TeX: %v", oneLine(f.written), err)
		return `<code class="tex">` + escape(f.written) + "</code>"
	} else if f.display && markup != "" {
		return `<span class="formula">` + markup + "</span>"
	} else if len(f.tex) > 40 && markup != "" { // it cannot break, and may be wider than a phone
		return `<span class="long">` + markup + "</span>"
	}
	return markup
}
