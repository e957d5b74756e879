package report

import (
	"encoding/base64"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/site"
)

// A writingView is a piece of a student's own writing.
type writingView struct {
	HTML template.HTML
	// AsTyped is the source, if it is not Markdown, or if the HTML does not show all its words.
	AsTyped  string
	Pictures []template.URL // those that the HTML does not show
	LeftOut  int            // pictures that are too large or damaged
}

// viewOf renders a piece of writing. Markdown and the sanitiser both drop text, such as
// the int of List<int> or a comment, so the result is checked against the source.
func viewOf(a mark.Answer) (view writingView) {
	source := text.Printable(a.Text)
	images := map[string]string{}
	var addresses []string
	for _, p := range a.Pictures {
		if url, ok := dataURL(p); ok {
			images[p.Address] = url
			addresses = append(addresses, p.Address)
		} else {
			view.LeftOut++
		}
	}
	if a.IsPlain {
		view.AsTyped = source
		return view
	}
	markup, visible := site.Markdown(source, images)
	view.HTML = template.HTML(markup)
	for _, address := range addresses {
		if !strings.Contains(markup, images[address]) {
			view.Pictures = append(view.Pictures, template.URL(images[address]))
		}
	}
	if !showsAll(visible, source) {
		view.AsTyped = source
	}
	return view
}

// markdownWords matches the words that are Markdown's own: a list's numbers, a fence's language, and a pasted picture.
var markdownWords = text.Pattern("(?m)^[ \t>]*\\d+[.)] |^[ \t]*```(?:go|python|text)$|!\\[(?:[\\w-]+\\.\\w{3,4})?\\]\\(attachment:[^)\\s]*\\)")

// showsAll reports whether the words of the source occur in the visible text, in order.
func showsAll(visible, source string) bool {
	for _, word := range wordsOf(markdownWords().ReplaceAllString(source, " ")) {
		var found bool
		if _, visible, found = strings.Cut(visible, word); !found {
			return false
		}
	}
	return true
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// dataURL is safe in an img element, which runs no script of an SVG's and fetches nothing for it.
func dataURL(p mark.Picture) (url string, ok bool) {
	data, err := base64.StdEncoding.DecodeString(p.Base64)
	if err != nil && p.MIME == "image/svg+xml" { // which a notebook may store as it is
		data, err = []byte(p.Base64), nil
	}
	isImage := slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"}, p.MIME)
	return "data:" + p.MIME + ";base64," + base64.StdEncoding.EncodeToString(data), isImage && err == nil && len(data) > 0
}
