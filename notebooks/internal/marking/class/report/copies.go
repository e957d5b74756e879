package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/mark"
)

// A Copy is a set of submissions that have the same work. It is a reason to look, and no proof.
type Copy struct {
	kind  copyKind
	about string // the answer or essay that is the same, or the one answer that differs
	rows  []*marksheet.Row
}

type copyKind int

const (
	modelAnswer copyKind = iota
	allCode
	allButOne
	oneEssay
	oneAnswer
)

// minEssayWords keeps out essays so short that honest ones may be the same.
const minEssayWords = 10

// FindCopies groups the rows by each of their fingerprints, and notes the copies in the rows.
// Model is the fingerprint of the master's solutions.
func FindCopies(rows []*marksheet.Row, model string) (copies []*Copy) {
	type key struct {
		kind               copyKind
		about, fingerprint string
	}
	byKey := map[key]*Copy{}
	add := func(k key, r *marksheet.Row) {
		if k.fingerprint == "" {
			return
		}
		if byKey[k] == nil {
			byKey[k] = &Copy{kind: k.kind, about: k.about}
			copies = append(copies, byKey[k])
		}
		byKey[k].rows = append(byKey[k].rows, r)
	}
	for _, r := range rows {
		if r.Fingerprint == model {
			add(key{modelAnswer, "", model}, r)
		} else {
			add(key{allCode, "", r.Fingerprint}, r)
		}
		for _, part := range slices.Sorted(maps.Keys(r.FingerprintsWithout)) {
			add(key{allButOne, part, r.FingerprintsWithout[part]}, r)
		}
		for _, e := range r.Essays {
			if words := wordsOf(strings.ToLower(e.Text)); len(words) >= minEssayWords {
				add(key{oneEssay, e.Name, strings.Join(words, " ")}, r)
			}
		}
		for _, l := range r.Samples {
			add(key{oneAnswer, l.Part, l.Fingerprint}, r)
		}
	}
	copies = slices.DeleteFunc(copies, func(c *Copy) bool { return !c.isWorthListing() })
	slices.SortStableFunc(copies, func(a, b *Copy) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.about, b.about), len(a.rows)-len(b.rows))
	})
	for _, c := range copies {
		c.note()
	}
	return copies
}

// isPair reports whether two of the rows count as copies of each other. Members of one group do not,
// and work that is the same throughout is listed only as that.
func (c *Copy) isPair(a, b *marksheet.Row) bool {
	isListedWhole := (c.kind == allButOne || c.kind == oneAnswer) && a.Fingerprint == b.Fingerprint
	return a != b && !a.Submission.SameGroup(b.Submission) && !isListedWhole
}

// partner returns a row that makes a pair with the first, or nil.
func (c *Copy) partner() *marksheet.Row {
	if i := slices.IndexFunc(c.rows, func(r *marksheet.Row) bool { return c.isPair(c.rows[0], r) }); i >= 0 {
		return c.rows[i]
	}
	return nil
}

func (c *Copy) isWorthListing() bool { return c.kind == modelAnswer || c.partner() != nil }

func (c *Copy) note() {
	problem := map[copyKind]mark.Problem{allCode: marksheet.SameCode, allButOne: marksheet.NearlySameCode, oneEssay: marksheet.SameEssay}[c.kind]
	for _, r := range c.rows {
		if c.kind == modelAnswer {
			r.Copies.Note(marksheet.SameCode, "the model answer")
		}
		if problem == "" { // a large class has many single answers that are the same by chance
			continue
		}
		for _, other := range c.rows {
			if c.isPair(r, other) {
				r.Copies.Note(problem, other.Path())
			}
		}
	}
}

func (c *Copy) heading() string {
	switch c.kind {
	case modelAnswer:
		return "All the code is the model answer's"
	case allCode:
		return "All the code is the same"
	case allButOne:
		return "All the code is the same but for " + c.about
	case oneEssay:
		return "The essay " + c.about + " is the same"
	}
	return c.about + " is the same"
}

// evidence returns the work of one row, to show beside another's.
func (c *Copy) evidence(r *marksheet.Row) string {
	var pieces []string
	for _, e := range r.Essays {
		if c.kind == oneEssay && e.Name == c.about {
			return e.Text
		}
	}
	for _, l := range r.Samples {
		if c.kind != oneAnswer || l.Part == c.about {
			pieces = append(pieces, l.Code)
		}
	}
	return strings.Join(pieces, "\n\n")
}
