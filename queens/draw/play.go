package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
)

// Play shows any pictures one after another, each with its title and caption as the
// step's sentence. It is cut short after 3,000. Its text form lists those sentences, and then the last picture.
func Play(pictures ...Picture) Picture {
	if len(pictures) == 0 {
		return notice("There are no pictures to play.")
	}
	note := ""
	if len(pictures) > maxSteps {
		pictures, note = pictures[:maxSteps], cutShort(maxSteps, "pictures")
	}
	pictures = slices.Clone(pictures)
	sentence := func(i int) string {
		return cmp.Or(strings.ReplaceAll(lines(pictures[i].title, pictures[i].caption), "\n", " "), fmt.Sprintf("Picture %d.", i+1))
	}
	told := figure.Player{Note: note}
	for i := range pictures {
		told.Add(sentence(i))
	}
	return Picture{text: lines(told.String(), pictures[len(pictures)-1].text), body: func() string {
		player, panel := figure.Player{Note: note}, figure.Panel{Label: "The picture", Width: 1}
		for i, p := range pictures {
			p.title, p.caption = "", ""
			shapes, width, height := figure.Shapes(p.HTML())
			panel.Width, panel.Height = max(panel.Width, width), max(panel.Height, height)
			player.Add(sentence(i), strings.SplitAfter(shapes, ">")) // in small pieces, since only those that differ are stored again
		}
		player.Panels = []figure.Panel{panel}
		return player.HTML()
	}}
}
