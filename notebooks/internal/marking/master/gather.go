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
)

// A gathering makes an assignment of the checks and essays in one reading of a master.
type gathering struct {
	*mark.Assignment
	given  *notebook.Notebook // the teacher's own declarations, with only the signatures of the parts
	shared []string           // what the check and the answer must both mean by a name
	byHand []string
}

func gather(cells []mark.Cell, m *Master, parts []mark.Part) (*mark.Assignment, error) {
	g := &gathering{Assignment: &mark.Assignment{Parts: parts}}
	g.given = g.withSignatures(cells)
	g.shared = g.sharedNames(m)
	for i, c := range m.worksheet {
		if byHand, _ := ruleLines(c, false); !byHand || !c.IsCode() {
			continue
		}
		names := slices.DeleteFunc(readCode(c.Source).Names(), func(name string) bool { return !g.IsPart(name) })
		if len(names) == 0 {
			return nil, fmt.Errorf("cell %d: it is %s, but has no solution to fill in", i+1, rules.ByHandLine)
		}
		g.byHand = append(g.byHand, names...)
	}
	earlier := map[string]mark.Cell{}
	for i, c := range cells {
		if title, ok := strings.CutPrefix(mark.FirstLine(c.Source), "# "); ok && g.Title == "" && c.Type == "markdown" {
			g.Title = title
		}
		h, err := readHeading(c)
		if err == nil && h.name != "" {
			err = g.addQuestion(h, c, m.worksheet[i+1:], earlier)
		}
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	if !g.HasQuestions() {
		return nil, errors.New("it has no check: no code cell begins with a line such as // CHECK mutate 5")
	}
	g.SetFormat()
	return g.Assignment, nil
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

// withSignatures has a part lead on only to the types in its signature, so that its stub's helpers stay the student's.
func (g *gathering) withSignatures(cells []mark.Cell) *notebook.Notebook {
	n := notebookOf(cells)
	for _, p := range g.Parts {
		if signature := p.Signature(); signature != "" {
			n.Add("", readCode(signature+" {}"), notebook.Compiled)
		}
	}
	return n
}

// sharedNames returns the types and variables that the model answer uses. The check and the
// answer must have the same ones, and both get the teacher's. Of all else each has its own.
func (g *gathering) sharedNames(m *Master) (names []string) {
	var parts []string
	for _, p := range g.Parts {
		parts = append(parts, p.Name)
	}
	public := definitionsOf(m.worksheet)
	for _, def := range slices.Concat(notebookOf(m.answers).Reaches(parts...), notebookOf(m.worksheet).Reaches(parts...)) {
		for _, name := range def.Names() {
			isPublic := slices.ContainsFunc(public, func(p notebook.Definition) bool { return p.Declares(name) })
			if isPublic && (def.Keyword() == token.TYPE || def.Keyword() == token.VAR) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (g *gathering) addQuestion(h heading, c mark.Cell, below []mark.Cell, earlier map[string]mark.Cell) error {
	if namesake, taken := earlier[strings.ToLower(h.name)]; taken {
		if first, _ := readHeading(namesake); first.name != h.name || !namesake.IsCode() || !c.IsCode() {
			return fmt.Errorf("another question is called %s", h.name)
		}
	}
	earlier[strings.ToLower(h.name)] = c
	if c.IsCode() {
		return g.addCheck(h, c)
	}
	e := mark.Essay{Name: h.name, Marks: h.marks, ID: c.ID, Stub: c.Source}
	if len(below) > 0 {
		e.Next = mark.FirstLine(below[0].Source)
	}
	g.Essays = append(g.Essays, e)
	return nil
}

func (g *gathering) addCheck(h heading, c mark.Cell) error {
	code := readCode(c.Source)
	if code.Err != nil {
		return fmt.Errorf("the check %s does not compile: line %s", h.name, strings.TrimPrefix(code.Err.Error(), ":"))
	}
	if !slices.ContainsFunc(code.Commands, notebook.Command.StartsMain) {
		return fmt.Errorf("the check %s needs a line %%%%, outside its hidden tests, with its statements below", h.name)
	}
	// An example in the master that calls an answer is no part of the check, which would then depend on that answer.
	code.Skip = func(_ notebook.Definition, alone *notebook.Program) bool {
		return slices.ContainsFunc(alone.Definitions(), func(def notebook.Definition) bool { return slices.ContainsFunc(def.Names(), g.IsPart) })
	}
	check := mark.Check{Name: h.name, Marks: h.marks, Bonus: h.bonus, Rules: rules.Read(c.Source)}
	for _, def := range g.given.Needs(code) {
		check.Parts = append(check.Parts, slices.DeleteFunc(def.Names(), func(name string) bool { return !g.IsPart(name) })...)
	}
	slices.Sort(check.Parts)
	for _, name := range check.ByHand {
		if !g.IsPart(name) {
			return fmt.Errorf("the check %s has %s %s, but students write nothing of that name", h.name, rules.ByHandLine, name)
		}
	}
	check.Within = nil // in marking, all that is not the student's is in the check's own cell
	for _, name := range check.Parts {
		if slices.Contains(g.byHand, name) && !slices.Contains(check.ByHand, name) {
			check.ByHand = append(check.ByHand, name)
		}
	}
	check.Given, check.Body = g.given.Detach(code, g.treatment)
	g.Checks = append(g.Checks, check)
	return nil
}

func (g *gathering) treatment(def notebook.Definition) notebook.Treatment {
	switch {
	case slices.ContainsFunc(def.Names(), g.IsPart), slices.Equal(def.Names(), []string{mark.StudentName}):
		return notebook.Omitted
	case slices.ContainsFunc(g.shared, def.Declares), def.Declares(mark.StudentName):
		return notebook.Shared
	}
	return notebook.Private
}

// OfWork returns the assignment by which a worksheet marks itself. If it has lost its
// sheet, its own check cells serve, and isCarried is false.
func OfWork(w mark.Work) (a *mark.Assignment, isCarried bool, err error) {
	a, err = mark.ReadSheet(w.Sheet)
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
	a, err = gather(cells, &Master{answers: cells, worksheet: cells}, parts)
	if err != nil {
		return nil, false, err
	}
	a.RunStubs = true
	return a, false, nil
}
