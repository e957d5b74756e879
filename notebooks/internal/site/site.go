// Package site turns notebooks into web pages, each one file that makes no request.
//
// All HTML from a notebook goes through one parser and is written out again. If the
// notebook is not trusted, bluemonday lets through only what sanitise.go lists.
// Everything else that a notebook holds is text, and is escaped where it is used.
//
// A live page has the same body as a plain one, and adds a script that finds each
// cell by its number, however deep in folds it lies.
package site

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/live"
	"queenslab/notebooks/internal/nbfile"
	"queenslab/notebooks/internal/site/tex"
)

// The limits, in bytes. The first two are those of GitHub Pages.
const (
	MaxPage  = 100 << 20
	MaxSite  = 1 << 30
	MaxImage = 16 << 20 // of a file beside the notebook
)

// Index is the name of the page that lists the others.
const Index = "index.html"

// A Source is a notebook to make a page of.
type Source struct {
	Path     string
	Notebook *ipynb.Notebook
	Trusted  bool // its scripts and styles are kept
	Carried  bool // it comes from the binary, so Path is only a name
	Blank    bool // it is the students' copy of the master at Path
	Prompt   bool // in a live page, its cells are inputs to the prompt

	Files map[string][]byte // what a live page's cells find in their folder
}

// A Site is a set of pages that link to each other.
type Site struct {
	Title   string
	Tagline string        // shown on the index
	Cover   template.HTML // a picture for the index
	Note    template.HTML // shown under the contents
	NoInput bool          // code is left out, of the downloads too
	Pages   []*page

	// PreviewScript is added to each page of a site that is being served as it is written. It may ask that server for news.
	PreviewScript string
	// Images has the files that Render has looked for, whether or not it found them.
	Images []string

	byPath      map[string]*page
	runtime     []byte // nil unless the pages are live
	runtimeName string // empty if the one page holds it
	runtimeHash string
}

// A File is a finished page.
type File struct {
	Name    string
	Content []byte

	IsNotebook bool // and not the index, or what the pages share
}

// A page is the state of one notebook's rendering. Exported fields are for the layout.
type page struct {
	Name, Title, Summary string
	NeedsTitle           bool // the body has none
	Previous, Next       *page

	body      string
	site      *Site
	source    Source
	path      string // absolute
	trusted   bool
	shared    *ipynb.Notebook
	cell      *ipynb.Cell // being rendered
	position  int         // of that cell
	level     int         // of its highest heading, or 0
	headings  []heading
	footnotes map[string]string // by label
	images    map[string]string // data URLs by address, for [Markdown]
	markdowns int               // rendered so far
	ids       map[string]int
	maths     tex.Document
	plan      *live.Plan // nil unless it is live

	frontMatter *ipynb.Cell // which is not shown; nil if there is none

	embedded    int // bytes of images from files and attachments
	lostScripts int
	warnings    []string
}

// Link returns the page's address, relative to any other.
func (p *page) Link() string { return url.PathEscape(p.Name) }

func (p *page) warn(format string, args ...any) {
	place := nbfile.WithFileLines(fmt.Sprintf("cell %d: ", p.position), p.source.Path, p.source.Notebook)
	text := p.source.Path + ": " + place + fmt.Sprintf(format, args...)
	p.warnings = append(p.warnings, printable(text))
}

// printable keeps a notebook's text from driving the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '\ufffd'
		}
		return r
	}, s)
}

// New names a page for each notebook. One that is given twice counts once. The
// notebooks may still be run before Render is called.
func New(title string, sources []Source) (*Site, error) {
	s := &Site{Title: title, byPath: map[string]*page{}}
	uses := map[string]int{}
	for _, source := range sources {
		path, err := filepath.Abs(source.Path)
		if err != nil {
			return nil, err
		}
		if s.byPath[path] == nil {
			p := &page{site: s, source: source, path: path, trusted: source.Trusted}
			s.Pages = append(s.Pages, p)
			s.byPath[path] = p
			uses[fileKey(p.stem())]++
		}
	}
	taken := map[string]bool{Index: true}
	for i, p := range s.Pages {
		stem := p.stem()
		// A link that was written before its target became Markdown still leads to its page.
		if twin := filepath.Join(filepath.Dir(p.path), stem+".ipynb"); s.byPath[twin] == nil {
			s.byPath[twin] = p
		}
		if uses[fileKey(stem)] > 1 {
			stem = filepath.Base(filepath.Dir(p.path)) + "-" + stem
		}
		stem = safeName(stem)
		p.Name = stem + ".html"
		for n := 2; taken[fileKey(p.Name)]; n++ {
			p.Name = fmt.Sprintf("%s-%d.html", stem, n)
		}
		taken[fileKey(p.Name)] = true
		if i > 0 {
			p.Previous, s.Pages[i-1].Next = s.Pages[i-1], p
		}
	}
	return s, nil
}

