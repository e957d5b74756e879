package site

import (
	"path/filepath"
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

// Each page shows what JupyterLab does, or the render says what it could not. What needs a browser is in package e2e.
func TestCases(t *testing.T) {
	cases := map[string]struct {
		trusted   bool
		want, not []string
		warning   string
	}{
		"alert-box":             {want: []string{`<div class="alert alert-warning">`, "<strong>1</strong>"}},
		"attachment-with-space": {want: []string{`alt="board" src="data:image/png`}},
		"collapsed": {want: []string{"<summary>Code</summary>", "<summary>Hidden section</summary><div data-cell=\"3\" class=\"cell prose\"><p>The answer is 92.</p>\n</div>\n</details>\n<div data-cell=\"4\" class=\"cell prose\"><h2 id=\"next\">"},
			not: []string{`content="The answer`, "<details open"}},
		"footnote-and-note":      {want: []string{`href="#note1-fn:1"`, `id="note1-fn:1"`, `class="alert alert-info"`, ">Note</b>Mind"}, not: []string{"[^a]", "[!NOTE]"}},
		"gonb-script":            {trusted: true, want: []string{`<script>(element => {document.title="hello"`}},
		"img-without-src":        {want: []string{"This output needs a script", "an animation"}, not: []string{"<img"}, warning: "add --trust"},
		"math-eqref":             {want: []string{`id="equation:fit"`, `By <a href="#equation:fit">(1)</a>, and again by <a href="#equation:fit">(1)</a>.`}},
		"math-everyday":          {want: []string{"<msub><mi>max</mi><mi>b</mi></msub>", `width="1cm"`, `font-weight:bold;">bold<`, "</math>th queen and <math>", "<mphantom>", "It costs $6."}, not: []string{`class="tex"`}},
		"math-line-break":        {want: []string{`</mtr><mtr><mtd class="c"><mrow><mi>B</mi>`}},
		"mermaid":                {want: []string{"Select --&gt; Cross", "needs Jupyter to draw it"}, warning: "cell 1: this diagram"},
		"trusted-chart-from-web": {trusted: true, want: []string{"asks for the network"}, warning: "cell 1: a script here asks for the network"},
		"wide-in-print":          {want: []string{`<div class="wide">`, "--own-ground:#e7f3fe"}},
	}
	paths, _ := filepath.Glob("testdata/cases/*.ipynb")
	if len(paths) != len(cases) {
		t.Errorf("%d files, and %d cases", len(paths), len(cases))
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			files, warnings := render(t, Source{Path: "a.ipynb", Notebook: Parse(t, Read(t, "testdata/cases/"+name+".ipynb")), Trusted: c.trusted})
			Contains(t, body(files[0]), c.want...)
			head, _, _ := strings.Cut(string(files[0].Content), "<style>")
			lacks(t, head+body(files[0]), c.not...)
			if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("got the warnings %q, want %q", warnings, c.warning)
			}
		})
	}
}

func TestReferencesReachAcrossCells(t *testing.T) {
	files, warnings := render(t, source(t, "a.ipynb", prose("# T\nSee \\eqref{b}, not `\\eqref{c}`[^far]."), prose("## H\n\\begin{align} a \\\\ b \\label{b} \\end{align}"),
		prose("[^far]: Far away.\n\n[^unused]: Word")))
	Contains(t, body(files[0]), `See <a href="#equation:b">(2)</a>`, `<code>\eqref{c}</code>`, `<h2 id="h">`, "<p>Far away.", "[^unused]: Word")
	if warnings != "" {
		t.Error(warnings)
	}
}

func TestNestedSectionsFoldAsFarAsTheirLevel(t *testing.T) {
	collapsed := func(text string) object {
		return object{"cell_type": "markdown", "source": text, "metadata": object{"jp-MarkdownHeadingCollapsed": true}}
	}
	got := ""
	for _, piece := range strings.Split(bodyOf(t, collapsed("## a"), collapsed("### b"), prose("c"), prose("### d"), prose("```\n# code\n```"), prose("## e"), collapsed("## f"), prose("g")), "<") {
		if name, _, _ := strings.Cut(strings.ReplaceAll(piece, ">", " "), " "); among(name, " details /details h2 h3 ") {
			got += name + " "
		}
	}
	if want := "h2 details h3 details /details h3 /details h2 h2 details /details "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACellOfALaterKind(t *testing.T) {
	files, warnings := render(t, source(t, "a.ipynb", object{"cell_type": "quiz", "metadata": object{}, "outputs": 3}, cell("sql", "SELECT 1"), prose("after")))
	Contains(t, body(files[0]), "type, quiz, is unknown", "SELECT 1", "after")
	Contains(t, warnings, "cell 1: this cell's type", "cell 2: ")
}

func TestNoInput(t *testing.T) {
	s, err := New("Title", []Source{source(t, "a.ipynb", prose("text"), with(cell("code", "secret()"), stream("stdout", "printed")))})
	Check(t, err)
	s.NoInput = true
	files, _, err := s.Render(t.Context())
	Check(t, err)
	Contains(t, body(files[0]), "text", "\nprinted")
	lacks(t, body(files[0])+download(t, files[0]), "secret")
}
