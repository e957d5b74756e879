package check

import (
	"fmt"
	"html"
	"strings"

	"queenslab/queens/draw/figure"
)

// HTML is the report for a notebook, with a picture of the failing case where there is one.
func (r Report) HTML() string {
	heading, _, _ := strings.Cut(r.String(), "\n")
	sign, colour := "✗", figure.Orange
	if r.Marks >= r.OutOf {
		sign, colour = "✓", figure.Green
	}
	var body strings.Builder
	fmt.Fprintf(&body, "<b>%s %s</b>", sign, html.EscapeString(heading))
	for _, f := range r.findings() {
		fmt.Fprintf(&body, `<div style="margin-top:6px"><b>%s.</b></div>`, html.EscapeString(f.name))
		if f.picture != nil {
			f.evidence = strings.TrimSuffix(f.evidence, "\n"+f.picture.String())
		}
		if f.evidence != "" {
			fmt.Fprintf(&body, `<div style="white-space:pre-wrap;overflow-wrap:anywhere;margin:4px 0;font-size:90%%;font-family:%s">%s</div>`, figure.Monospace, html.EscapeString(f.evidence))
		}
		if f.picture != nil {
			body.WriteString(f.picture.HTML())
		}
		fmt.Fprintf(&body, `<div style="max-width:60em;margin-top:6px"><b>Hint:</b> %s</div>`, html.EscapeString(f.hint))
		if line := f.stepLine(); line != "" { // a live page adds a button to it
			fmt.Fprintf(&body, `<div style="margin-top:6px">To watch that call, run this in a cell: <code class="queenslab-step" style="overflow-wrap:anywhere">%s</code></div>`, html.EscapeString(line))
		}
	}
	return figure.Frame("", fmt.Sprintf(`<div style="border-left:4px solid %s;background:%s;padding:6px 12px">%s</div>`, colour, figure.Tint(colour, 0.08), &body), "")
}
