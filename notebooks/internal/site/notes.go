package site

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// The boxes, footnotes and colours that authors put in Markdown.

var (
	noteKind = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\][ \t]*(?:\n|$)`)
	})
	// A footnote's text goes on over indented lines.
	footnote = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(\[\^[^\]\s]+\]):.*(?:\n+(?: {4}|\t).*)*`)
	})
	colourProperty = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|;)\s*(color|background(?:-color)?)\s*:\s*([^;!]+)`)
	})
)

// gitHubNotes makes a box of each quotation that starts with a line such as [!NOTE].
func gitHubNotes(root *html.Node) {
	for n := range root.Descendants() {
		if n.Type != html.TextNode || n.PrevSibling != nil || n.Parent.Data != "p" || n.Parent.Parent.Data != "blockquote" {
			continue
		}
		if m := noteKind().FindStringSubmatch(n.Data); m != nil {
			kind := strings.ToLower(m[1])
			class := map[string]string{"note": "info", "tip": "success", "important": "important", "warning": "warning", "caution": "danger"}[kind]
			setAttribute(n.Parent.Parent, "class", "alert alert-"+class)
			title := &html.Node{Type: html.ElementNode, Data: "b", Attr: []html.Attribute{{Key: "class", Val: "alert-title"}}}
			title.AppendChild(&html.Node{Type: html.TextNode, Data: strings.ToUpper(kind[:1]) + kind[1:]})
			n.Parent.InsertBefore(title, n)
			n.Data = n.Data[len(m[0]):]
		}
	}
}

// findFootnotes gathers the notebook's footnotes that some cell cites.
func (p *page) findFootnotes() {
	p.footnotes = map[string]string{}
	var uses strings.Builder
	for _, c := range p.shared.Cells {
		if c.Type == "markdown" && strings.Contains(c.Source, "[^") {
			masked := maskCode(c.Source)
			for _, at := range footnote().FindAllStringSubmatchIndex(c.Source, -1) {
				if masked[at[0]] != 0 {
					p.footnotes[c.Source[at[2]:at[3]]] = c.Source[at[0]:at[1]]
				}
			}
			uses.WriteString(footnote().ReplaceAllString(masked, ""))
		}
	}
	for label := range p.footnotes {
		if !strings.Contains(uses.String(), label) {
			delete(p.footnotes, label)
		}
	}
}

// withFootnotes adds those that a cell cites from another, and turns one that nothing cites into plain text.
func (p *page) withFootnotes(source string) string {
	if !strings.Contains(source, "[^") {
		return source
	}
	masked, own := maskCode(source), map[string]bool{}
	for _, at := range slices.Backward(footnote().FindAllStringSubmatchIndex(source, -1)) {
		if label := source[at[2]:at[3]]; masked[at[0]] != 0 {
			own[label] = true
			if p.footnotes[label] == "" && strings.Count(masked, label) == 1 {
				source = source[:at[0]] + `\` + source[at[0]:]
			}
		}
	}
	for _, rest := range strings.Split(masked, "[^")[1:] {
		name, _, _ := strings.Cut(rest, "]")
		if label := "[^" + name + "]"; !own[label] && p.footnotes[label] != "" {
			source, own[label] = source+"\n\n"+p.footnotes[label], true
		}
	}
	return source
}

// keepLegible hands an author's colours to the style sheet, which adapts them to the dark theme.
// A colour that comes with its own background is left as it is.
func keepLegible(n *html.Node) {
	style, ink, ground := attribute(n, "style"), attribute(n, "color"), attribute(n, "bgcolor")
	for _, m := range colourProperty().FindAllStringSubmatch(style, -1) {
		switch value := strings.TrimSpace(m[2]); {
		case among(strings.ToLower(value), " inherit transparent none currentcolor ") || strings.Contains(value, "var("):
		case strings.EqualFold(m[1], "color"):
			ink = value
		default:
			ground = value
		}
	}
	for name, value := range map[string]string{"--own-ink": ink, "--own-ground": ground} {
		if value != "" && (name == "--own-ground" || ground == "") && isSafeValue()(value) {
			setAttribute(n, "style", name+":"+value+";"+style)
		}
	}
}
