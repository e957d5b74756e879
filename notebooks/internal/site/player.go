package site

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"queenslab/queens/draw/figure"
	"queenslab/repl/step"
)

// A step player is an element that holds its story, and comes with the script that plays it. From a
// stranger's notebook a live page takes the story alone, and gives it to the script of this release.

const (
	playerClass    = "queenslab-player"
	playerHint     = "queenslab-hint"
	storyAttribute = "data-story"
)

func isPlayer(n *html.Node) bool {
	return attribute(n, "class") == playerClass && hasAttribute(n, storyAttribute)
}

// revivePlayer makes a player of an element that holds a story, or else leaves its still.
func (f *fragment) revivePlayer(n *html.Node) {
	if f.plan == nil || !onlyDraws(attribute(n, storyAttribute)) {
		setAttribute(n, storyAttribute, "")
		f.lostScript = true
		return
	}
	tag, script := figure.PlayerScript()
	n.Data, n.DataAtom = tag, 0
	setAttribute(n, "class", playerClass)
	n.Parent.InsertBefore(raw("<script>"+script+"</script>"), n.NextSibling)
}

func isStepper(n *html.Node) bool {
	return attribute(n, "class") == step.PlayerClass && hasAttribute(n, step.StoryAttribute)
}

// reviveStepper gives a stranger's trace the script of this release. That shows all of it as text, so any page can have it.
func reviveStepper(n *html.Node) {
	tag, script := step.PlayerScript()
	n.Data, n.DataAtom = tag, 0
	setAttribute(n, "class", step.PlayerClass)
	n.Parent.InsertBefore(raw("<script>"+script+"</script>"), n.NextSibling)
}

func stepperScript() string {
	_, script := step.PlayerScript()
	return script
}

// withEachScriptOnce keeps the first copy of each of our elements' scripts. In a notebook, each output needs its own.
func withEachScriptOnce(body string) string {
	_, player := figure.PlayerScript()
	for _, script := range []string{player, figure.QuestionScript, stepperScript()} {
		element := "<script>" + script + "</script>"
		if before, after, found := strings.Cut(body, element); found {
			body = before + element + strings.ReplaceAll(after, element, "")
		}
	}
	return body
}

var (
	drawingTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`</?(?:b|br|circle|div|ellipse|g|i|line|path|polygon|polyline|rect|span|sub|svg|symbol|text|tspan|use)[ />]`)
	})
	// anyTag also finds one that the next piece would complete.
	anyTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(?:[a-zA-Z]|$)`) })
)

// onlyDraws reports whether a story's markup is all shapes and text. The page's policy
// keeps their attributes from running or loading anything.
func onlyDraws(story string) bool {
	pieces, ok := storyMarkup(story)
	return ok && !slices.ContainsFunc(pieces, func(piece string) bool {
		return anyTag().MatchString(drawingTag().ReplaceAllString(piece, " "))
	})
}

// storyMarkup returns the pieces that a story puts on the stage, with 0 for each number that varies.
// It leaves out the sentences, which are shown as text. figure.Player defines the format.
func storyMarkup(text string) (pieces []string, ok bool) {
	var story struct {
		Panels    [][3]string         `json:"panels"`
		Templates [][]string          `json:"templates"`
		Texts     [][]int             `json:"texts"`
		Steps     [][]json.RawMessage `json:"steps"`
	}
	// Go matches a key in any case and JavaScript does not, so a fifth key could hide one of these.
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &fields) != nil || len(fields) != 4 || json.Unmarshal([]byte(text), &story) != nil {
		return nil, false
	}
	if story.Panels == nil || story.Templates == nil || story.Texts == nil || len(story.Steps) == 0 {
		return nil, false
	}
	for _, panel := range story.Panels {
		pieces = append(pieces, panel[1], panel[2])
	}
	staged, ok := stagedTexts(story.Steps)
	for _, id := range staged {
		if id >= len(story.Texts) || len(story.Texts[id]) == 0 {
			return nil, false
		}
		template := story.Texts[id][0]
		if template < 0 || template >= len(story.Templates) {
			return nil, false
		}
		pieces = append(pieces, strings.Join(story.Templates[template], "0"))
	}
	return pieces, ok
}

// stagedTexts returns the index of each text that some step puts in a panel.
func stagedTexts(steps [][]json.RawMessage) (ids []int, ok bool) {
	for _, step := range steps {
		for i, panel := range step {
			if i == 0 || string(panel) == "0" { // the sentence, or a panel that stays as it is
				continue
			}
			var edits []int
			if json.Unmarshal(panel, &edits) != nil {
				return nil, false
			}
			for j := 0; j < len(edits); j++ {
				if edits[j] < 0 {
					j++ // a run that is kept from the step before
				} else {
					ids = append(ids, edits[j])
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), true
}
