package site

import (
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/queens/draw/figure"
)

func liveBody(t *testing.T, source Source) (cells, warnings string) {
	s, err := New("Title", []Source{source})
	Check(t, err)
	s.MakeLive([]byte("runtime"))
	files, list, err := s.Render(t.Context())
	Check(t, err)
	cells, _, _ = strings.Cut(body(files[0]), "</main>")
	return cells, strings.Join(list, "\n")
}

func TestALivePageKeepsTheLessonsPlayersUntrusted(t *testing.T) {
	for _, path := range Lessons(t) {
		nb := Parse(t, Read(t, path))
		var outputs []object
		for _, c := range nb.Cells {
			for _, o := range c.Outputs {
				if markup, _ := o.Data.Text("text/html"); strings.Contains(markup, storyAttribute) {
					outputs = append(outputs, shown("text/html", markup))
				}
			}
		}
		cells, warnings := liveBody(t, source(t, "a.ipynb", outputs...))
		if got, want := strings.Count(cells, storyAttribute+"="), strings.Count(Read(t, path), storyAttribute+"="); got != want || strings.Contains(warnings, "--trust") {
			t.Errorf("%s: %d of %d players are kept: %s", path, got, want, warnings)
		}
	}
}

func TestAPageHoldsEachScriptOnce(t *testing.T) {
	player := figure.Player{Panels: []figure.Panel{{Label: "shapes", Width: 9, Height: 9}}}
	player.Add("A step.", []string{`<rect width="9"/>`})
	output := shown("text/html", figure.Question{Truth: "1", Below: player.HTML()}.HTML())
	_, playerScript := figure.PlayerScript()
	for _, isTrusted := range []bool{false, true} {
		twice := source(t, "a.ipynb", output, output)
		twice.Trusted = isTrusted
		cells, _ := liveBody(t, twice)
		if players, questions := strings.Count(cells, playerScript), strings.Count(cells, figure.QuestionScript); players != 1 || questions != 1 {
			t.Errorf("trusted is %v: got %d and %d copies", isTrusted, players, questions)
		}
	}
}

func TestAStrangersPlayerOnlyDraws(t *testing.T) {
	_, ours := figure.PlayerScript()
	for _, c := range []struct {
		pieces []string
		plays  bool
	}{
		{[]string{`<rect width="9"/>`, "<text>a &lt; b</text>"}, true},
		{[]string{`<a href="x">`}, false},
		{[]string{"<", "iframe>"}, false},
		{[]string{"<l", "ink>"}, false},
		{[]string{"<STYLE>"}, false},
	} {
		player := figure.Player{Panels: []figure.Panel{{Label: "shapes", Width: 9, Height: 9}}}
		player.Add("Is p <nil>?", c.pieces)
		markup := strings.Replace(player.HTML(), "<script>", "<script>theirs();", 1)
		cells, _ := liveBody(t, source(t, "a.ipynb", shown("text/html", markup)))
		lacks(t, cells, "theirs()")
		if strings.Contains(cells, ours) != c.plays || strings.Contains(cells, storyAttribute+"=") != c.plays {
			t.Errorf("%q: want it to play: %v", c.pieces, c.plays)
		}
	}
}
