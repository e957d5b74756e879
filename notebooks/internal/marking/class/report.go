package class

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/mark"
)

//go:embed report.html
var reportLayout string

// isReport tells a page that may be written again from a student's.
func isReport(path string) bool {
	page, _ := os.ReadFile(path)
	return bytes.Contains(page, []byte(`<meta name="generator" content="queenslab report, format 1">`))
}

// A page is the teacher's report. Package template keeps all that students wrote as text.
type page struct {
	Title     string
	Summary   string
	Remarks   []string
	Questions []questionView
	Troubles  []crowd
	Copies    []copyView // of all the code
	Alike     []copyView // single answers, of which a large class has many by chance
	Essays    []essayView
	Headings  []string
	Students  []*studentView
}

type studentView struct {
	Anchor, Name, File string
	Marks              []string
	Final, Notes       string
}

// A crowd is the students of whom one thing is true.
type crowd struct {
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
	Mistakes           []crowd
}

type copyView struct {
	crowd
	Sides []mention // the first two, with their code
}

type essayView struct {
	Name, Question string
	OutOf          float64
	Answers        []answerView
	Unanswered     []mention
}

type answerView struct {
	*studentView
	Text, Mark string
	Pictures   []template.URL
	LeftOut    int // pictures
}

// A reporter makes the parts of the page.
type reporter struct {
	rows  []*row
	views map[*row]*studentView
}

