package mark

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"queenslab/repl/notebook"
)

// A Sample is the answer to one part, with the helpers that it needs, for comparing with other students'.
type Sample struct {
	Part string
	// Fingerprint is the same for answers that differ only in names, comments, layout and order. It is empty for a short one.
	Fingerprint string
	Code        string
}

// Fingerprint returns what [Result.Fingerprint] would be for a notebook with these cells.
func (a *Assignment) Fingerprint(cells []Cell) string {
	s := &submission{Assignment: a}
	w := Work{Cells: cells}
	code, _ := w.code(false) // with none, there is no fingerprint
	s.add(w, code)
	var r Result
	s.fingerprint(&r)
	return r.Fingerprint
}

// fingerprint fills in the fields by which copies are found.
func (s *submission) fingerprint(r *Result) {
	const mostUnits = 2000
	if len(s.units) > mostUnits {
		return
	}
	shapes := make([][]string, len(s.Parts))
	for i, p := range s.Parts {
		if s.unitAnswering(p.Name) == nil {
			continue
		}
		var texts []string
		for _, def := range s.notebook([]string{p.Name}).Reaches(p.Name) {
			if !s.isStub(def) {
				texts = append(texts, def.Text())
			}
		}
		code := strings.Join(texts, "\n\n")
		shapes[i] = shapeOf(code)
		r.Samples = append(r.Samples, Sample{p.Name, fingerprint(shapes[i]), code})
	}
	r.Fingerprint = fingerprint(slices.Concat(shapes...))
	r.FingerprintsWithout = map[string]string{}
	for i, p := range s.Parts {
		others := slices.DeleteFunc(slices.Concat(shapes[:i], shapes[i+1:]), func(shape []string) bool { return shape == nil })
		if len(others) > 1 { // a single answer has its Likeness
			r.FingerprintsWithout[p.Name] = fingerprint(slices.Concat(others...))
		}
	}
}

func (s *submission) isStub(def notebook.Definition) bool {
	return slices.ContainsFunc(s.units, func(u *unit) bool { return u.Cell == def.Cell() && slices.ContainsFunc(u.stubs, def.Declares) })
}

// fingerprint is empty for code so short that honest work may be alike.
func fingerprint(shape []string) string {
	const fewestTokens = 100
	if len(shape) < fewestTokens {
		return ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(shape, " "))))
}
