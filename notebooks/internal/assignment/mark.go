package assignment

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"io"
	"slices"
	"strings"
	"time"

	"queenslab/repl/cell"
)

// A Runner is a [cell.Engine] that sends the program's standard output to a writer, and stops when ctx is done.
// Unless its error holds a [*cell.Error] or is a [Fault], it is put down to the program.
type Runner func(ctx context.Context, p *cell.Program, stdout io.Writer) error

// A Fault is a failure of the machine, for which no student loses marks.
type Fault struct{ error }

// NewFault returns nil for nil.
func NewFault(err error) error {
	if err == nil {
		return nil
	}
	return Fault{err}
}

// Overtime is the error of a program that was stopped after so long.
type Overtime time.Duration

func (o Overtime) Error() string { return fmt.Sprint("it did not finish within ", time.Duration(o)) }

// A Marker marks work. It remembers how each program fared, so marking again
// runs only the checks whose code has changed. One goroutine at a time may use it.
type Marker struct {
	Run     Runner
	Timeout time.Duration // for compiling and running one program; two minutes if it is 0

	password string // starts the one line of a program's output that is believed
	outcomes map[string]outcome
}

type outcome struct {
	tally string
	err   error
}

// checkName names the check's own code in messages.
const checkName = "the check"

func (m *Marker) run(ctx context.Context, p *cell.Program) outcome {
	key := fmt.Sprint(p.Trial, p.Source.Text)
	if o, ok := m.outcomes[key]; ok {
		return o
	}
	limit := cmp.Or(m.Timeout, 2*time.Minute)
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	var out Tail
	o := outcome{err: m.Run(running, p, &out)}
	if _, rest, ok := strings.Cut(out.String(), m.password); ok && m.password != "" {
		o = outcome{tally: firstLine(rest)}
	} else if ctx.Err() != nil {
		return outcome{err: Fault{ctx.Err()}}
	} else if running.Err() != nil {
		o.err = Overtime(limit)
	}
	const most = 1000
	if m.outcomes == nil || len(m.outcomes) > most {
		m.outcomes = map[string]outcome{}
	}
	if o.err == nil { // an error points into cells that may since have been replaced
		m.outcomes[key] = o
	}
	return o
}

// HandIn marks a worksheet by the checks that it carries. If it has lost those, its check cells serve.
func (m *Marker) HandIn(ctx context.Context, w Work) (Result, error) {
	a, err := readSheet(w.Sheet)
	if err == nil && a.Checks == nil {
		var parts []Part
		for _, d := range declarationsOf(w.Cells) {
			for _, name := range d.names {
				parts = append(parts, Part{name, d.text})
			}
		}
		if a, err = gather(w.Cells, w.Cells, parts); err == nil {
			a.runStubs = true
		}
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s cannot mark this notebook: %w", Command, err)
	}
	r, err := m.Mark(ctx, a, w)
	r.file, r.unsaved, r.byOwnCells = w.Name, w.unsaved, a.runStubs
	return r, err
}

// A marking is one submission's.
type marking struct {
	*Marker
	*Assignment
	Result
	works []Work
	units []*unit
}

