// Package report makes the teacher's page about a whole class, and finds the work that looks copied.
package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/site"
)

//go:embed report.html
var reportLayout string

// IsReport reports whether [Page] made the file, which may then be overwritten.
func IsReport(path string) bool {
	page, _ := os.ReadFile(path)
	return bytes.Contains(page, []byte(`<meta name="generator" content="queenslab report, format 1">`))
}

// A page is the teacher's report. What students wrote is either escaped by package template or sanitised by package site.
type page struct {
	Title     string
	Summary   string
	Remarks   []string
	Questions []questionView
	Troubles  []group
	Copies    []copyView // of all or nearly all the code, and of essays
	Alike     []copyView // single answers, of which a large class has many by chance
	Essays    []essayView
	OtherText []*textView
	Headings  []string
	Students  []*studentView
}

type studentView struct {
	Anchor, Name, File string
	Marks              []string
	Final, Notes, Code string
}

// A group is the students of whom one thing is true.
type group struct {
	What string
	Who  []mention
}

type mention struct {
	*studentView
	Detail string
}

type questionView struct {
	Title, OutOf, Mean string
	Full, Part, None   int
	Mistakes           []group
}

type copyView struct {
	group
	Sides []mention // the first two, with their code
}

type essayView struct {
	Name       string
	Question   template.HTML
	OutOf      float64
	Answers    []answerView
	Unanswered []mention
}

type answerView struct {
	*studentView
	Mark    string
	Writing writingView
}

type textView struct {
	Who     []mention
	Writing writingView
}

// A reporter makes the parts of the page.
type reporter struct {
	rows  []*marksheet.Row
	views map[*marksheet.Row]*studentView
}

// Page returns the report as one HTML file that needs no network and runs no script.
func Page(a *mark.Assignment, rows []*marksheet.Row, copies []*Copy, remarks []string) []byte {
	rep := reporter{rows, map[*marksheet.Row]*studentView{}}
	p := page{Title: cmp.Or(a.Title, "Marks"), Remarks: remarks, Summary: rep.summary(a)}
	for i, r := range rows {
		view := &studentView{fmt.Sprint("s", i+1), rep.nameOf(r), r.Path(), append(r.Marks(), r.EssayMarks()...), r.FinalText(), r.Remarks(), text.Printable(r.Code)}
		rep.views[r] = view
		p.Students = append(p.Students, view)
	}
	for i, q := range rows[0].Questions {
		p.Headings = append(p.Headings, q.Name)
		p.Questions = append(p.Questions, rep.question(i))
	}
	for i, e := range a.Essays {
		p.Headings = append(p.Headings, e.Name)
		p.Essays = append(p.Essays, rep.essay(i, e))
	}
	p.Troubles = rep.troubles()
	p.OtherText = rep.otherText()
	for _, c := range copies {
		if c.kind == oneAnswer {
			p.Alike = append(p.Alike, rep.copy(c))
		} else {
			p.Copies = append(p.Copies, rep.copy(c))
		}
	}
	var out bytes.Buffer
	if err := template.Must(template.New("").Parse(reportLayout)).Execute(&out, p); err != nil {
		panic(err) // the layout and the page are both ours
	}
	return out.Bytes()
}

// nameOf falls back on the end of the path, where the name is missing or is not the student's alone.
func (rep reporter) nameOf(r *marksheet.Row) string {
	file := text.OneLine(filepath.Join(filepath.Base(filepath.Dir(r.Path())), filepath.Base(r.Path())))
	switch name := r.Name(); {
	case name == "":
		return file
	case slices.ContainsFunc(rep.rows, func(other *marksheet.Row) bool {
		return other != r && other.Submission.Name == r.Submission.Name && other.Student == r.Student
	}):
		return fmt.Sprintf("%s (%s)", name, cmp.Or(r.Submission.ID, file))
	default:
		return name
	}
}