func report(a *mark.Assignment, rows []*row, remarks []string) []byte {
	rep := reporter{rows, map[*row]*studentView{}}
	p := page{Title: cmp.Or(a.Title, "Marks"), Remarks: remarks, Summary: rep.summary(a)}
	for i, r := range rows {
		view := &studentView{fmt.Sprint("s", i+1), rep.nameOf(r), oneLine(r.path), r.marks(), r.finalText(), strings.Trim(oneLine(r.late)+"; "+r.remarks(), "; ")}
		for _, marks := range r.typed.essays {
			view.Marks = append(view.Marks, numberOrBlank(marks))
		}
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
	p.Copies, p.Alike = rep.copies(a.Model)
	var out bytes.Buffer
	if err := template.Must(template.New("").Parse(reportLayout)).Execute(&out, p); err != nil {
		panic(err) // the layout and the page are both ours
	}
	return out.Bytes()
}

// nameOf falls back on the end of the path, where the name is missing or is not the student's alone.
func (rep reporter) nameOf(r *row) string {
	file := oneLine(filepath.Join(filepath.Base(filepath.Dir(r.path)), filepath.Base(r.path)))
	switch name := r.student(); {
	case name == "":
		return file
	case slices.ContainsFunc(rep.rows, func(other *row) bool { return other != r && other.name == r.name && other.Student == r.Student }):
		return fmt.Sprintf("%s (%s)", name, cmp.Or(r.id, file))
	default:
		return name
	}
}

func (rep reporter) summary(a *mark.Assignment) string {
	var finals []float64
	for _, r := range rep.rows {
		if final, isCertain := r.final(); isCertain {
			finals = append(finals, final)
		}
	}
	text := fmt.Sprintf("Submissions: %d.", len(rep.rows))
	if finals != nil {
		slices.Sort(finals)
		median := (finals[(len(finals)-1)/2] + finals[len(finals)/2]) / 2
		text += fmt.Sprintf(" Their marks so far run from %s to %s out of %v, with a median of %s.", number(finals[0]), number(slices.Max(finals)), a.OutOf(), number(median))
	}
	if open := len(rep.rows) - len(finals); open > 0 {
		text += fmt.Sprintf(" With no final mark yet: %d.", open)
	}
	return text
}

// crowds sorts students under what is true of them, the commonest first.
type crowds map[string][]mention

func (c crowds) sorted() (list []crowd) {
	for _, what := range slices.Sorted(maps.Keys(c)) {
		list = append(list, crowd{printable(what), c[what]})
	}
	slices.SortStableFunc(list, func(a, b crowd) int { return len(b.Who) - len(a.Who) })
	return list
}

func (rep reporter) question(i int) questionView {
	first := rep.rows[0].Questions[i]
	view := questionView{Title: first.Title, OutOf: number(first.OutOf)}
	mistakes := crowds{}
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

func (rep reporter) troubles() []crowd {
	troubles := crowds{}
	for _, r := range rep.rows {
		for _, n := range r.Notes {
			if n.Problem != mark.NoAnswer { // those are listed with the essay
				troubles[string(n.Problem)] = append(troubles[string(n.Problem)], mention{rep.views[r], oneLine(n.Subject)})
			}
		}
		if r.late != "" {
			troubles["late"] = append(troubles["late"], mention{rep.views[r], oneLine(strings.TrimSuffix(r.late, "late"))})
		}
	}
	return troubles.sorted()
}

// copies lists the submissions that are alike throughout, and then the single answers that are alike in others.
func (rep reporter) copies(model string) (whole, single []copyView) {
	type likeness struct{ part, fingerprint string }
	var order []likeness
	alike := map[likeness][]*row{}
	add := func(l likeness, r *row) {
		if l.fingerprint == "" || slices.ContainsFunc(alike[l], func(other *row) bool { return other.worksWith(r.submission) }) {
			return
		}
		if alike[l] == nil {
			order = append(order, l)
		}
		alike[l] = append(alike[l], r)
	}
	for _, r := range rep.rows {
		add(likeness{"", r.Fingerprint}, r)
	}
	for _, r := range rep.rows {
		for _, l := range r.Likenesses {
			add(likeness{l.Part, l.Fingerprint}, r)
		}
	}
	for _, l := range order {
		rows := alike[l]
		areAlikeThroughout := !slices.ContainsFunc(rows, func(r *row) bool { return r.Fingerprint != rows[0].Fingerprint })
		switch {
		case l.part == "" && l.fingerprint == model:
			whole = append(whole, copyView{crowd: rep.crowd("All the code is the model answer's", rows)})
		case len(rows) < 2:
		case l.part == "":
			whole = append(whole, rep.sideBySide("All the code is the same", rows, ""))
		case !areAlikeThroughout:
			single = append(single, rep.sideBySide(l.part+" is the same", rows, l.part))
		}
	}
	slices.SortStableFunc(single, func(a, b copyView) int { return cmp.Or(cmp.Compare(a.What, b.What), len(a.Who)-len(b.Who)) })
	return whole, single
}

func (rep reporter) crowd(what string, rows []*row) crowd {
	c := crowd{What: what}
	for _, r := range rows {
		c.Who = append(c.Who, mention{studentView: rep.views[r]})
	}
	return c
}

func (rep reporter) sideBySide(what string, rows []*row, part string) copyView {
	view := copyView{crowd: rep.crowd(what, rows)}
	for _, r := range rows[:2] {
		var code []string
		for _, l := range r.Likenesses {
			if part == "" || l.Part == part {
				code = append(code, l.Code)
			}
		}
		view.Sides = append(view.Sides, mention{rep.views[r], printable(strings.Join(code, "\n\n"))})
	}
	return view
}

func (rep reporter) essay(i int, e mark.Essay) essayView {
	question, _ := mark.EssayQuestion(e.Stub)
	_, question, _ = strings.Cut(question, "\n")
	view := essayView{Name: e.Name, OutOf: e.Marks, Question: strings.Trim(question, "# \n")}
	for _, r := range rep.rows {
		if r.Essays[i].Text == "" {
			view.Unanswered = append(view.Unanswered, mention{studentView: rep.views[r]})
			continue
		}
		answer := answerView{studentView: rep.views[r], Text: printable(r.Essays[i].Text), Mark: numberOrBlank(r.typed.essays[i])}
		for _, p := range r.Essays[i].Pictures {
			if address, ok := addressOf(p); ok {
				answer.Pictures = append(answer.Pictures, address)
			} else {
				answer.LeftOut++
			}
		}
		view.Answers = append(view.Answers, answer)
	}
	return view
}

// addressOf is safe in an img, which runs no script of an SVG's and fetches nothing for it.
func addressOf(p mark.Picture) (template.URL, bool) {
	data, err := base64.StdEncoding.DecodeString(p.Base64)
	if err != nil && p.MIME == "image/svg+xml" { // which a notebook may store as it is
		data, err = []byte(p.Base64), nil
	}
	isImage := slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"}, p.MIME)
	return template.URL("data:" + p.MIME + ";base64," + base64.StdEncoding.EncodeToString(data)), isImage && err == nil && len(data) > 0
}
