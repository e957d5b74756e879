package grade

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"queenslab/notebooks/internal/setup"
)

// A Grader marks submissions.
type Grader struct {
	Kernel   *setup.Kernel  // after PrepareSource
	Timeout  time.Duration  // for running each part
	Progress func(done int) // told of each submission, one call at a time
}

// maxWorkers bounds the memory that a class of runaway programs can take together.
const maxWorkers = 8

// Mark returns a result for each path, in order. A bad submission is a result:
// an error means that this machine could not mark.
func (g Grader) Mark(ctx context.Context, paths []string) ([]Result, error) {
	results := make([]Result, len(paths))
	err := g.Kernel.Workspace(func(dir string) error {
		b, err := newBench(ctx, g, dir)
		if err != nil {
			return err
		}
		var progress sync.Mutex
		done := 0
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
		for i, path := range paths {
			group.Go(func() (err error) {
				if results[i], err = b.markFile(ctx, path); err == nil {
					progress.Lock()
					defer progress.Unlock()
					done++
					g.Progress(done)
				}
				return err
			})
		}
		return group.Wait()
	})
	return results, err
}

func (b *bench) markFile(ctx context.Context, path string) (Result, error) {
	r := Result{Path: path}
	s, err := readSubmission(path)
	if err != nil {
		r.problems = []string{err.Error()}
		for i, q := range questions {
			r.answers[i].feedback = fmt.Sprintf("%s: 0/%d\n\nThe file could not be read: %v.", q.title, q.outOf(), err)
		}
		return r, ctx.Err()
	}
	r.student, r.explanation = s.text("Student"), s.explanation
	for i, q := range questions {
		var feedback []string
		for _, p := range q.parts {
			a, err := b.markPart(ctx, s, p)
			if err != nil {
				return r, err
			}
			r.answers[i].marks += a.marks
			feedback = append(feedback, a.feedback)
			r.addProblem(a.problem, p.name)
		}
		if len(q.parts) > 1 {
			feedback = slices.Insert(feedback, 0, fmt.Sprintf("%s: %d/%d", q.title, r.answers[i].marks, q.outOf()))
		}
		r.answers[i].feedback = strings.Join(feedback, "\n\n")
	}
	return r, ctx.Err()
}

// addProblem lists a part under its problem, as in "missing: Solve, Diagram".
func (r *Result) addProblem(problem, part string) {
	if i := slices.IndexFunc(r.problems, func(p string) bool { return strings.HasPrefix(p, problem+": ") }); i >= 0 {
		r.problems[i] += ", " + part
	} else if problem != "" {
		r.problems = append(r.problems, problem+": "+part)
	}
}

func (p part) zero(problem, format string, args ...any) answer {
	return answer{problem: problem, feedback: fmt.Sprintf("%s: 0/%d\n\n", p.title, p.outOf) + fmt.Sprintf(format, args...)}
}

// maxRejected is how many broken redeclarations are passed over for one part.
const maxRejected = 10

// markPart marks the latest version of a part that compiles, as a notebook
// would, and says so if that is not the last.
func (b *bench) markPart(ctx context.Context, s *submission, p part) (answer, error) {
	rejected := map[*decl]bool{}
	var latest *compileError
	for range maxRejected {
		prog := s.program(p.name, rejected)
		if len(prog.needed) == 0 || prog.needed[0].isStub() {
			break
		}
		if where := prog.borrowing(p); where != "" {
			return p.zero("uses the library", "%s.\nA part that calls the library's own operators or solvers gets no marks.", where), nil
		}
		a, failure, err := b.buildAndRun(ctx, prog, p)
		if failure == nil {
			if latest != nil {
				a.feedback += "\n\nThat is the mark of an earlier version, since the last does not compile:\n" + indent(latest.text)
			}
			return a, err
		}
		if latest == nil {
			latest = failure
		}
		if failure.in == nil || !s.hasEarlier(failure.in, rejected) {
			break
		}
		rejected[failure.in] = true
	}
	if latest != nil {
		return p.zero("does not compile", "It does not compile:\n%s", indent(latest.text)), nil
	}
	if len(s.program(p.name, nil).needed) > 0 {
		return p.zero("", "It is not written yet."), nil
	}
	return p.zero("missing", "There is no %s. It must be declared at the top level, above any %%%% line, as:\n%s%s", p.name, indent(p.form), s.syntaxErrors()), nil
}

// hasEarlier reports whether a notebook has another version of d to fall back on.
func (s *submission) hasEarlier(d *decl, rejected map[*decl]bool) bool {
	return s.notebook && len(d.names) > 0 && slices.ContainsFunc(s.decls, func(other *decl) bool {
		return other != d && !rejected[other] && slices.Contains(other.names, d.names[0])
	})
}

// syntaxErrors points to code that could not be read, where a missing part may be.
func (s *submission) syntaxErrors() string {
	if i := slices.IndexFunc(s.decls, func(d *decl) bool { return d.syntax == nil }); i >= 0 {
		return "\nThis syntax error may be hiding it:\n" + indent(s.decls[i].syntaxErr)
	}
	return ""
}

func indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
