package master

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/rules"
	"queenslab/repl/source"
)

// A builder makes an assignment of the checks and essays in one version of a master.
//
// A check will run beside a student's code, in which any name may be missing or mean something else. So
// each check gets its own copy of the master's declarations that it needs, treated in one of three ways:
//
//	omitted   the parts and Student, which are the student's
//	shared    the types and variables that answers use, where both sides must have the master's
//	private   all else, renamed so that the student's declaration of the same name stays their own
type builder struct {
	*mark.Assignment
	given  *notebook.Notebook // the teacher's own declarations, with only the signatures of the parts
	shared []string           // the names that must mean the same in the check and in the answer
	byHand []string
}

func buildAssignment(cells []mark.Cell, m *Master, parts []mark.Part) (*mark.Assignment, error) {
	b := &builder{Assignment: &mark.Assignment{Parts: parts}}
	b.given = b.withSignatures(cells)
	b.shared = b.sharedNames(m)
	for i, c := range m.worksheet {
		if byHand, _ := checkRuleLines(c, false); !byHand || !c.IsCode() {
			continue
		}
		names := slices.DeleteFunc(readCode(c.Source).Names(), func(name string) bool { return !b.IsPart(name) })
		if len(names) == 0 {
			return nil, fmt.Errorf("cell %d: it is %s, but has no solution to fill in", i+1, rules.ByHandLine)
		}
		b.byHand = append(b.byHand, names...)
	}
	earlier := map[string]mark.Cell{}
	for i, c := range cells {
		// The title comes from the worksheet, since any other version may start with a heading that is hidden.
		if title, ok := strings.CutPrefix(mark.FirstLine(m.worksheet[i].Source), "# "); ok && b.Title == "" && c.Type == "markdown" {
			b.Title = title
		}
		h, err := readHeader(c)
		if err == nil && h.name != "" {
			err = b.addQuestion(h, c, m.worksheet[i+1:], earlier)
		}
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	if !b.HasQuestions() {
		return nil, errors.New("it has no check: no code cell begins with a line such as // CHECK mutate 5")
	}
	b.SetFormat()
	return b.Assignment, nil
}

func notebookOf(cells []mark.Cell) *notebook.Notebook {
	n := notebook.New()
	for _, c := range cells {
		if c.IsCode() {
			n.Add(c.ID, readCode(c.Source), notebook.Compiled)
		}
	}
	return n
}

// withSignatures returns the cells with each part's body emptied. A check then needs the types in a
// part's signature, but not the helpers that its stub calls, which stay the student's.
func (b *builder) withSignatures(cells []mark.Cell) *notebook.Notebook {
	n := notebookOf(cells)
	for _, p := range b.Parts {
		if signature := p.Signature(); signature != "" {
			n.Add("", readCode(signature+" {}"), notebook.Compiled)
		}
	}
	return n
}

// sharedNames returns the types and variables of the worksheet that the solutions or the stubs use.
func (b *builder) sharedNames(m *Master) (names []string) {
	var parts []string
	for _, p := range b.Parts {
		parts = append(parts, p.Name)
	}
	public := definitionsOf(m.worksheet)
	for _, def := range slices.Concat(notebookOf(m.solved).Reaches(parts...), notebookOf(m.worksheet).Reaches(parts...)) {
		for _, name := range def.Names() {
			isPublic := slices.ContainsFunc(public, func(p notebook.Definition) bool { return p.Declares(name) })
			if isPublic && (def.Keyword() == token.TYPE || def.Keyword() == token.VAR) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (b *builder) addQuestion(h header, c mark.Cell, below []mark.Cell, earlier map[string]mark.Cell) error {
	if previous, taken := earlier[strings.ToLower(h.name)]; taken {
		if first, _ := readHeader(previous); first.name != h.name || !previous.IsCode() || !c.IsCode() {
			return fmt.Errorf("another question is called %s", h.name)
		}
	}
	earlier[strings.ToLower(h.name)] = c
	if c.IsCode() {
		return b.addCheck(h, c)
	}
	e := mark.Essay{Name: h.name, Marks: h.marks, ID: c.ID, Stub: c.Source}
	if len(below) > 0 {
		e.Next = mark.FirstLine(below[0].Source)
	}
	b.Essays = append(b.Essays, e)
	return nil
}

func (b *builder) addCheck(h header, c mark.Cell) error {
	code := notebook.Read(&source.Source{Name: h.name, Text: c.Source})
	if code.Err != nil {
		return fmt.Errorf("the check %s does not compile:\n%w", h.name, code.Err)
	}
	if !slices.ContainsFunc(code.Commands, notebook.Command.StartsMain) {
		return fmt.Errorf("the check %s needs a line %%%%, outside its hidden tests, with its statements below", h.name)
	}
	// An example in the master that calls an answer is no part of the check, which would then depend on that answer.
	code.Skip = func(_ notebook.Definition, alone *notebook.Program) bool {
		return slices.ContainsFunc(alone.Definitions(), func(def notebook.Definition) bool { return slices.ContainsFunc(def.Names(), b.IsPart) })
	}
	check := mark.Check{Name: h.name, Marks: h.marks, Bonus: h.bonus, Rules: rules.Read(c.Source)}
	for _, def := range b.given.Needs(code) {
		check.Parts = append(check.Parts, slices.DeleteFunc(def.Names(), func(name string) bool { return !b.IsPart(name) })...)
	}
	slices.Sort(check.Parts)
	for _, name := range check.ByHand {
		if !b.IsPart(name) {
			return fmt.Errorf("the check %s has %s %s, but students write nothing of that name", h.name, rules.ByHandLine, name)
		}
	}
	check.Within = nil // in marking, all that is not the student's is in the check's own cell
	for _, name := range check.Parts {
		if slices.Contains(b.byHand, name) && !slices.Contains(check.ByHand, name) {
			check.ByHand = append(check.ByHand, name)
		}
	}
	check.Given, check.Body = b.given.Detach(code, b.treatment)
	b.Checks = append(b.Checks, check)
	return nil
}

func (b *builder) treatment(def notebook.Definition) notebook.Treatment {
	switch {
	case slices.ContainsFunc(def.Names(), b.IsPart), slices.Equal(def.Names(), []string{mark.StudentName}):
		return notebook.Omitted
	case slices.ContainsFunc(b.shared, def.Declares), def.Declares(mark.StudentName):
		return notebook.Shared
	}
	return notebook.Private
}

// OfWork returns the assignment in a worksheet's metadata. If that has been lost, it builds
// one from the worksheet's own check cells, and isCarried is false.
func OfWork(w mark.Work) (a *mark.Assignment, isCarried bool, err error) {
	a, err = mark.ReadMetadata(w.Metadata)
	if err != nil || a.HasQuestions() {
		return a, true, err
	}
	var parts []mark.Part
	for _, def := range definitionsOf(w.Cells) {
		for _, name := range def.Names() {
			parts = append(parts, mark.Part{Name: name, Stub: def.Text()})
		}
	}
	cells := withIDs(slices.Clone(w.Cells))
	a, err = buildAssignment(cells, &Master{solved: cells, worksheet: cells}, parts)
	if err != nil {
		return nil, false, err
	}
	a.RunStubs = true
	return a, false, nil
}
