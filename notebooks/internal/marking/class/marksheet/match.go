package marksheet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
)

// Matching gives each line of the old sheet to the row of the student that it was written for.
//
// A file's name does not say whose it is. Two downloads of work.go may swap names, and a late
// file may take the name of an earlier one. So a line is compared with each row by stronger
// evidence, and goes to the row that fits best, if only one does:
//
//	sameFile     the same text in the same place
//	sameWork     the same text, in another place, from the same account or with no rival
//	sameStudent  other text, from the same account on the platform, or under the same name in the same place
//	perhaps      only the place or only the name agrees
//
// The levels are tried in that order over the whole sheet, and a row that was claimed at one level
// is closed to the levels below. The first three apply what was typed. The last never does: it
// keeps the line apart, and leaves the row with no final mark until the teacher has looked.
type fit int

const (
	sameFile fit = iota
	sameWork
	sameStudent
	perhaps
	noFit
)

// A candidate is a row, with what matching needs to know about it.
type candidate struct {
	*Row
	identity
	place       string
	student, id string // as its line will have them, normalised
}

// An origin is where a line's file was.
type origin struct {
	*line
	path        string
	student, id string   // normalised
	places      []string // the path, as seen from the sheet's folder and from the working folder
	// isElsewhere says that the file is still there, but is not part of this marking.
	isElsewhere, isGone bool
}

type matcher struct {
	candidates []candidate
	// linesWith and rowsWith count the uses of each hash, since one that is shared identifies nobody.
	linesWith, rowsWith map[string]int
}

// A match is the rows that fit a line best.
type match struct {
	fit  fit
	rows []*Row
}

// match returns an entry for each line that fits any row.
func (s *Sheet) match(rows []*Row) map[*line]match {
	m := matcher{linesWith: map[string]int{}, rowsWith: map[string]int{}}
	for _, r := range rows {
		place, _ := locate(".", r.Path())
		c := candidate{r, identityOf(r), place, normalName(r.Name()), spreadsheet.NormalID(r.Submission.ID)}
		m.candidates = append(m.candidates, c)
		m.rowsWith[c.name]++
		m.rowsWith[c.work]++
	}
	for _, l := range s.lines {
		if l.stamp != nil {
			m.linesWith[l.stamp.name]++
			m.linesWith[l.stamp.work]++
		}
	}
	fits := map[*line]map[fit][]*Row{}
	for _, l := range s.lines {
		o := m.originOf(l, filepath.Dir(s.path))
		fits[l] = map[fit][]*Row{}
		for _, c := range m.candidates {
			if f := m.compare(o, c); f != noFit {
				fits[l][f] = append(fits[l][f], c.Row)
			}
		}
	}
	matches := map[*line]match{}
	claimedAt := map[*Row]fit{}
	for level := range noFit {
		for _, l := range s.lines {
			open := slices.DeleteFunc(fits[l][level], func(r *Row) bool {
				at, isClaimed := claimedAt[r]
				// A line with no stamp may be one that the teacher added beside the row's own.
				return isClaimed && at < level && (l.stamp != nil || level == perhaps)
			})
			switch _, isMatched := matches[l]; {
			case isMatched || len(open) == 0:
			case len(open) > 1 || level == perhaps:
				matches[l] = match{perhaps, open}
			default:
				matches[l] = match{level, open}
				if _, isClaimed := claimedAt[open[0]]; !isClaimed {
					claimedAt[open[0]] = level
				}
			}
		}
	}
	return matches
}

