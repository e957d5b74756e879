package show

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// stillImage returns the images that figure.Image put in some HTML as one SVG image, in rows.
// For a step player those are its still. It returns "" if there are none.
func stillImage(markup string) string {
	const gap, rowWidth = 6, 1000
	var panels strings.Builder
	var x, y, right, bottom int
	for _, image := range strings.Split(markup, `<img alt="`)[1:] {
		svg, _ := base64.StdEncoding.DecodeString(between(image, "data:image/svg+xml;base64,", `"`))
		attributes, ours := strings.CutPrefix(string(svg), `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 `)
		var width, height int
		if _, err := fmt.Sscanf(attributes, `%d %d" font-family`, &width, &height); !ours || err != nil {
			return ""
		}
		if x > 0 && x+width > rowWidth {
			x, y = 0, bottom+gap
		}
		fmt.Fprintf(&panels, `<svg x="%d" y="%d" width="%d" height="%d" viewBox="0 0 %s`, x, y, width, height, attributes)
		x, right, bottom = x+width+gap, max(right, x+width), max(bottom, y+height)
	}
	if right == 0 {
		return ""
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">%s</svg>`, right, bottom, &panels)
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}
