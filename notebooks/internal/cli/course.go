package cli

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/live"
	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/site"
	"queenslab/queens"
	"queenslab/repl/source"
)

//go:embed drills.ipynb
var drillsNotebook []byte

const drillsFile = "drills.ipynb"

// course returns the site of what the binary carries.
func (c *renderCommand) course(ctx context.Context) (*site.Site, error) {
	names, _ := fs.Glob(c.files, "notebooks/[0-9]*.ipynb")
	var sources []site.Source
	for _, name := range append(names, worksheetFile) {
		data, err := fs.ReadFile(c.files, name)
		if err != nil {
			return nil, err
		}
		nb, err := ipynb.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		sources = append(sources, site.Source{Path: path.Base(name), Notebook: nb, Trusted: true, Carried: true})
	}
	drills, err := dealDrills(ctx)
	if err != nil {
		return nil, err
	}
	sources = append(sources, site.Source{Path: drillsFile, Notebook: drills, Trusted: true, Carried: true})
	if c.Live {
		nb, err := ipynb.Parse(live.Playground)
		if err != nil {
			return nil, err
		}
		// It is not trusted, since a link can bring anyone's code to it.
		sources = append(sources, site.Source{Path: "playground.ipynb", Notebook: nb, Carried: true, Prompt: true})
	}
	s, err := site.New(cmp.Or(c.Title, "Queens Lab"), sources)
	if err != nil {
		return nil, err
	}
	s.Tagline = "Learn search, evolutionary algorithms and Go’s scope rules from one puzzle: placing queens so that no two attack. You predict before you see, and write before you call the library."
	s.Cover = cover()
	s.Note = "You can answer this page’s questions here. To do its exercises, open the lesson with <code>queenslab lab</code>."
	if c.Live {
		s.Note = "Every cell can be changed and run. Your work stays in this browser, and is sent nowhere."
	}
	return s, nil
}

// dealDrills runs the drills' notebook, which needs no kernel and so stores no output.
func dealDrills(ctx context.Context) (*ipynb.Notebook, error) {
	nb, err := ipynb.Parse(drillsNotebook)
	if err != nil {
		return nil, err
	}
	deck := nb.Cells[1]
	shown := ipynb.Output{Type: "display_data", Data: ipynb.Bundle{}}
	r := runner.New(nil)
	r.Output.Begin(runner.ForFile, func(e runner.Event) {
		for mime, form := range e.Data {
			shown.Data[mime], _ = json.Marshal(form) // each is a string
		}
	})
	err = r.Run(ctx, deck.ID, &source.Source{Name: drillsFile, Text: deck.Source})
	r.Output.End()
	deck.SetOutputs(1, []ipynb.Output{shown})
	return nb, err
}

// cover draws the first solution for eight queens, in the page's own colours.
func cover() template.HTML {
	var squares, pieces strings.Builder
	board, _ := queens.Solve(8)
	for column, row := range board {
		for r := 1 - column%2; r < len(board); r += 2 {
			fmt.Fprintf(&squares, "M%d %dh10v10h-10z", 10*column, 10*r)
		}
		fmt.Fprintf(&pieces, "M%d.4 %d.4h5.2v-1h-5.2zm.1-1.5h5l1.1-4.2-2.2 2.1-1.4-3.3-1.4 3.3-2.2-2.1z", 10*column+2, 10*row-2)
	}
	return template.HTML(fmt.Sprintf(`<svg viewBox="0 0 80 80" role="img" aria-label="Eight queens on a chessboard, no two attacking">`+
		`<path opacity=".07" d="M0 0h80v80H0z"/><path opacity=".16" d="%s"/><path d="%s"/></svg>`, &squares, &pieces))
}
