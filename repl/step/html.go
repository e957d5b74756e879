package step

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html"
	"regexp"
	"slices"
	"sync"

	"queenslab/internal/lexer"
	"queenslab/queens/draw"
	"queenslab/queens/draw/figure"
)

var (
	//go:embed player.js
	playerScript string
	//go:embed player.css
	playerStyle string
)

// What marks the element of a trace in a page.
const (
	PlayerClass    = "queenslab-stepper"
	StoryAttribute = "data-steps"
)

// PlayerScript returns the name of a trace's element, and the script that defines it. The script shows all that it reads from
// the element as text, so it is safe with a stranger's story. The name comes from the code, so that two releases can share a page.
func PlayerScript() (tag, script string) { return taggedScript() }

var taggedScript = sync.OnceValues(func() (tag, script string) {
	tag = fmt.Sprintf("%s-%08x", PlayerClass, crc32.ChecksumIEEE([]byte(playerScript+playerStyle)))
	code := regexp.MustCompile(`(?s)/\*\*.*?\*/|(?m)^ +`).ReplaceAllString(playerScript, "") // every trace carries it
	return tag, fmt.Sprintf("(()=>{%s\ndefineStepper(%q,`%s`)})()", code, tag, playerStyle)
})

// HTML returns the player. Where scripts do not run, and on paper, it shows one step as a still.
func (t *Trace) HTML() string {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, 3) // the level is valid
	_ = json.NewEncoder(zipper).Encode(t.story)  // neither numbers and strings nor a buffer can fail
	_ = zipper.Close()
	tag, script := PlayerScript()
	return figure.Frame("", fmt.Sprintf(`<%s class="%s" %s="%s">%s</%[1]s><script>%[6]s</script>`,
		tag, PlayerClass, StoryAttribute, base64.StdEncoding.EncodeToString(packed.Bytes()), t.still(), script), "")
}

// stillStep is where the run failed, or else the last step that has the most to see.
func (t *Trace) stillStep() (best int) {
	if t.Failure >= 0 {
		return t.Failure
	}
	most := 0
	for i, index := range t.View[:len(t.View)-1] {
		v := t.Views[index]
		interest := 2*len(v.Hidden) + len(v.Shared) + len(v.Groups) + len(t.Groups[v.Groups[len(v.Groups)-1]].Boxes)
		if interest >= most {
			best, most = i, interest
		}
	}
	return best
}

func (t *Trace) still() string {
	c := &Cursor{Trace: t, At: t.stillStep()}
	var code, variables []string
	for i, l := range t.Lines {
		sign, colour := " ", ""
		if i == t.Line[c.At] {
			sign, colour = "▶", figure.Blue
		}
		code = append(code, figure.Line(sign+l.gutter(), t.lineHTML(l), colour))
	}
	for _, row := range c.variables() {
		variables = append(variables, figure.Line("", html.EscapeString(row.text), ""))
	}
	column := func(markup string) string {
		return `<div style="display:inline-block;vertical-align:top;max-width:100%;margin-right:6px">` + markup + "</div>"
	}
	body := column(figure.Listing(code...)) + column(figure.Listing(variables...))
	for _, p := range t.Views[t.View[c.At]].Pictures {
		body += column(t.Pictures[p].draw().HTML())
	}
	return fmt.Sprintf(`<div><div style="margin-bottom:6px">%s %s</div>%s</div>`, c.heading(), html.EscapeString(t.Texts[t.Sentence[c.At]]), body) + figure.StillHint
}

func (t *Trace) lineHTML(l line) (markup string) {
	for _, s := range l.Spans {
		text := html.EscapeString(s.Text)
		switch {
		case s.Name > 0 && t.Names[s.Name-1].Line > 0:
			text += fmt.Sprintf(`<sub style="line-height:0">%d</sub>`, t.Names[s.Name-1].Line)
			fallthrough
		case s.Name > 0:
			text = `<span style="background-color:` + figure.Tint(t.Names[s.Name-1].Colour, 0.25) + `">` + text + "</span>"
		case s.Class == classes[lexer.Keyword]:
			text = "<b>" + text + "</b>"
		}
		markup += text
	}
	return markup
}

func (p picture) draw() draw.Picture {
	if p.Board != nil {
		return draw.Board(p.Board).Titled(p.Title)
	}
	columns := len(slices.MaxFunc(p.Rows, func(a, b []string) int { return len(a) - len(b) }))
	return draw.Grid(len(p.Rows), columns, func(row, column int) (square draw.Square) {
		if column < len(p.Rows[row]) {
			square.Label = p.Rows[row][column]
		}
		return square
	}).Titled(p.Title)
}
