package mark

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/queens/check"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/rules"
	"queenslab/repl/session"
	"queenslab/repl/source"
)

// A verdict is the outcome of one check.
type verdict struct {
	share    float64
	feedback string
	mistakes []string
	problems []Problem
}

func zero(problem Problem, format string, args ...any) verdict {
	return verdict{feedback: fmt.Sprintf(format, args...), problems: []Problem{problem}}
}

// tallied is for a check that ran.
func tallied(t check.Tally) verdict {
	if t.Marks < 0 || t.Marks > t.OutOf {
		return zero(FaultyCheck, "The check's reports add up to %d of %d, so your teacher will have to look.", t.Marks, t.OutOf)
	}
	v := verdict{share: 1, feedback: strings.Join(t.Feedback, "\n\n"), mistakes: t.Mistakes}
	for _, note := range t.Notes {
		v.problems = append(v.problems, Problem(note))
	}
	if t.Panic != "" {
		crash, _, _ := strings.Cut(t.Panic, "\nat   "+checkName)
		v.share = 0
		v.feedback = strings.TrimSpace("The check stopped:\n" + Indent(crash) + "\n\n" + v.feedback)
		v.mistakes = append(v.mistakes, strings.TrimPrefix(FirstLine(crash), "panic: "))
	} else if t.OutOf > 0 {
		v.share = float64(t.Marks) / float64(t.OutOf)
	}
	return v
}

func (v *verdict) markedEarlier(name string, failure error) {
	v.problems = append(v.problems, EarlierVersion)
	if needsNewerGo(failure) {
		v.problems = append(v.problems, NeedsNewerGo)
	}
	v.feedback += fmt.Sprintf("\n\nThat is the mark of an earlier version of %s, since the last does not compile:\n%s", name, explain(failure))
}

// doesNotCompile gives no certain 0 to work that a newer Go accepts, since it may have run for its student.
func doesNotCompile(err error) verdict {
	if needsNewerGo(err) {
		return zero(NeedsNewerGo, "It could not be marked, so your teacher will have to look:\n%s", explain(err))
	}
	return zero(DoesNotCompile, "It does not compile:\n%s", explain(err))
}

func needsNewerGo(err error) bool {
	return slices.ContainsFunc(source.Errors(err), func(problem *source.Error) bool { return problem.NewerGo })
}

// refuse returns the verdict on a program that is not to be run, or nil.
func refuse(p *notebook.Program, limits rules.Rules) *verdict {
	if name := trespass(p); name != "" {
		return new(zero(Trespasses, "It uses %s, which could reach the check itself, so it was not run. Write your answer without that.", name))
	}
	if breach := session.Breach(p, limits); breach != nil {
		return new(zero(BreaksRule, "%v", breach))
	}
	return nil
}

// unwritten is for a check to whose parts there is no answer.
func (s *submission) unwritten(c Check) verdict {
	for _, name := range c.Parts {
		for _, w := range s.works {
			if number := w.textCellWith(s.Part(name)); number > 0 {
				return zero(InTextCell, "%s is in cell %d, which is a text cell, so it never runs. Move it to a code cell.", name, number)
			}
		}
	}
	for _, name := range c.Parts {
		if u := s.brokenWith(name); u != nil && slices.Contains(lexer.Words(u.Source.Text), "func") {
			return doesNotCompile(u.Err)
		}
		if !slices.ContainsFunc(s.units, func(u *unit) bool { return u.declares(name) }) {
			return s.missing(name)
		}
	}
	return verdict{feedback: "It is not written yet, or is still as it was handed out."}
}

// brokenWith returns the last unit that does not parse, and so may hide the declaration of a name that it holds.
func (s *submission) brokenWith(name string) *unit {
	_, own := cutMethod(name)
	for _, u := range slices.Backward(s.units) {
		if u.Err != nil && slices.Contains(lexer.Words(u.Source.Text), own) {
			return u
		}
	}
	return nil
}

// cutMethod returns no owner for a name that is not Type.Method.
func cutMethod(name string) (owner, own string) {
	if owner, method, isMethod := strings.Cut(name, "."); isMethod {
		return owner, method
	}
	return "", name
}

func (s *submission) missing(name string) verdict {
	v := zero(Missing, "There is no %s. It must be declared at the top level, above any %%%% line, as:\n%s", name, Indent(s.Part(name).outline()))
	if u := s.brokenWith(name); u != nil {
		v.feedback += "\nThis syntax error may be hiding it:\n" + explain(u.Err)
	}
	return v
}

