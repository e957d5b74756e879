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
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A Grader marks work. It caches each program's result, so marking again runs only
// the checks whose code has changed. Only one goroutine at a time may use it.
type Grader struct {
	Engine Engine
	// Compiles says that the engine runs compiled code. Only then is it the student's fault if time runs out.
	Compiles bool
	Timeout  time.Duration // for compiling and running one program; two minutes if it is 0

	cache map[string]*check.Tally
}

// Mark marks a student's files together. Of two answers to one part, the later counts.
// Bad work is a result: an error means that this machine could not mark.
func (g *Grader) Mark(ctx context.Context, a *Assignment, works ...Work) (Result, error) {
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
		if c.HiddenTestsCut && c.Parts == nil { // all its tests are hidden, and not at hand
			r.question(c.Name).HiddenMarks += c.Marks
			r.hasHidden = true
			continue
		}
		v, err := g.runCheck(ctx, s, c)
		if err != nil {
			return Result{}, err
		}
		if !g.Compiles && v.share < 1 && diagnostic.BlamesInterpreter(v.feedback) { // it may find that out only as the code runs
			v.problems = append(v.problems, NeedsCompiler)
		}
		if names := s.redeclaredGivens(c); names != nil && v.share < 1 {
			v.feedback += fmt.Sprintf("\n\nMarking uses %s as it was handed out, and not as you have it. Give your own another name.", strings.Join(names, ", "))
		}
		r.record(c, a.title(c), v)
	}
	r.addHeadings()
	s.noteDuplicates(&r)
	s.readWriting(&r)
	r.Student = s.stringValue(StudentName)
	r.nameless = r.Student == "" && s.unitAnswering(StudentName) != nil
	s.fingerprint(&r)
	return r, nil
}

// read returns a file's code cells, and notes in r if the file belongs to another assignment.
func (w Work) read(a *Assignment, r *Result, oneOfSeveral bool) ([]*notebook.Cell, error) {
	metadata, err := ReadMetadata(w.Metadata)
	if err != nil {
		return nil, err
	}
	if metadata.Title != "" && metadata.Title != a.Title {
		r.Note(OtherAssignment, metadata.Title)
	}
	return w.code(oneOfSeveral)
}

// runCheck runs one check on the student's code.
//
// The check is run as one more cell of the student's notebook. The notebook may call the engine several
// times: to find which cells compile, to try each initialiser alone, and last to run the check. The
// function that stands in for the engine records what each call showed, since the verdict needs it all.
func (g *Grader) runCheck(ctx context.Context, s *submission, c Check) (verdict, error) {
	if s.unitsAnswering(c.Parts...) == nil {
		return s.unanswered(c), nil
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
			if unsafeUse(p) == "" { // or else the check's own program is refused
				_, err = g.run(ctx, p)
				hasSlowInitialiser = hasSlowInitialiser || ctx.Err() != nil
			}
			return err
		}
		if p.Mode == notebook.CompileOnly {
			failures[p.Cell] = g.Compile(ctx, p)
			return failures[p.Cell]
		}
		refusal = refusalOf(p, c.Rules)
		if refusal == nil {
			tally, err = g.run(ctx, p)
		}
		return err
	}
	n := s.notebook(c.Parts)
	err := n.Run(ctx, "check", s.harness(c, n), engine, func(string) {})
	if fault, ok := errors.AsType[SystemError](err); ok {
		return verdict{}, fault.Err
	}
	switch {
	case refusal != nil:
		return *refusal, nil
	case source.Errors(err) != nil:
		return s.compileFailure(c, err, failures), nil
	case tally == nil:
		return runFailure(err, g.Compiles), nil
	}
	v := verdictOf(*tally)
	if v.share < 1 && hasSlowInitialiser { // with more time, it might have prepared what the answer lacked
		v.problems = append(v.problems, SlowInitialiser)
	}
	for _, name := range c.Parts {
		if declarer := s.unitAnswering(name); declarer != nil && failures[declarer.Cell] != nil {
			v.noteEarlierVersion(name, failures[declarer.Cell])
		}
	}
	return v, nil
}

// Compile has the engine compile a program, and run none of it.
func (g *Grader) Compile(ctx context.Context, p *notebook.Program) error {
	compileOnly := *p
	compileOnly.Mode = notebook.CompileOnly
	_, err := g.run(ctx, &compileOnly)
	return err
}

// run returns the tally that the program reported, or nil. The student's code shares the program's output,
// so the tally counts only if it is signed with a fresh key, which the check reads before that code starts.
func (g *Grader) run(ctx context.Context, p *notebook.Program) (*check.Tally, error) {
	program := fmt.Sprint(p.Mode, p.Source.Text)
	if tally, known := g.cache[program]; known {
		return tally, nil
	}
	limit := cmp.Or(g.Timeout, 2*time.Minute)
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	key := check.NewKey()
	var out TailBuffer
	err := g.Engine(running, p, key.String(), &out)
	tally, isSigned := key.Open(out.String())
	switch {
	case ctx.Err() != nil:
		return nil, SystemError{ctx.Err()}
	case running.Err() != nil:
		return nil, TimeoutError(limit)
	case isSigned:
		g.store(program, &tally)
		return &tally, nil
	case err == nil: // an error is not kept, since it points into cells that may be replaced
		g.store(program, nil)
	}
	return nil, err
}

func (g *Grader) store(program string, tally *check.Tally) {
	const most = 1000
	if g.cache == nil || len(g.cache) > most {
		g.cache = map[string]*check.Tally{}
	}
	g.cache[program] = tally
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
	q.HasHiddenTests = q.HasHiddenTests || c.HasHiddenTests
	q.Shares = append(q.Shares, v.share)
	r.hasHidden = r.hasHidden || c.HiddenTestsCut
	for _, problem := range v.problems {
		for _, name := range c.Parts {
			r.Note(problem, name)
		}
	}
}

// addHeadings puts the total above the feedback of a question that has several checks.
func (r *Result) addHeadings() {
	for i := range r.Questions {
		q := &r.Questions[i]
		q.Mistakes = slices.Compact(q.Mistakes)
		if len(q.Shares) > 1 {
			q.Feedback = fmt.Sprintf("%s: %v/%v\n\n%s", q.Title, q.Marks, q.OutOf, q.Feedback)
		}
	}
}
