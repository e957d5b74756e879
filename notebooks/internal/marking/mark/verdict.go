package mark

import (
	"errors"
	"fmt"
	"strings"

	"queenslab/queens/check"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/rules"
	"queenslab/repl/session"
)

// A verdict is the outcome of one check.
type verdict struct {
	share    float64 // of the check's marks, from 0 to 1
	feedback string
	mistakes []string
	problems []Problem
}

// noMarks returns a verdict of 0, with its feedback formatted as by [fmt.Sprintf].
func noMarks(problem Problem, format string, args ...any) verdict {
	return verdict{feedback: fmt.Sprintf(format, args...), problems: []Problem{problem}}
}

// verdictOf returns the verdict on a check that ran to its end, or to a panic.
func verdictOf(t check.Tally) verdict {
	if t.Marks < 0 || t.Marks > t.OutOf {
		return noMarks(FaultyCheck, "The check's reports add up to %d of %d, so your teacher will have to look.", t.Marks, t.OutOf)
	}
	v := verdict{share: 1, feedback: strings.Join(t.Feedback, "\n\n"), mistakes: t.Mistakes}
	for _, note := range t.Notes {
		v.problems = append(v.problems, Problem(note))
	}
	if t.Panic != nil {
		crash := *t.Panic
		if strings.HasPrefix(crash.Where, checkName) { // a line that the student cannot see
			crash.Where = ""
		}
		v.share = 0
		v.feedback = strings.TrimSpace("The check stopped:\n" + Indent(crash.String()) + "\n\n" + v.feedback)
		v.mistakes = append(v.mistakes, FirstLine(crash.Value))
	} else if t.OutOf > 0 {
		v.share = float64(t.Marks) / float64(t.OutOf)
	}
	return v
}

func (v *verdict) noteEarlierVersion(name string, failure error) {
	v.problems = append(v.problems, EarlierVersion)
	if needsNewerGo(failure) {
		v.problems = append(v.problems, NeedsNewerGo)
	}
	v.feedback += fmt.Sprintf("\n\nThat is the mark of an earlier version of %s, since the last does not compile:\n%s", name, formatErrors(failure))
}

// refusalOf returns the verdict on a program that is not to be run, or nil.
func refusalOf(p *notebook.Program, limits rules.Rules) *verdict {
	if name := unsafeUse(p); name != "" {
		return new(noMarks(UnsafeAccess, "It uses %s, which could reach the check itself, so it was not run. Write your answer without that.", name))
	}
	if breach := session.Breach(p, limits); breach != nil {
		return new(noMarks(BreaksRule, "%v", breach))
	}
	return nil
}

// runFailure returns the verdict on a program that ended without reporting a tally.
func runFailure(err error, isCompiled bool) verdict {
	crash, isCrash := errors.AsType[*diagnostic.Crash](err)
	limit, late := errors.AsType[TimeoutError](err)
	switch {
	case late && !isCompiled:
		return noMarks(SlowOnInterpreter, "The check was stopped, since %v. It ran on the interpreter, which is many\n"+
			"times slower than compiled Go, so your code may be right but slow, or may never end.", limit)
	case late:
		return noMarks(TakesTooLong, "The check was stopped, since %v. It may call your function\nthousands of times: look for a loop that never ends, or a sleep.", limit)
	case !isCrash:
		return noMarks(EndsProgram, "The program ended before the check did.\nA function must return, and not call os.Exit or log.Fatal.")
	case strings.Contains(crash.Message, "stack overflow"):
		return noMarks(OverflowsStack, "It overflows the stack. Look for recursion that never reaches its base case.")
	case strings.Contains(crash.Message, "memory") && !strings.Contains(crash.Message, "invalid memory"):
		return noMarks(OutOfMemory, "It passes the limit on memory. Look for a loop that appends for ever.")
	}
	return noMarks(Crashes, "It crashes:\n%s", Indent(fmt.Sprintf("%.1000s", crash)))
}