func (rep reporter) summary(a *mark.Assignment) string {
	var finals []float64
	for _, r := range rep.rows {
		if final, isCertain := r.Final(); isCertain {
			finals = append(finals, final)
		}
	}
	summary := fmt.Sprintf("Submissions: %d.", len(rep.rows))
	if finals != nil {
		slices.Sort(finals)
		median := (finals[(len(finals)-1)/2] + finals[len(finals)/2]) / 2
		summary += fmt.Sprintf(" Their marks so far run from %s to %s out of %v, with a median of %s.", spreadsheet.Number(finals[0]), spreadsheet.Number(slices.Max(finals)), a.OutOf(), spreadsheet.Number(median))
	}
	if open := len(rep.rows) - len(finals); open > 0 {
		summary += fmt.Sprintf(" With no final mark yet: %d.", open)
	}
	return summary
}

// groups sorts students under what is true of them, the commonest first.
type groups map[string][]mention

func (c groups) sorted() (list []group) {
	for _, what := range slices.Sorted(maps.Keys(c)) {
		list = append(list, group{text.Printable(what), c[what]})
	}
	slices.SortStableFunc(list, func(a, b group) int { return len(b.Who) - len(a.Who) })
	return list
}

func (rep reporter) question(i int) questionView {
	first := rep.rows[0].Questions[i]
	view := questionView{Title: first.Title, OutOf: spreadsheet.Number(first.OutOf)}
	mistakes := groups{}
	sum := 0.0
	for _, r := range rep.rows {
		switch q := r.Questions[i]; {
		case r.Unread:
			continue
		case q.Passed():
			view.Full++
		case slices.Max(q.Shares) > 0:
			view.Part++
		default:
			view.None++
		}
		sum += r.Questions[i].Marks
		for _, name := range r.Questions[i].Mistakes {
			mistakes[name] = append(mistakes[name], mention{studentView: rep.views[r]})
		}
	}
	view.Mean = fmt.Sprintf("%.1f", sum/float64(max(1, view.Full+view.Part+view.None)))
	view.Mistakes = mistakes.sorted()
	return view
}

func (rep reporter) troubles() []group {
	troubles := groups{}
	for _, r := range rep.rows {
		for _, n := range r.Notes {
			if n.Problem != mark.NoAnswer { // those are listed with the essay
				troubles[string(n.Problem)] = append(troubles[string(n.Problem)], mention{rep.views[r], text.OneLine(n.Subject)})
			}
		}
		if r.Submission.Late != "" {
			troubles["late"] = append(troubles["late"], mention{rep.views[r], text.OneLine(strings.TrimSuffix(r.Submission.Late, "late"))})
		}
	}
	return troubles.sorted()
}

func (rep reporter) group(what string, rows []*marksheet.Row) group {
	c := group{What: what}
	for _, r := range rows {
		c.Who = append(c.Who, mention{studentView: rep.views[r]})
	}
	return c
}

func (rep reporter) copy(c *Copy) copyView {
	view := copyView{group: rep.group(c.heading(), c.rows)}
	if c.kind != modelAnswer {
		for _, r := range []*marksheet.Row{c.rows[0], c.partner()} {
			view.Sides = append(view.Sides, mention{rep.views[r], text.Printable(c.evidence(r))})
		}
	}
	return view
}

func (rep reporter) essay(i int, e mark.Essay) essayView {
	question, _ := mark.EssayQuestion(e.Stub)
	markup, _ := site.Markdown(question, nil)
	view := essayView{Name: e.Name, OutOf: e.Marks, Question: template.HTML(markup)}
	for _, r := range rep.rows {
		if r.Essays[i].Text == "" {
			view.Unanswered = append(view.Unanswered, mention{studentView: rep.views[r]})
		} else {
			view.Answers = append(view.Answers, answerView{rep.views[r], r.EssayMarks()[i], viewOf(r.Essays[i])})
		}
	}
	return view
}

// otherText shows each text once, with all who have it. Text that a whole class has is the
// master's, from before it was last edited.
func (rep reporter) otherText() (views []*textView) {
	byText := map[string]*textView{}
	for _, r := range rep.rows {
		for _, a := range r.OtherText {
			view := byText[a.Text]
			if view == nil || a.Pictures != nil {
				view = &textView{Writing: viewOf(a)}
				byText[a.Text] = view
				views = append(views, view)
			}
			view.Who = append(view.Who, mention{rep.views[r], text.OneLine(a.Name)})
		}
	}
	return views
}
