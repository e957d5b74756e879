package mark

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// When a check's program does not compile, the compiler's first words are rarely the cause. A cell
// with a mistake in it declares nothing, so the error that shows is "undefined: safe" in a cell that is
// fine. The code here follows each such name back to the cell that should have declared it, and tells
// the student that cell's errors. Errors in the check's own code are shown only if the student has none.

// doesNotCompile leaves the mark uncertain if a newer Go accepts the code, since it may have run for its student.
func doesNotCompile(err error) verdict {
	if needsNewerGo(err) {
		return noMarks(NeedsNewerGo, "It could not be marked, so your teacher will have to look:\n%s", formatErrors(err))
	}
	return noMarks(DoesNotCompile, "It does not compile:\n%s", formatErrors(err))
}

func needsNewerGo(err error) bool {
	return slices.ContainsFunc(source.Errors(err), func(problem *source.Error) bool { return problem.NewerGo })
}

// unanswered returns the verdict on a check when the student has answered none of its parts.
func (s *submission) unanswered(c Check) verdict {
	for _, name := range c.Parts {
		for _, w := range s.works {
			if number := w.textCellDeclaring(s.Part(name)); number > 0 {
				return noMarks(InTextCell, "%s is in cell %d, which is a text cell, so it never runs. Move it to a code cell.", name, number)
			}
		}
	}
	for _, name := range c.Parts {
		if u := s.unparsedUnitWith(name); u != nil && slices.Contains(lexer.Words(u.Source.Text), "func") {
			return doesNotCompile(u.Err)
		}
		if !slices.ContainsFunc(s.units, func(u *unit) bool { return u.declares(name) }) {
			return s.missing(name)
		}
	}
	return verdict{feedback: "It is not written yet, or is still as it was handed out."}
}

// unparsedUnitWith returns the last unit that mentions a name but has a syntax error, which may hide its declaration.
func (s *submission) unparsedUnitWith(name string) *unit {
	_, own := cutMethod(name)
	for _, u := range slices.Backward(s.units) {
		if u.Err != nil && slices.Contains(lexer.Words(u.Source.Text), own) {
			return u
		}
	}
	return nil
}

// cutMethod splits Type.Method. Any other name has no owner.
func cutMethod(name string) (owner, own string) {
	if owner, method, isMethod := strings.Cut(name, "."); isMethod {
		return owner, method
	}
	return "", name
}

func (s *submission) missing(name string) verdict {
	v := noMarks(Missing, "There is no %s. It must be declared at the top level, above any %%%% line, as:\n%s", name, Indent(s.Part(name).outline()))
	if u := s.unparsedUnitWith(name); u != nil {
		v.feedback += "\nThis syntax error may be hiding it:\n" + formatErrors(u.Err)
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

// failedUnitDeclaring returns the unit that would have declared a name or a method, had it compiled.
func (s *submission) failedUnitDeclaring(name string, failures map[*notebook.Cell]error) *unit {
	for _, u := range slices.Backward(s.units) {
		declares := slices.ContainsFunc(u.Names(), func(declared string) bool {
			_, own := cutMethod(declared)
			return own == name
		})
		if declares && failures[u.Cell] != nil {
			return u
		}
	}
	return s.unparsedUnitWith(name)
}

// causes follows each undefined name to the cell that should have declared it, and returns the errors at the root.
func (s *submission) rootCauses(err error, failures map[*notebook.Cell]error, visited map[*unit]bool) (roots []error) {
	for _, problem := range source.Errors(err) {
		declarer := s.failedUnitDeclaring(undefinedIn(problem.Message), failures)
		if declarer == nil || declarer.Source == problem.Source {
			roots = append(roots, problem)
		} else if !visited[declarer] {
			visited[declarer] = true
			roots = append(roots, s.rootCauses(failures[declarer.Cell], failures, visited)...)
		}
	}
	return roots
}

// compileFailure returns the verdict on a check whose program did not compile. Failures has each cell's own error.
func (s *submission) compileFailure(c Check, err error, failures map[*notebook.Cell]error) verdict {
	causes := source.Errors(errors.Join(s.rootCauses(err, failures, map[*unit]bool{})...))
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
		if diagnostic.BlamesInterpreter(problem.Message) {
			return noMarks(NeedsCompiler, "It could not be marked here, since the yaegi engine lacks something that it uses:\n%s", formatErrors(problem))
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
	if c.HasHiddenTests && !s.RunStubs { // the compiler quotes the test, which only the master's proof may show
		return noMarks(DoesNotCompile, "The check cannot use it. It must have the form:%s", outlines)
	}
	return noMarks(DoesNotCompile, "The check cannot use it:\n%s\nIt must have the form:%s", Indent(fmt.Sprintf("%.300s", causes[0].Message)), outlines)
}

// formatErrors returns the first few different errors, each with its line of code.
func formatErrors(err error) string {
	const most = 5
	var texts []string
	for _, problem := range source.Errors(err) {
		if text := fmt.Sprintf("%.700s", problem); !slices.Contains(texts, text) && len(texts) < most {
			texts = append(texts, text)
		}
	}
	return Indent(strings.Join(texts, "\n"))
}
