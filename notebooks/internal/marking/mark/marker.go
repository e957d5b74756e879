package mark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"queenslab/queens/check"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A Marker marks work. It remembers how each program fared, so marking again
// runs only the checks whose code has changed. One goroutine at a time may use it.
type Marker struct {
	Engine Engine
	// Compiles says that the engine runs compiled code. Only then is it the student's fault if time runs out.
	Compiles bool
	Timeout  time.Duration // for compiling and running one program; two minutes if it is 0

	outcomes map[string]*check.Tally
}

// Mark marks a student's files together. Of two answers to one part, the later counts.
// Bad work is a result: an error means that this machine could not mark.
func (m *Marker) Mark(ctx context.Context, a *Assignment, works ...Work) (Result, error) {
	r := a.emptyResult()
	s := &submission{Assignment: a}
	for _, w := range works {
		cells, err := w.read(a, &r, len(works) > 1)
		switch {
		case err == nil:
			s.add(w, cells)
		case len(works) == 1:
			return a.Blank(err.Error()), nil
		default:
			r.Note(NotMarked, fmt.Sprintf("%s (%v)", w.Name, err))
		}
	}
	for _, c := range a.Checks {
		if c.Hidden && c.Parts == nil { // all its tests are hidden, and not at hand
			r.question(c.Name).Unseen += c.Marks
			r.hasHidden = true
			continue
		}
		v, err := m.judge(ctx, s, c)
		if err != nil {
			return Result{}, err
		}
		if names := s.overruled(c); names != nil && v.share < 1 {
			v.feedback += fmt.Sprintf("\n\nMarking uses %s as it was handed out, and not as you have it. Give your own another name.", strings.Join(names, ", "))
		}
		r.record(c, a.title(c), v)
	}
	r.addHeadings()
	s.noteRivals(&r)
	s.readWriting(&r)
	r.Student = s.stringValue(StudentName)
	r.nameless = r.Student == "" && s.home(StudentName) != nil
	s.fingerprint(&r)
	return r, nil
}

// read returns a file's code, and notes if it is of another assignment.
func (w Work) read(a *Assignment, r *Result, oneOfSeveral bool) ([]*notebook.Cell, error) {
	sheet, err := ReadSheet(w.Sheet)
	if err != nil {
		return nil, err
	}
	if sheet.Title != "" && sheet.Title != a.Title {
		r.Note(OtherAssignment, sheet.Title)
	}
	return w.code(oneOfSeveral)
}

// judge runs one check on the student's code.
func (m *Marker) judge(ctx context.Context, s *submission, c Check) (verdict, error) {
	if s.homes(c.Parts...) == nil {
		return s.unwritten(c), nil
	}
	failures := map[*notebook.Cell]error{}
	for _, u := range s.units {
		failures[u.Cell] = u.Err
	}
	var refusal *verdict
	var tally *check.Tally
	hasSlowInitialiser := false
	engine := func(ctx context.Context, p *notebook.Program) (err error) {
		if p.Mode == notebook.InitOnly {
			if trespass(p) == "" { // or else the check's own program is refused
				_, err = m.run(ctx, p)
				hasSlowInitialiser = hasSlowInitialiser || ctx.Err() != nil
			}
			return err
		}
		if p.Mode == notebook.CompileOnly {
			failures[p.Cell] = m.Compile(ctx, p)
			return failures[p.Cell]
		}
		refusal = refuse(p, c.Rules)
		if refusal == nil {
			tally, err = m.run(ctx, p)
		}
		return err
	}
	n := s.notebook(c.Parts)
	err := n.Run(ctx, "check", s.harness(c, n), engine, func(string) {})
	if fault, ok := errors.AsType[Fault](err); ok {
		return verdict{}, fault.Err
	}
	switch {
	case refusal != nil:
		return *refusal, nil
	case source.Errors(err) != nil:
		return s.uncompiled(c, err, failures), nil
	case tally == nil:
		return crashed(err, m.Compiles), nil
	}
	v := tallied(*tally)
	if v.share < 1 && hasSlowInitialiser { // with more time, it might have prepared what the answer lacked
		v.problems = append(v.problems, SlowInitialiser)
	}
	for _, name := range c.Parts {
		if home := s.home(name); home != nil && failures[home.Cell] != nil {
			v.markedEarlier(name, failures[home.Cell])
		}
	}
	return v, nil
}

// Compile has the engine compile a program, and run none of it.
func (m *Marker) Compile(ctx context.Context, p *notebook.Program) error {
	trial := *p
	trial.Mode = notebook.CompileOnly
	_, err := m.run(ctx, &trial)
	return err
}

// run returns the program's tally, if it gave one.
func (m *Marker) run(ctx context.Context, p *notebook.Program) (*check.Tally, error) {
	program := fmt.Sprint(p.Mode, p.Source.Text)
	if tally, known := m.outcomes[program]; known {
		return tally, nil
	}
	limit := cmp.Or(m.Timeout, 2*time.Minute)
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	key := check.NewKey()
	var out Tail
	err := m.Engine(running, p, key.String(), &out)
	tally, sealed := key.Open(out.String())
	switch {
	case ctx.Err() != nil:
		return nil, Fault{ctx.Err()}
	case running.Err() != nil:
		return nil, Overtime(limit)
	case sealed:
		m.remember(program, &tally)
		return &tally, nil
	case err == nil: // an error is not kept, since it points into cells that may be replaced
		m.remember(program, nil)
	}
	return nil, err
}

func (m *Marker) remember(program string, tally *check.Tally) {
	const most = 1000
	if m.outcomes == nil || len(m.outcomes) > most {
		m.outcomes = map[string]*check.Tally{}
	}
	m.outcomes[program] = tally
}

// record adds a check's verdict to its question.
func (r *Result) record(c Check, title string, v verdict) {
	marks := Round(v.share * c.Marks)
	score := fmt.Sprintf(": %v/%v", marks, c.Marks)
	feedback := strings.NewReplacer(notebook.PrivatePrefix, "", source.Prime, "").Replace(v.feedback)
	if !strings.Contains(FirstLine(feedback)+".", score+".") {
		feedback = strings.TrimSpace(title + score + "\n\n" + feedback)
	}
	q := r.question(c.Name)
	q.Marks = Round(q.Marks + marks)
	q.Feedback = strings.TrimSpace(q.Feedback + "\n\n" + feedback)
	q.Mistakes = append(q.Mistakes, v.mistakes...)
	q.Problems = append(q.Problems, v.problems...)
	q.Secret = q.Secret || c.Secret
	q.Shares = append(q.Shares, v.share)
	r.hasHidden = r.hasHidden || c.Hidden
	for _, problem := range v.problems {
		for _, name := range c.Parts {
			r.Note(problem, name)
		}
	}
}

// addHeadings puts its sum above the feedback of a question that has several checks.
func (r *Result) addHeadings() {
	for i := range r.Questions {
		q := &r.Questions[i]
		q.Mistakes = slices.Compact(q.Mistakes)
		if len(q.Shares) > 1 {
			q.Feedback = fmt.Sprintf("%s: %v/%v\n\n%s", q.Title, q.Marks, q.OutOf, q.Feedback)
		}
	}
}
