package assignment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/repl/cell"
)

// A Master is a teacher's notebook.
type Master struct {
	// Assignment has the hidden tests.
	Assignment *Assignment

	notebook  *ipynb.Notebook
	sheet     *Assignment // without them
	solved    []Cell
	worksheet []Cell
}

var (
	checkLine = pattern(`^//\s*CHECK\b(.*)$`)
	essayLine = pattern(`^<!--\s*ESSAY\b(.*?)(?:-->)?$`)
	validName = pattern(`^\pL[\pL\pN_-]*$`)
)

var errNoMaster = errors.New("it is not a master notebook: no code cell has a line // BEGIN SOLUTION")

// ownColumns are in the table of marks already.
var ownColumns = []string{"file", "student", "total", "adjustment", "final", "id", "late", "notes"}

// heading reads the first line of a check cell or an essay cell. The name is empty for any other.
func heading(c Cell) (name string, marks float64, err error) {
	line, form := checkLine(), "// CHECK name marks"
	if c.Type != "code" {
		line, form = essayLine(), "<!-- ESSAY name marks -->"
	}
	for i, text := range strings.Split(strings.TrimSpace(c.Source), "\n") {
		m := line.FindStringSubmatch(strings.TrimSpace(text))
		if m == nil {
			continue
		}
		words := append(strings.Fields(m[1]), "", "")
		number, _ := strconv.ParseFloat(words[1], 64)
		switch inRange := number >= 0.01 && number <= 10_000; {
		case i > 0 && !inRange: // an ordinary comment
		case i > 0:
			return "", 0, fmt.Errorf("%q must be the first line of a cell of its own", text)
		case len(words) != 4 || !validName().MatchString(words[0]) || !inRange:
			return "", 0, fmt.Errorf("%q must have the form %q, with one word for the name and marks from 0.01 to 10000", text, form)
		case slices.Contains(ownColumns, strings.ToLower(words[0])):
			return "", 0, fmt.Errorf("%q is a column of the marks already, so the question needs another name", words[0])
		default:
			name, marks = words[0], round(number)
		}
	}
	return name, marks, nil
}

// IsMaster reports whether a notebook's Go holds solutions or hidden tests.
func IsMaster(nb *ipynb.Notebook) bool {
	return slices.ContainsFunc(nb.Cells, func(c *ipynb.Cell) bool {
		return c.Type == "code" && slices.ContainsFunc(strings.Split(c.Source, "\n"), func(line string) bool {
			return strings.Contains(line, "/") && (marker().MatchString(line) || strayMarker().MatchString(line)) // Python has no slash
		})
	})
}

// ForStudents returns the students' copy of a master.
func ForStudents(nb *ipynb.Notebook) (*ipynb.Notebook, error) {
	m, err := ReadMaster(nb)
	if err != nil {
		return nil, fmt.Errorf("it holds solutions, and they cannot be cut out: %w\nTo show them, add --solutions", err)
	}
	return m.Worksheet(), nil
}

// OfWorksheet returns the assignment that a students' copy carries.
func OfWorksheet(nb *ipynb.Notebook) (*Assignment, error) {
	a, err := readSheet(WorkOf(nb).Sheet)
	if err == nil && a.Checks == nil {
		err = errNoMaster
	}
	return a, err
}