func (p *page) stem() string {
	name := filepath.Base(p.path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// fileKey is the same for names that macOS or Windows would take for one file.
func fileKey(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// safeName makes a name that every system can store, and that no server hides.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '-'
		}
		return r
	}, strings.TrimLeft(name, "._"))
	return cmp.Or(strings.ToValidUTF8(name[:min(len(name), 200)], ""), "notebook")
}

// Sources returns the notebooks, each once.
func (s *Site) Sources() (sources []Source) {
	for _, p := range s.Pages {
		sources = append(sources, p.source)
	}
	return sources
}

// Names returns the names of the files that Render makes.
func (s *Site) Names() (names []string) {
	for _, p := range s.Pages {
		names = append(names, p.Name)
	}
	return append(names, Index)
}

// Render makes the pages, with the index last. Each warning names something that a
// page leaves out. A site is rendered once.
func (s *Site) Render(ctx context.Context) (files []File, warnings []string, err error) {
	for _, p := range s.Pages {
		if err := p.renderBody(ctx); err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, p.warnings...)
	}
	s.distinguishTitles()
	files, total := s.runtimeFiles(), 0
	for _, p := range s.Pages {
		content := s.layout(p)
		if len(content) > MaxPage {
			return nil, nil, p.tooLarge()
		}
		total += len(content)
		if total > MaxSite {
			return nil, nil, fmt.Errorf("the pages pass the limit of %d MiB in all; render fewer notebooks at once", MaxSite>>20)
		}
		files = append(files, File{Name: p.Name, Content: content, IsNotebook: true})
		p.body = "" // so that its memory can be used for the next
	}
	return append(files, File{Name: Index, Content: s.layout(nil)}), warnings, nil
}

func (p *page) tooLarge() error {
	return fmt.Errorf("%s: its page passes the limit of %d MiB; clear its largest outputs, or tag them remove-output", p.source.Path, MaxPage>>20)
}

func (p *page) renderBody(ctx context.Context) error {
	var positions []int
	p.shared, positions = p.source.Notebook.Shared(p.site.NoInput)
	p.survey(ctx, positions)
	p.findFootnotes()
	title, hasFrontMatter := nbfile.FrontMatter(p.shared)
	p.Title, p.NeedsTitle = oneLine(title), true
	if hasFrontMatter {
		p.frontMatter = p.shared.Cells[0]
	}
	fresh := *p
	err := p.renderCells(positions)
	if err == nil && p.maths.Again() {
		fresh.maths = p.maths
		*p = fresh
		err = p.renderCells(positions)
	}
	if err != nil {
		return err
	}
	p.body = withEachScriptOnce(p.body)
	p.Title = cmp.Or(p.Title, oneLine(p.shared.Title()), p.stem())
	if p.lostScripts > 0 {
		p.warnings = append(p.warnings, printable(fmt.Sprintf(
			"%s: left out scripts in %d of its outputs and cells; if you trust the notebook, add --trust", p.source.Path, p.lostScripts)))
	}
	return nil
}

// renderCells folds a section that was collapsed in JupyterLab, as far as the next heading of its level or higher.
func (p *page) renderCells(positions []int) error {
	p.ids = map[string]int{mainID: 1, fileID: 1}
	var body strings.Builder
	var folded []int // the levels of the open sections
	unfold := func(level int) {
		for len(folded) > 0 && folded[len(folded)-1] >= level {
			folded = folded[:len(folded)-1]
			body.WriteString("</details>\n")
		}
	}
	for i, cell := range p.shared.Cells {
		p.cell, p.position, p.level = cell, positions[i], 0
		summary := p.Summary
		markup := p.renderCell(i)
		if p.level > 0 {
			unfold(p.level)
		}
		if hidden, _ := cell.Folded(); hidden || len(folded) > 0 {
			p.Summary = summary // the index must not give it away
		}
		body.WriteString(markup)
		if p.level > 0 && cell.CollapsesSection() {
			folded = append(folded, p.level)
			body.WriteString(`<details class="fold"><summary>Hidden section</summary>`)
		}
		if body.Len() > MaxPage || p.embedded > MaxPage {
			return p.tooLarge()
		}
	}
	unfold(1)
	p.body = body.String()
	return nil
}

// distinguishTitles tells apart pages of one title, such as a class's worksheets.
func (s *Site) distinguishTitles() {
	uses := map[string]int{}
	for _, p := range s.Pages {
		uses[p.Title]++
	}
	for _, p := range s.Pages {
		if uses[p.Title] > 1 {
			p.Title += " (" + strings.TrimSuffix(p.Name, ".html") + ")"
		}
	}
}
