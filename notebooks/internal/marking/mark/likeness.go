package mark

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"queenslab/repl/cell"
)

// A Likeness is the answer to one part, with the helpers that it needs, if it is long enough to tell.
type Likeness struct {
	Part string
	// Fingerprint is the same for answers that differ only in names, comments, layout and order.
	Fingerprint string
	Code        string
}

// Fingerprint returns that of the answers in some cells, as [Result] has it.
func (a *Assignment) Fingerprint(cells []Cell) string {
	s := &submission{Assignment: a}
	w := Work{Cells: cells}
	code, _ := w.code(false) // with none, there is no fingerprint
	s.add(w, code)
	whole, _ := s.likenesses()
	return whole
}

func (s *submission) likenesses() (whole string, parts []Likeness) {
	const mostUnits = 2000
	if len(s.units) > mostUnits {
		return "", nil
	}
	var all []string
	for _, p := range s.Parts {
		if s.home(p.Name) == nil {
			continue
		}
		var texts []string
		for _, def := range s.notebook([]string{p.Name}).Reaches(p.Name) {
			if !s.isStub(def) {
				texts = append(texts, def.Text())
			}
		}
		code := strings.Join(texts, "\n\n")
		shape := withoutNames(cell.Spelling(code))
		all = append(all, shape...)
		parts = append(parts, Likeness{p.Name, fingerprint(shape), code})
	}
	return fingerprint(all), parts
}

func (s *submission) isStub(def cell.Definition) bool {
	return slices.ContainsFunc(s.units, func(u *unit) bool { return u.Cell == def.Cell() && slices.ContainsFunc(u.stubs, def.Declares) })
}

// withoutNames numbers the names in the order in which they appear. Those after a dot are a package's or a type's, and stay.
func withoutNames(tokens []string) (shape []string) {
	numbers := map[string]string{}
	for i, t := range tokens {
		if token.IsIdentifier(t) && (i == 0 || tokens[i-1] != ".") {
			if numbers[t] == "" {
				numbers[t] = fmt.Sprint("#", len(numbers))
			}
			t = numbers[t]
		}
		shape = append(shape, t)
	}
	return shape
}

// fingerprint is empty for code so short that honest work may be alike.
func fingerprint(shape []string) string {
	const fewestTokens = 100
	if len(shape) < fewestTokens {
		return ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(shape, " "))))
}