// Mark marks a student's files together. Of two answers to one part, the later counts.
// Bad work is a result: an error means that this machine could not mark.
func (m *Marker) Mark(ctx context.Context, a *Assignment, works ...Work) (Result, error) {
	m.password = cmp.Or(m.password, rand.Text())
	k := &marking{Marker: m, Assignment: a, Result: a.emptyResult(), works: works}
	var all []declaration
	for _, w := range works {
		sheet, err := readSheet(w.Sheet)
		var units []*unit
		if err == nil {
			units, err = w.units(len(works) > 1)
		}
		if err != nil && len(works) == 1 {
			return a.Blank(err.Error()), nil
		} else if err != nil {
			k.Note("not marked", w.Name+" ("+err.Error()+")")
			continue
		}
		if sheet.Title != "" && sheet.Title != a.Title {
			k.Note("made for another assignment", sheet.Title)
		}
		for _, u := range units {
			k.units, all = append(k.units, u), append(all, u.declarations...)
		}
	}
	for _, c := range a.Checks {
		if err := k.check(ctx, c); err != nil {
			return Result{}, err
		}
	}
	for i := range k.Questions {
		if q := &k.Questions[i]; q.checks > 1 {
			q.Feedback = fmt.Sprintf("%s: %v/%v\n\n%s", q.Title, q.Marks, q.OutOf, q.Feedback)
		}
	}
	k.noteRivals()
	for i, e := range a.Essays {
		text := textOf(capitalised(e.Name), all)
		for _, w := range works {
			text = cmp.Or(w.answer(e), text)
		}
		if k.Result.Essays[i].Text = text; text == "" {
			k.Note("no answer", e.Name)
		}
	}
	k.Student = textOf("Student", all)
	k.nameless = k.Student == "" && slices.ContainsFunc(all, func(d declaration) bool { return slices.Contains(d.names, "Student") })
	k.Fingerprint = a.fingerprint(slices.DeleteFunc(all, a.isStub))
	return k.Result, nil
}

// answers reports whether a unit declares the name, other than by its untouched stub.
func (k *marking) answers(u *unit, name string) bool {
	return slices.Contains(u.Names(), name) &&
		(k.runStubs || !slices.ContainsFunc(u.declarations, func(d declaration) bool { return slices.Contains(d.names, name) && k.isStub(d) }))
}

// homes returns the units that answer any of the parts, the one that counts last.
func (k *marking) homes(parts ...string) []*unit {
	return slices.DeleteFunc(slices.Clone(k.units), func(u *unit) bool {
		return !slices.ContainsFunc(parts, func(name string) bool { return k.answers(u, name) })
	})
}

// notebook holds the student's cells as their kernel did, with two kindnesses. A
// stub replaces no answer. And if the answers to two questions each have a helper
// of one name, each keeps its own, as when its cell is run just before its check.
func (k *marking) notebook(c Check) *cell.Notebook {
	var others []string
	for _, p := range k.Parts {
		if !slices.Contains(c.Parts, p.Name) {
			others = append(others, p.Name)
		}
	}
	own, foreign := k.homes(c.Parts...), k.homes(others...)
	early := func(u *unit) bool {
		return slices.Contains(foreign, u) && !slices.Contains(own, u) && slices.ContainsFunc(own, func(home *unit) bool {
			return slices.ContainsFunc(home.Names(), func(name string) bool { return k.part(name).Name == "" && slices.Contains(u.Names(), name) })
		})
	}
	untouched := func(u *unit) bool {
		return !slices.Contains(own, u) && !slices.Contains(foreign, u) && slices.ContainsFunc(u.declarations, k.isStub)
	}
	n := new(cell.Notebook)
	add := func(wanted func(*unit) bool) {
		for i, u := range k.units {
			if !wanted(u) {
				continue
			}
			for _, command := range u.Commands {
				if command.Name == "%rm" || command.Name == "%remove" {
					for name := range strings.FieldsSeq(command.Argument) {
						n.Remove(name)
					}
				}
			}
			n.Add(fmt.Sprint(i), u.Cell, cell.Unproven)
		}
	}
	add(untouched)
	for _, name := range c.Parts {
		if len(k.homes(name)) > 0 {
			n.Remove(name) // so that an answer that does not compile says so
		}
	}
	add(early)
	add(func(u *unit) bool { return !untouched(u) && !early(u) })
	for _, word := range cell.Words(c.Given + c.Body) {
		if types.Universe.Lookup(word) != nil {
			n.Remove(word) // the check's panic and len are Go's
		}
	}
	return n
}

// harness is the cell that runs a check and prints its tally.
func (k *marking) harness(c Check) *cell.Cell {
	adapters := ""
	for _, name := range c.Parts {
		adapters += k.part(name).adapter()
	}
	return cell.Read(&cell.Source{Name: checkName, Text: fmt.Sprintf(`import ("fmt"; "queenslab/queens"; "queenslab/queens/check")
%s
%%%%
%sfmt.Println(%q + check.Tally(func() {
%s
}))`, c.Given, adapters, k.password, c.Body)})
}

