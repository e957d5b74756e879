package preview

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/site"
)

func TestOnlyWhatASaveCanChangeIsRun(t *testing.T) {
	cells := []string{"func f() int { return g() }", "func g() int { return 1 }", "%%\nprintln(f())", "func h() {}\n%%\nprintln(2)", "%%\nh()"}
	with := func(i int, text string) []string { return slices.Replace(slices.Clone(cells), i, i+1, text) }
	files := with(2, "%%\nos.Remove(\"a\")")
	values := with(2, "n := 1")
	for _, c := range []struct {
		name          string
		before, after []string
		want          []int // the cells whose programs run again
	}{
		{"no change", cells, cells, nil},
		{"a function that a program reaches", cells, with(1, "func g() int { return 2 }"), []int{2}},
		{"a program", cells, with(3, "func h() {}\n%%\nprintln(3)"), []int{3}},
		{"a function beside a program", cells, with(3, "func h() { println() }\n%%\nprintln(2)"), []int{3, 4}},
		{"a new name", cells, with(1, "func g() int { return 1 }\nfunc println(int) {}"), []int{2, 3, 4}},
		{"a hand-in step", append(slices.Clone(cells), "%handin"), append(with(2, "%%\n"), "%handin"), []int{2, 3}},
		{"files", files, append(slices.Clone(files), "%%\n"), []int{2, 3, 4, 5}},
		{"lasting values", values, append(slices.Clone(values), "%%\n"), []int{3, 4, 5}},
	} {
		var cache OutputCache
		var ran []int
		run := func(nb *ipynb.Notebook) ([]*client.CellError, error) {
			for i, cell := range nb.Cells {
				if strings.Contains(cell.Source, "%%") {
					ran = append(ran, i)
					cell.SetOutputs(i+1, []ipynb.Output{{Type: "stream", Text: ipynb.Text(cell.Source)}})
				}
			}
			Contains(t, nb.Cells[3].Source, "func h()") // later cells need it, whether or not its program runs
			return nil, nil
		}
		var nb *ipynb.Notebook
		for _, sources := range [][]string{c.before, c.after} {
			nb, ran = Parse(t, Notebook(sources...)), nil
			_, err := cache.Fill(nb, nil, run)
			Check(t, err)
		}
		if !slices.Equal(ran, c.want) {
			t.Errorf("%s: cells %v ran, want %v", c.name, ran, c.want)
		}
		for _, cell := range nb.Cells {
			if strings.Contains(cell.Source, "%%") && Text(cell.Outputs...) != cell.Source {
				t.Errorf("%s: %q has the output of %q", c.name, cell.Source, Text(cell.Outputs...))
			}
		}
	}
}

func TestPagesAreServedOnlyAtTheirAddress(t *testing.T) {
	s, err := Serve()
	Check(t, err)
	defer s.Close()
	get := func(address string) string {
		response, err := http.Get(address)
		Check(t, err)
		defer func() { Check(t, response.Body.Close()) }()
		body, err := io.ReadAll(response.Body)
		Check(t, err)
		return string(body)
	}
	Contains(t, get(s.Address), "not made yet")
	s.Publish([]site.File{{Name: "a b.html", Content: []byte("solutions"), IsNotebook: true}}, nil)
	s.Publish(nil, errors.New("a slip"))
	Contains(t, get(s.Address)+get(s.Address+"a%20b.html")+get(s.Address+"news"), `solutionssolutions{"edition":"1","problem":"a slip"}`)
	address, err := url.Parse(s.Address)
	Check(t, err)
	Contains(t, address.Host, "127.0.0.1:")
	Contains(t, get("http://"+address.Host+"/a%20b.html"), "404")
}
