package site

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"queenslab/queens/draw/figure"
	"queenslab/repl/step"
)

// What a stranger's HTML may keep. Nothing here holds raw text, runs a script or
// loads a file. The page's content security policy stands behind these lists.
const (
	safeElements = `a abbr address article audio b bdi bdo big blockquote br caption center cite code col colgroup dd del details dfn div
		dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark meter ol p pre progress q rp rt ruby s samp section
		small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var video wbr
		math annotation menclose merror mfrac mi mlabeledtr mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
		mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics`
	safeAttributes = `align alt aria-hidden aria-label bgcolor color colspan dir face headers height hidden id lang max min open
		reversed role rowspan scope size span start title type valign value width
		accent accentunder columnalign columnlines columnspan depth display displaystyle encoding fence form largeop linethickness
		lspace mathbackground mathcolor mathsize mathvariant maxsize minsize movablelimits notation rowalign rspace scriptlevel
		separator stretchy symmetric voffset`
	// None of these moves an element out of its place.
	safeProperties = `align-content align-items align-self background background-color background-image border border-bottom
		border-collapse border-color border-left border-radius border-right border-spacing border-style border-top border-width
		box-shadow box-sizing clear color column-count column-gap display flex flex-basis flex-direction flex-grow flex-shrink flex-wrap
		float font font-family font-size font-style font-variant font-weight gap grid-column grid-row grid-template-columns
		grid-template-rows height justify-content justify-items letter-spacing line-height list-style list-style-type margin
		margin-bottom margin-left margin-right margin-top max-height max-width min-height min-width opacity overflow overflow-wrap
		overflow-x overflow-y padding padding-bottom padding-left padding-right padding-top row-gap tab-size table-layout text-align
		text-decoration text-indent text-overflow text-shadow text-transform vertical-align visibility white-space width word-break word-wrap`
	// A style's value is words and numbers, and calls only functions that load nothing.
	safeValue = `(?i)^(?:[\pL\pN\s#%.,'"+*/)-]|(?:^|[ ,])(?:(?:calc|clamp|hsla?|linear-gradient|max|min|minmax|repeat|rgba?|var)\()+)+$`
	// These are the classes that the page has rules for, and that can do no harm.
	safeClasses = `^(?:\s*(?:alert(?:-\w+)?|footnotes|footnote-backref|paper|language-\S+))+\s*$`
)

var isSafeValue = sync.OnceValue(func() func(string) bool { return regexp.MustCompile(safeValue).MatchString })

// policy leaves the address of a link or an image to [fragment.link] and [fragment.image], which resolve every one.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowNoAttrs().OnElements(strings.Fields(safeElements)...)
	p.AllowAttrs(strings.Fields(safeAttributes)...).Globally()
	p.AllowAttrs("class").Matching(regexp.MustCompile(safeClasses)).Globally()
	p.AllowStyles(strings.Fields(safeProperties)...).MatchingHandler(isSafeValue()).Globally()
	p.AllowAttrs("href", "name").OnElements("a")
	p.AllowAttrs("src").OnElements("img")
	p.AllowAttrs("src").Matching(regexp.MustCompile(`^data:(audio|video)/`)).OnElements("audio", "video", "source")
	p.AllowAttrs("controls").OnElements("audio", "video")
	p.AllowAttrs("checked", "disabled").OnElements("input")
	p.AllowAttrs(storyAttribute).OnElements("div")
	p.AllowAttrs(step.StoryAttribute).OnElements("div")
	p.AllowAttrs("data-question").OnElements(figure.QuestionTag)
	p.AllowAttrs("data-ideas").OnElements(figure.DeckTag)
	p.SkipElementsContent("applet", "canvas", "select", "template", "textarea")
	return p
})

// sanitise returns a stranger's HTML with only what is harmless. It first gives a harmless form
// to what has one, and notes whether the reader will miss a script.
func (f *fragment) sanitise(root *html.Node) (*html.Node, error) {
	for _, n := range slices.Collect(root.Descendants()) {
		switch {
		case n.Type != html.ElementNode || !isWithin(n, root):
		case n.Data == "svg":
			f.svgToImage(n)
		case f.plan != nil && isPlayer(n), isStepper(n):
			n.Data = "div"
			dropScriptAfter(n)
		case n.Data == figure.QuestionTag:
			dropScriptAfter(n)
		case attribute(n, "class") == playerHint:
			n.Parent.RemoveChild(n)
		case needsScript(n):
			f.lostScript = true
			if n.Data == "form" || n.Data == "button" { // their text is worth keeping
				unwrap(n)
			} else {
				n.Parent.RemoveChild(n)
			}
		}
	}
	return parse(policy().Sanitize(innerHTML(root)))
}

// dropScriptAfter is for an element that gets this release's script. In a deck, only the first has one.
func dropScriptAfter(n *html.Node) {
	if n.NextSibling != nil && n.NextSibling.Data == "script" {
		n.Parent.RemoveChild(n.NextSibling)
	}
}

// needsScript reports whether an element is no use without a script, or is one.
func needsScript(n *html.Node) bool {
	switch n.Data {
	case "img":
		return attribute(n, "src") == ""
	case "input":
		return attribute(n, "type") != "checkbox" || !hasAttribute(n, "disabled")
	}
	return among(n.Data, " applet button canvas embed form frame iframe object script select textarea ")
}

// dropRequests removes the elements, other than images, that would make a request or change the whole page.
func (f *fragment) dropRequests(root *html.Node) {
	for _, n := range slices.Collect(root.Descendants()) {
		switch {
		case n.Type != html.ElementNode:
		case among(n.Data, " base link meta "): // a missing style sheet leaves nothing out
			n.Parent.RemoveChild(n)
		case loadsFile(n) && (f.trusted || n.Namespace != "svg"): // a stranger's SVG becomes an image, which loads nothing
			f.lostNetwork = true
			n.Parent.RemoveChild(n)
		}
	}
}

func loadsFile(n *html.Node) bool {
	return n.Data != "img" && slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		names := a.Key == "src" || a.Key == "data" && n.Data == "object" || a.Key == "href" && among(n.Data, " image use script ")
		value := strings.TrimSpace(a.Val)
		return names && value != "" && value[0] != '#' && !strings.HasPrefix(value, "data:")
	})
}