// ReadMaster reads a master. It runs nothing: [Master.Prove] does.
func ReadMaster(nb *ipynb.Notebook) (*Master, error) {
	work := WorkOf(nb)
	if _, err := readSheet(work.Sheet); err != nil {
		return nil, err
	}
	if !IsMaster(nb) {
		return nil, errNoMaster
	}
	m := &Master{notebook: nb}
	var visible, marking []Cell
	ids := map[string]bool{"": true}
	for i, c := range work.Cells {
		for c.Count = 0; ids[c.ID]; {
			c.ID = fmt.Sprint(cmp.Or(c.ID, "cell"), "-", i+1)
		}
		ids[c.ID] = true
		name, _, err := heading(c)
		for list, kinds := range map[*[]Cell][]string{&m.solved: nil, &visible: {hiddenTests}, &marking: {solution}, &m.worksheet: {solution, hiddenTests}} {
			text, cutErr := cut(c, kinds...)
			if c.Type != "code" && name != "" && slices.Contains(kinds, solution) && !strings.Contains(text, essayPlaceholder) {
				text += "\n\n" + essayPlaceholder
			}
			*list, err = append(*list, Cell{ID: c.ID, Type: c.Type, Source: text, Tags: c.Tags}), cmp.Or(err, cutErr)
		}
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	var parts []Part
	answers := declarationsOf(visible)
	for _, stub := range declarationsOf(m.worksheet) {
		if !slices.ContainsFunc(answers, func(d declaration) bool { return sameCode(d.text, stub.text) }) {
			for _, name := range stub.names {
				parts = append(parts, Part{name, stub.text})
			}
		}
	}
	var err error
	if m.sheet, err = gather(m.worksheet, m.worksheet, parts); err != nil {
		return nil, err
	}
	if m.Assignment, err = gather(marking, m.worksheet, parts); err != nil {
		return nil, err
	}
	for i, c := range m.Assignment.Checks {
		m.sheet.Checks[i].Hidden = !sameCode(c.Given+c.Body, m.sheet.Checks[i].Given+m.sheet.Checks[i].Body)
		m.Assignment.Checks[i].secret = m.sheet.Checks[i].Hidden
		if c.Parts == nil {
			return nil, fmt.Errorf("the check %s uses nothing that students write: fence the body of a function that it calls with // BEGIN SOLUTION and // END SOLUTION", c.Name)
		}
	}
	m.Assignment.Model = m.Assignment.fingerprint(answers)
	m.sheet.Model = m.Assignment.Model
	return m, nil
}

func declarationsOf(cells []Cell) (all []declaration) {
	for _, c := range cells {
		if c.Type == "code" {
			list, _ := declared(read(c.Source))
			all = append(all, list...)
		}
	}
	return all
}

// gather makes an assignment of the checks and essays among some cells. Public is the same cells as students see them.
func gather(cells, public []Cell, parts []Part) (*Assignment, error) {
	a := &Assignment{Format: format, Parts: parts}
	var imports []string
	for _, c := range cells {
		if c.Type == "code" {
			_, list := declared(read(c.Source))
			imports = append(imports, list...)
		}
	}
	all, seen := declarationsOf(cells), declarationsOf(public)
	kinds := map[string]string{}
	for i, c := range cells {
		if title, ok := strings.CutPrefix(firstLine(c.Source), "# "); ok && a.Title == "" && c.Type == "markdown" {
			a.Title = title
		}
		name, marks, err := heading(c)
		switch kind := kinds[strings.ToLower(name)]; {
		case err != nil:
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		case name == "":
		case kind != "" && (kind != "code "+name || c.Type != "code"):
			return nil, fmt.Errorf("cell %d: another question is called %s", i+1, name)
		case c.Type != "code":
			e := Essay{Name: name, Marks: marks, ID: c.ID, Stub: c.Source}
			if i+1 < len(cells) {
				e.Next = firstLine(public[i+1].Source)
			}
			a.Essays = append(a.Essays, e)
		default:
			source := read(c.Source)
			line := slices.IndexFunc(source.Commands, cell.Command.StartsMain)
			if line < 0 {
				return nil, fmt.Errorf("cell %d: the check %s needs a line %%%%, outside its hidden tests, with its statements below", i+1, name)
			}
			own, _ := declared(source)
			check := Check{Name: name, Marks: marks, Body: strings.Trim(source.Source.Text[source.Commands[line].End:], "\n")}
			a.supply(&check, slices.Concat(all, own), seen, imports)
			a.Checks = append(a.Checks, check)
		}
		kinds[strings.ToLower(name)] = c.Type + " " + name
	}
	if a.Checks == nil {
		return nil, errors.New("it has no check: no code cell begins with a line such as // CHECK mutate 5")
	}
	return a, nil
}

// supply finds the parts that a check uses, and gives it the rest of what it needs.
func (a *Assignment) supply(c *Check, all, public []declaration, imports []string) {
	isPart := func(d declaration) bool {
		return slices.ContainsFunc(d.names, func(name string) bool { return a.part(name).Name != "" })
	}
	// A part leads on only to the types in its form, so that its stub's helpers stay the student's.
	all = slices.Clone(all)
	for i, d := range all {
		if isPart(d) {
			all[i].text = Part{Stub: d.text}.form()
		}
	}
	var hidden []string
	adapters := ""
	for _, d := range reached(c.Body, all) {
		if isPart(d) {
			c.Parts, adapters = append(c.Parts, d.names...), adapters+a.part(d.names[0]).adapter()
			continue
		}
		c.Given += d.text + "\n"
		if !slices.ContainsFunc(public, func(p declaration) bool { return slices.Equal(p.names, d.names) }) {
			hidden = append(hidden, d.names...)
		}
	}
	slices.Sort(c.Parts)
	// Students cannot know the hidden names, so those must not clash with theirs.
	c.Given, c.Body = renamed(c.Given, hidden), renamed(c.Body, hidden)
	c.Given = strings.Join(append(importsFor(c.Given+adapters+c.Body, imports), c.Given), "\n")
}

// importsFor returns those of the import lines that some code uses.
func importsFor(code string, imports []string) []string {
	all := tokens(code)
	used := slices.DeleteFunc(slices.Clone(imports), func(line string) bool {
		name := strings.Fields(line)[1]
		if strings.HasPrefix(name, `"`) {
			name = path.Base(majorVersion().ReplaceAllString(strings.Trim(name, `"`), ""))
		}
		for i := 1; i < len(all); i++ {
			if all[i] == "." && all[i-1] == name {
				return false
			}
		}
		return name != "."
	})
	slices.Sort(used)
	return slices.Compact(used)
}

var majorVersion = pattern(`/v\d+$`)

func renamed(code string, names []string) string {
	list, _ := cell.Tokens(code)
	for i, t := range slices.Backward(list) {
		word := code[t.Start:t.End]
		if t.Token == token.IDENT && slices.Contains(names, word) && (i == 0 || list[i-1].Token != token.PERIOD || !token.IsExported(word)) {
			code = code[:t.End] + "ʺ" + code[t.End:]
		}
	}
	return code
}

// Prove makes sure that the solutions earn every mark, that the stubs earn none, and that the students' copy compiles.
func (m *Master) Prove(ctx context.Context, marker *Marker) error {
	var notebook cell.Notebook
	compile := func(p *cell.Program) error {
		trial := *p
		trial.Trial = true
		return marker.run(ctx, &trial).err
	}
	for i, c := range m.worksheet {
		source := cell.Read(&cell.Source{Name: fmt.Sprint("cell ", i+1), Text: c.Source})
		if c.Type != "code" || source.Statements.Source != nil || slices.Contains(c.Tags, "raises-exception") {
			continue
		}
		if err := notebook.Run(c.ID, source, compile, func(string) {}); cell.Errors(err) != nil {
			return fmt.Errorf("the students' copy does not compile:\n%w\nDeclare what students need outside the markers, or write the stub yourself, in lines that begin // STUB", err)
		} else if err != nil {
			return err
		}
	}
	strict := *m.Assignment
	strict.runStubs = true
	for _, proof := range []struct {
		a      *Assignment
		cells  []Cell
		solved bool
	}{{&strict, m.solved, true}, {&strict, m.worksheet, false}, {m.sheet, m.solved, true}} {
		r, err := marker.Mark(ctx, proof.a, Work{Cells: proof.cells})
		if err != nil {
			return err
		}
		for _, q := range r.Questions {
			switch {
			case proof.solved && q.Marks != q.OutOf-q.Unseen:
				return fmt.Errorf("your solution earns %v of the %v marks for %s:\n\n%s", q.Marks, q.OutOf, q.Name, indent(q.Feedback))
			case !proof.solved && q.Marks > 0:
				return fmt.Errorf("the untouched stub earns %v of the %v marks for %s: add a test that it fails", q.Marks, q.OutOf, q.Name)
			case q.uncompiled:
				return fmt.Errorf("the check %s needs something that only your solution declares, and students may not. Put that between the markers for hidden tests:\n\n%s", q.Name, indent(q.Feedback))
			}
		}
	}
	return nil
}
