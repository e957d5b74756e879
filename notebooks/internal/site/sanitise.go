package site

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// What a stranger's HTML may keep. Nothing here holds raw text, runs a script or
// loads a file, so a browser reads back the same harmless tree that was written.
// The page's content security policy stands behind these lists.
const (
	safeElements = " a abbr address article b bdi bdo big blockquote br caption center cite code col colgroup dd del details dfn div dl dt" +
		" em figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark meter ol p pre progress q rp rt ruby s samp section" +
		" small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var wbr "
	safeMathML = " math annotation menclose merror mfrac mi mlabeledtr mmultiscripts mn mo mover mpadded mphantom mprescripts mroot" +
		" mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics "
	safeAttributes = " align alt aria-hidden aria-label bgcolor color colspan dir face headers height hidden id lang max min open" +
		" reversed role rowspan scope size span start title type valign value width" +
		" accent accentunder columnalign columnlines columnspan depth display displaystyle encoding fence form largeop linethickness" +
		" lspace mathbackground mathcolor mathsize mathvariant maxsize minsize movablelimits notation rowalign rspace scriptlevel" +
		" separator stretchy symmetric voffset "
	safeProperties = " align background border box clear color column display flex float font gap grid height justify letter line list" +
		" margin math max min opacity overflow padding row tab table text vertical visibility white width word "
	safeFunctions = " calc clamp hsl hsla linear-gradient max min minmax repeat rgb rgba var "

	// These go with all that they hold. Any other unsafe element leaves its content.
	discarded = " applet audio canvas embed frame iframe noembed noframes object script select style template textarea title video "
	// These are no use without a script, or are one.
	interactive = " applet audio button canvas embed form frame iframe input object script select textarea video "
)

// words is a list with a space on each side of every word.
func among(word, words string) bool {
	return !strings.Contains(word, " ") && strings.Contains(words, " "+word+" ")
}

func safeElement(n *html.Node) bool {
	switch n.Namespace {
	case "":
		return among(n.Data, safeElements) || isTaskBox(n) || isEmbeddedMedia(n)
	case "math":
		return among(n.Data, safeMathML)
	}
	return false
}

func isTaskBox(n *html.Node) bool {
	return n.Data == "input" && attribute(n, "type") == "checkbox" && slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "disabled" })
}

// isEmbeddedMedia is true of sound or film that the notebook itself holds.
func isEmbeddedMedia(n *html.Node) bool {
	if source := attribute(n, "src"); source != "" || n.Data == "source" {
		return among(n.Data, " audio video source ") && (strings.HasPrefix(source, "data:audio/") || strings.HasPrefix(source, "data:video/"))
	}
	if n.Data == "audio" || n.Data == "video" {
		for child := range n.ChildNodes() {
			if child.Data == "source" && isEmbeddedMedia(child) {
				return true
			}
		}
	}
	return false
}

// sanitiseAttributes keeps the safe ones. A link's address and an image's are
// left for the caller to resolve.
func sanitiseAttributes(n *html.Node) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
		switch {
		case a.Namespace != "":
			return true
		case a.Key == "href" || a.Key == "name":
			return n.Data != "a"
		case a.Key == "src" || a.Key == "controls":
			return !among(n.Data, " img audio video source ")
		case a.Key == "checked" || a.Key == "disabled":
			return n.Data != "input"
		}
		return a.Key != "style" && !among(a.Key, safeAttributes)
	})
	for i, a := range n.Attr {
		if a.Key == "style" {
			n.Attr[i].Val = sanitiseStyle(a.Val)
		}
	}
}

// sanitiseStyle keeps the declarations that neither load anything nor move an
// element out of its place.
func sanitiseStyle(style string) string {
	var kept []string
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, ok := strings.Cut(strings.ToLower(declaration), ":")
		family, _, _ := strings.Cut(strings.TrimSpace(property), "-")
		ok = ok && among(family, safeProperties) && !strings.ContainsAny(declaration, `\@{}<`) && !strings.Contains(declaration, "/*")
		calls := strings.Split(value, "(")
		for _, before := range calls[:len(calls)-1] {
			ok = ok && among(before[strings.LastIndexAny(before, " ,")+1:], safeFunctions)
		}
		if ok {
			kept = append(kept, strings.TrimSpace(declaration))
		}
	}
	return strings.Join(kept, ";")
}

// loadsFile reports whether an element, other than an image, would make a request.
func loadsFile(n *html.Node) bool {
	return n.Data != "img" && slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		names := a.Key == "src" || a.Key == "data" && n.Data == "object" || a.Key == "href" && among(n.Data, " link image use script ")
		value := strings.TrimSpace(a.Val)
		return names && value != "" && value[0] != '#' && !strings.HasPrefix(value, "data:")
	})
}
