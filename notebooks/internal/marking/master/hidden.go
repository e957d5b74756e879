package master

import (
	"fmt"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
)

// A teacher can hide things without a marker: by a tag, in a comment that Jupyter does not
// show, or by mistake in the wrong type of cell. None of that may reach the students' copy.

// isRemoved reports whether a tag says that readers are not to see the cell's text.
func isRemoved(c mark.Cell) bool {
	tagged := ipynb.Cell{Tags: c.Tags}
	return tagged.Marked("remove-cell") || tagged.Marked("remove-input")
}

// forStudents returns what students get of a cell, given its text with the marked regions cut out.
// A removed cell is like hidden tests: marking runs it, and the worksheet has only a check's first line.
func forStudents(c mark.Cell, h header, text string) (string, error) {
	switch {
	case !isRemoved(c):
		return text, misplacedHeader(c, text)
	case h.name == "":
		return "", nil
	case c.IsCode():
		return mark.FirstLine(text) + "\n%%", nil
	}
	return "", fmt.Errorf("the essay %s has a tag that removes its cell, so students could not answer it", h.name)
}

// misplacedHeader refuses a check in a text cell, and an essay in a code cell. Neither would be marked, and both would be handed out.
func misplacedHeader(c mark.Cell, text string) error {
	keyword, advice := "CHECK", "but is in a text cell. Make that a code cell"
	if c.IsCode() {
		keyword, advice = "ESSAY", "but is in a code cell. Make that a Markdown cell"
	}
	if !c.IsCode() {
		text = withoutComments(text) // a question may be commented out
	}
	for i, line := range strings.Split(strings.TrimSpace(withoutListings(text)), "\n") {
		if l := readLine(line, true); resemblesHeader(l, keyword, i == 0) && (strings.HasPrefix(l.text, "//") || c.IsCode()) {
			return fmt.Errorf("%q starts a question, %s, or reword the line", l.text, advice)
		}
	}
	return nil
}

// markdownSpan matches a fenced listing, a span of code or a comment, whichever starts first, so that a comment
// inside code is left alone. A Markdown parser would be exact, but the live pages' runtime would have to carry it.
var markdownSpan = text.Pattern("(?m)" + strings.Join([]string{
	listing("````"), listing("```"), listing("~~~"),
	"``[^\n]+?``",
	"`[^`\n]+(?:\n[ \t]*[\\pL(][^`\n]*)*`", // it may go on in a line that starts no other block
	`^<!--(?s:.*?)(?:-->\n?|\z)`, `<!--(?s:.*?)(?:-->|\z)`,
	`^ {0,3}\[[^\]\n]*\]: *(?:#|<>) +[("'].*\n?`, // [//]: # (text), a link definition that writers use as a comment
}, "|"))

// listing returns the pattern of a fenced listing. It may start an item of a list, and only a fence with a line to itself ends it.
func listing(fence string) string {
	return fmt.Sprintf("^[ \t>]*(?:[-*+] +|\\d+[.)] +)?%s+[^`\n]*\n(?s:.*?)^[ \t>]*%[1]s+[ \t]*$", fence)
}

func isCommentSpan(span string) bool {
	return strings.HasPrefix(span, "<!--") || strings.HasPrefix(strings.TrimLeft(span, " "), "[")
}

// withoutComments removes the comments from Markdown, except for an ESSAY line and a REVEAL marker.
func withoutComments(markdown string) string {
	kept := markdownSpan().ReplaceAllStringFunc(markdown, func(span string) string {
		h, _ := readHeader(mark.Cell{Source: span})
		isOurs := h.name != "" && !strings.Contains(strings.TrimSpace(span), "\n") || strings.TrimSpace(span) == revealMarker
		if isCommentSpan(span) && !isOurs {
			return ""
		}
		return span
	})
	return strings.TrimRight(kept, "\n")
}

// commentAcrossCells refuses a comment that starts in one cell and ends in another, since the cells inside it would be handed out.
func commentAcrossCells(cells []mark.Cell) error {
	opened := 0 // the number of a cell whose comment has no end
	for i, c := range cells {
		if c.IsCode() {
			continue
		}
		if opened > 0 && strings.Contains(markdownSpan().ReplaceAllString(c.Source, ""), "-->") {
			return fmt.Errorf("cell %d: a comment starts here and ends in a later cell, so students would get what is between. "+
				"Delete that, or give each cell a comment of its own. In Markdown, start the comment on a line of its own", opened)
		}
		for _, span := range markdownSpan().FindAllString(c.Source, -1) {
			if strings.HasPrefix(span, "<!--") && !strings.Contains(span, "-->") {
				opened = i + 1
			}
		}
	}
	return nil
}

// withoutListings removes the code from Markdown, where a teacher may show a marker on purpose.
func withoutListings(markdown string) string {
	return markdownSpan().ReplaceAllStringFunc(markdown, func(span string) string {
		if isCommentSpan(span) {
			return span
		}
		return ""
	})
}