func (k *marking) check(ctx context.Context, c Check) error {
	q := k.question(c.Name)
	q.Secret = q.Secret || c.secret
	if c.Hidden {
		k.hasHidden = true
		if c.Parts == nil {
			q.Unseen += c.Marks
			return nil
		}
	}
	v := k.unwritten(c)
	if len(k.homes(c.Parts...)) > 0 {
		var err error
		if v, err = k.attempt(ctx, c); err != nil {
			return err
		}
	}
	marks := round(v.share * c.Marks)
	if heading := fmt.Sprintf(": %v/%v", marks, c.Marks); !strings.Contains(firstLine(v.feedback)+".", heading+".") {
		v.feedback = strings.TrimSpace(k.title(c) + heading + "\n\n" + v.feedback)
	}
	q.Marks, q.Feedback, q.checks = round(q.Marks+marks), strings.TrimSpace(q.Feedback+"\n\n"+v.feedback), q.checks+1
	q.troubled = q.troubled || v.problems != nil
	q.uncompiled = q.uncompiled || slices.Contains(v.problems, doesNotCompile)
	for _, problem := range v.problems {
		k.Note(problem, strings.Join(c.Parts, ", "))
	}
	return nil
}

// attempt runs a check on the student's code.
func (k *marking) attempt(ctx context.Context, c Check) (verdict, error) {
	var last outcome
	failures := map[*cell.Cell]error{}
	n := k.notebook(c)
	err := n.Run("check", k.harness(c), func(p *cell.Program) error {
		if last = k.run(ctx, p); p.Trial {
			failures[p.Cell] = last.err
		}
		return last.err
	}, func(string) {})
	if fault, ok := errors.AsType[Fault](err); ok {
		return verdict{}, fault.error
	}
	for _, u := range k.units {
		failures[u.Cell] = cmp.Or(u.Err, failures[u.Cell])
	}
	if cell.Errors(err) != nil {
		return k.uncompiled(c, err, failures), nil
	}
	var tally struct {
		Marks, OutOf    int
		Feedback, Notes []string
		Panic           string
	}
	if json.Unmarshal([]byte(last.tally), &tally) != nil || tally.Marks < 0 || tally.Marks > tally.OutOf {
		return crashed(err), nil
	}
	v := verdict{share: 1, feedback: strings.Join(tally.Feedback, "\n\n"), problems: tally.Notes}
	if tally.Panic != "" {
		crash, _, _ := strings.Cut(tally.Panic, "\nat   "+checkName)
		v.share, v.feedback = 0, strings.TrimSpace("The check stopped:\n"+indent(crash)+"\n\n"+v.feedback)
	} else if tally.OutOf > 0 {
		v.share = float64(tally.Marks) / float64(tally.OutOf)
	}
	for _, name := range c.Parts {
		if homes := k.homes(name); len(homes) > 0 && failures[homes[len(homes)-1].Cell] != nil {
			v.problems = append(v.problems, "an earlier version is marked")
			v.feedback += fmt.Sprintf("\n\nThat is the mark of an earlier version of %s, since the last does not compile:\n%s", name, explain(failures[homes[len(homes)-1].Cell]))
		}
	}
	return v, nil
}

// noteRivals tells of the names that have two different declarations, in two cells or two files.
func (k *marking) noteRivals() {
	type sighting struct{ text, place string }
	seen := map[string]sighting{}
	for _, u := range k.units {
		for _, d := range u.declarations {
			for _, name := range d.names {
				if k.isStub(d) || u.Err != nil || strings.HasPrefix(name, "init") {
					continue
				}
				if old, ok := seen[name]; ok && old.place != u.Source.Name && !sameCode(old.text, d.text) {
					k.Note(declaredTwice, fmt.Sprintf("%s (%s and %s)", name, old.place, u.Source.Name))
				}
				seen[name] = sighting{d.text, u.Source.Name}
			}
		}
	}
}