// undefinedIn returns the name, or the method, whose absence a compiler's message reports.
func undefinedIn(message string) string {
	if name, ok := strings.CutPrefix(message, "undefined: "); ok {
		return strings.Fields(name)[0]
	}
	for _, lead := range []string{"has no field or method ", "(missing method "} {
		if _, rest, ok := strings.Cut(message, lead); ok {
			return append(lexer.Words(rest), "")[0]
		}
	}
	return ""
}

// failedHome returns the unit that would have declared a name or a method, had it compiled.
func (s *submission) failedHome(name string, failures map[*notebook.Cell]error) *unit {
	for _, u := range slices.Backward(s.units) {
		declares := slices.ContainsFunc(u.Names(), func(declared string) bool {
			_, own := cutMethod(declared)
			return own == name
		})
		if declares && failures[u.Cell] != nil {
			return u
		}
	}
	return s.brokenWith(name)
}

// causes follows each undefined name to the cell that should have declared it, and returns the errors at the root.
func (s *submission) causes(err error, failures map[*notebook.Cell]error, visited map[*unit]bool) (roots []error) {
	for _, problem := range source.Errors(err) {
		home := s.failedHome(undefinedIn(problem.Message), failures)
		if home == nil || home.Source == problem.Source {
			roots = append(roots, problem)
		} else if !visited[home] {
			visited[home] = true
			roots = append(roots, s.causes(failures[home.Cell], failures, visited)...)
		}
	}
	return roots
}

// uncompiled tells the student the compiler's words about their own code, and only failing those about the check's.
func (s *submission) uncompiled(c Check, err error, failures map[*notebook.Cell]error) verdict {
	causes := source.Errors(errors.Join(s.causes(err, failures, map[*unit]bool{})...))
	if causes == nil {
		causes = source.Errors(err)
	}
	var own []error
	for _, u := range s.units {
		if needsNewerGo(u.Err) { // it may hold an import, which no undefined name leads back to
			own = append(own, u.Err)
		}
	}
	for _, problem := range causes {
		if isRefusal(problem) {
			return zero(NeedsCompiler, "It could not be marked here, since the yaegi engine lacks something that it uses:\n%s", explain(problem))
		}
		if problem.Source == nil || problem.Source.Name != checkName {
			own = append(own, problem)
		}
	}
	if own != nil {
		return doesNotCompile(errors.Join(own...))
	}
	if name := undefinedIn(causes[0].Message); slices.Contains(c.Parts, name) {
		return s.missing(name)
	}
	outlines := ""
	for _, name := range c.Parts {
		outlines += "\n" + Indent(s.Part(name).outline())
	}
	if c.Secret && !s.RunStubs { // the compiler quotes the test, which only the master's proof may show
		return zero(DoesNotCompile, "The check cannot use it. It must have the form:%s", outlines)
	}
	return zero(DoesNotCompile, "The check cannot use it:\n%s\nIt must have the form:%s", Indent(fmt.Sprintf("%.300s", causes[0].Message)), outlines)
}

// isRefusal reports whether the evaluator has refused code that the compiler may well take.
func isRefusal(problem *source.Error) bool {
	return strings.Contains(problem.Message, "by the interpreter") || strings.HasSuffix(problem.Message, "is not allowed here")
}

// explain gives the first few errors, with their lines.
func explain(err error) string {
	const most = 5
	var texts []string
	for _, problem := range source.Errors(err) {
		if text := fmt.Sprintf("%.700s", problem); !slices.Contains(texts, text) && len(texts) < most {
			texts = append(texts, text)
		}
	}
	return Indent(strings.Join(texts, "\n"))
}

// crashed is for a program that ended with no tally.
func crashed(err error, isCompiled bool) verdict {
	crash, isCrash := errors.AsType[*diagnostic.Crash](err)
	limit, late := errors.AsType[Overtime](err)
	switch {
	case late && !isCompiled:
		return zero(SlowOnInterpreter, "The check was stopped, since %v. It ran on the interpreter, which is many\n"+
			"times slower than compiled Go, so your code may be right but slow, or may never end.", limit)
	case late:
		return zero(TakesTooLong, "The check was stopped, since %v. It may call your function\nthousands of times: look for a loop that never ends, or a sleep.", limit)
	case !isCrash:
		return zero(EndsProgram, "The program ended before the check did.\nA function must return, and not call os.Exit or log.Fatal.")
	case strings.Contains(crash.Message, "stack overflow"):
		return zero(OverflowsStack, "It overflows the stack. Look for recursion that never reaches its base case.")
	case strings.Contains(crash.Message, "memory") && !strings.Contains(crash.Message, "invalid memory"):
		return zero(OutOfMemory, "It passes the limit on memory. Look for a loop that appends for ever.")
	}
	return zero(Crashes, "It crashes:\n%s", Indent(fmt.Sprintf("%.1000s", crash)))
}
