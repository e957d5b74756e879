package figure

import (
	_ "embed" // the player's script and style sheet
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html"
	"slices"
	"strings"
)

var (
	//go:embed player.js
	playerScript string
	//go:embed player.css
	playerStyle string
)

// A Panel is one part of a [Player]'s stage. It holds SVG shapes, or the lines of
// a [Listing] if it has no Width.
type Panel struct {
	Label         string // says what it shows, for those who cannot see it
	Width, Height int
}

// A Player shows a story a step at a time, with no kernel and no network. Where
// scripts do not run, and on paper, it shows one step as a still.
//
// Each step gives the whole content of each panel as pieces of markup, but only
// its difference from the step before is stored. So put what changes in pieces
// of its own.
type Player struct {
	Title  string
	Panels []Panel
	Note   string // shown under every step: a key, or that the story was cut short
	Still  int    // the step for the still, from 1; the last if 0

	texts  []string // every sentence and piece, once
	index  map[string]int
	frames [][][]int // by step: the sentence, then the pieces of each panel
}

// Add appends a step: a plain-text sentence, and the pieces of each panel.
func (p *Player) Add(sentence string, panels ...[]string) {
	if p.index == nil {
		p.index = map[string]int{}
	}
	var frame [][]int
	for _, pieces := range slices.Concat([][]string{{sentence}}, panels) {
		ids := make([]int, len(pieces))
		for i, piece := range pieces {
			id, known := p.index[piece]
			if !known {
				id = len(p.texts)
				p.index[piece], p.texts = id, append(p.texts, piece)
			}
			ids[i] = id
		}
		frame = append(frame, ids)
	}
	p.frames = append(p.frames, frame)
}

func (p *Player) join(ids []int) string {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(p.texts[id])
	}
	return text.String()
}

// String gives the steps' sentences, leaving out the middle of a long story.
func (p *Player) String() string {
	const head, tail = 40, 10
	lines := []string{p.Title}
	for i, frame := range p.frames {
		if i < head || i >= len(p.frames)-tail || len(p.frames) == head+tail+1 {
			lines = append(lines, fmt.Sprintf("%4d  %s", i+1, p.join(frame[0])))
		} else if i == head {
			lines = append(lines, fmt.Sprintf("      … %d more steps …", len(p.frames)-head-tail))
		}
	}
	return strings.Trim(strings.Join(append(lines, p.Note), "\n"), "\n")
}

// HTML returns the player. It panics if a step has the wrong number of panels.
func (p *Player) HTML() string {
	if len(p.frames) == 0 {
		return Frame(p.Title, "", strings.TrimSpace("There are no steps to show. "+p.Note))
	}
	var data struct {
		Panels    [][3]string `json:"panels"` // label, and the markup before and after
		Templates [][]string  `json:"templates"`
		Texts     [][]int     `json:"texts"`
		Steps     [][]any     `json:"steps"` // 0 for a panel that stays as it is
	}
	for _, panel := range p.Panels {
		before, after := strings.TrimSuffix(Listing(), "</div>"), "</div>"
		if panel.Width > 0 {
			before, after = strings.Replace(openSVG(panel.Width, panel.Height), "<svg", fmt.Sprintf(`<svg width="%d"`, panel.Width), 1), "</svg>"
		}
		data.Panels = append(data.Panels, [3]string{panel.Label, before, after})
	}
	data.Templates, data.Texts = packTexts(p.texts)
	last := make([][]int, 1+len(p.Panels))
	for i, frame := range p.frames {
		if len(frame) != len(last) {
			panic(fmt.Sprintf("figure: step %d fills %d panels, but the player has %d", i+1, len(frame)-1, len(p.Panels)))
		}
		step := []any{frame[0][0]}
		for j := 1; j < len(frame); j++ {
			if i > 0 && slices.Equal(last[j], frame[j]) {
				step = append(step, 0)
			} else {
				step = append(step, difference(last[j], frame[j]))
			}
		}
		data.Steps, last = append(data.Steps, step), frame
	}
	var story strings.Builder
	encoder := json.NewEncoder(&story)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(data) // strings and numbers cannot fail

	tag, script := PlayerScript()
	escaped := strings.NewReplacer("&", "&amp;", "'", "&#39;", "<", "&lt;").Replace(strings.TrimSpace(story.String()))
	return Frame(p.Title, fmt.Sprintf("<%s class=\"queenslab-player\" data-story='%s'>%s</%[1]s><script>%[4]s</script>", tag, escaped, p.still(), script), p.Note)
}

// PlayerScript returns the name of a [Player]'s element, and the script that defines it. The element
// is named for its code, so that players which were saved by different releases can share a page.
func PlayerScript() (tag, script string) {
	tag = fmt.Sprintf("queenslab-player-%08x", crc32.ChecksumIEEE([]byte(playerScript+playerStyle)))
	return tag, fmt.Sprintf("(%s)(%q,`%s`)", playerScript, tag, playerStyle)
}

func (p *Player) still() string {
	step := len(p.frames)
	if p.Still > 0 {
		step = min(step, p.Still)
	}
	frame := p.frames[step-1]
	sentence := p.join(frame[0])
	var out strings.Builder
	fmt.Fprintf(&out, `<div style="margin-bottom:6px">Step %d of %d. %s</div>`, step, len(p.frames), html.EscapeString(sentence))
	for i, panel := range p.Panels {
		if content := p.join(frame[i+1]); panel.Width > 0 {
			out.WriteString(Image(panel.Label+". "+sentence, panel.Width, panel.Height, content))
		} else {
			out.WriteString(`<div style="display:inline-block;vertical-align:top;max-width:100%;margin-right:6px">` + Listing(content) + "</div>")
		}
	}
	return "<div>" + out.String() + "</div>" + StillHint
}

// StillHint stands below a player's still, inside its element.
const StillHint = `<div class="queenslab-hint" style="opacity:0.7;font-style:italic">This is a still. To play every step, trust the notebook or run all its cells.</div>`