func (m *matcher) originOf(l *line, folder string) origin {
	o := origin{line: l, path: filepath.FromSlash(strings.ReplaceAll(l.text("file"), `\`, "/")), isGone: true}
	o.student, o.id = normalName(l.text("student")), spreadsheet.NormalID(l.text("id"))
	if o.path == "" {
		return o
	}
	for _, start := range []string{folder, "."} { // the first release wrote paths as they were given
		place, exists := locate(start, o.path)
		o.places = append(o.places, place)
		isMarked := slices.ContainsFunc(m.candidates, func(c candidate) bool { return c.place == place })
		if isMarked || exists {
			o.isGone, o.isElsewhere = false, !isMarked
			break
		}
	}
	return o
}

// isAt reports whether a file is in the line's place, or in the like of it after its folder has moved.
func (o origin) isAt(place string) bool {
	return slices.Contains(o.places, place) || o.isGone && o.path != "" && endsAlike(place, withoutZip(o.path))
}

func (m *matcher) compare(o origin, c candidate) fit {
	if o.stamp == nil {
		return compareUnstamped(o, c)
	}
	was := o.stamp
	isUnique := func(hash string) bool { return hash != "" && m.linesWith[hash] == 1 && m.rowsWith[hash] == 1 }
	namesDiffer := was.name != "" && c.name != "" && was.name != c.name
	switch {
	case was.work == c.work && slices.Contains(o.places, c.place):
		return sameFile
	case was.account != "" && c.account != "":
		switch {
		case was.account != c.account:
			return noFit
		case was.work == c.work:
			return sameWork
		case namesDiffer && c.Submission.IsGuess():
			return perhaps
		}
		return sameStudent
	case namesDiffer:
		return noFit
	case o.isElsewhere: // so this is another file, though it may be a copy or a second attempt
		switch {
		case c.name == "" || was.name != c.name:
			return noFit
		case was.work == c.work && isUnique(c.work) && filepath.Base(o.path) == filepath.Base(c.place):
			return sameWork // a second download of the class
		}
		return perhaps
	case was.work == c.work && (o.isAt(c.place) || isUnique(c.work) && (c.name != "" || c.Total() > 0)):
		return sameWork // many students may hand in a blank worksheet, so that is not followed
	case was.name == c.name && isUnique(c.name) && o.isAt(c.place):
		return sameStudent
	case o.isAt(c.place) || was.work == c.work || c.name != "" && was.name == c.name:
		return perhaps
	}
	return noFit
}

// compareUnstamped has only the columns file, student and id to go by.
func compareUnstamped(o origin, c candidate) fit {
	isSameName := o.student != "" && o.student == c.student
	if c.account != "" {
		isSameID := o.id != "" && o.id == c.id
		switch {
		case o.isAt(c.place):
			return sameFile
		case isSameID && (o.student == "" || isSameName): // Moodle may give a group and a student one number
			return sameStudent
		case isSameID:
			return perhaps
		}
		return noFit
	}
	switch {
	case o.isAt(c.place) && (isSameName || o.student == "" || c.student == ""):
		return sameFile
	case o.isAt(c.place) || isSameName:
		return perhaps
	}
	return noFit
}

// endsAlike compares the last two parts of the paths, or the last alone if the old one has no more.
func endsAlike(place, old string) bool {
	folder := filepath.Base(filepath.Dir(old))
	return filepath.Base(place) == filepath.Base(old) && (folder == "." || folder == ".." || folder == filepath.Base(filepath.Dir(place)))
}

// locate returns one spelling of a path, with links followed. An archive is the same as the folder unpacked from it.
func locate(start, path string) (place string, exists bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(start, path)
	}
	path, _ = filepath.Abs(path) // with no working folder, nothing would have been found
	for outer, inner := path, ""; outer != filepath.Dir(outer); outer, inner = filepath.Dir(outer), filepath.Join(filepath.Base(outer), inner) {
		resolved, err := filepath.EvalSymlinks(outer)
		if err != nil {
			continue
		}
		info, err := os.Stat(resolved)
		return withoutZip(files.Legible(filepath.Join(resolved, inner))), err == nil && !info.IsDir()
	}
	return path, false
}

func withoutZip(path string) string {
	return strings.ReplaceAll(path, ".zip"+string(filepath.Separator), string(filepath.Separator))
}
