package class

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// owners finds the row to which a line of the ledger belongs, however its file was named when it was written.
type owners struct {
	folder  string // the ledger's, from which its paths start
	byPlace map[string][]*row
	byID    map[string][]*row
}

func newOwners(rows []*row, folder string) owners {
	o := owners{folder, map[string][]*row{}, map[string][]*row{}}
	for _, r := range rows {
		place, _ := locate(".", oneLine(r.path))
		o.byPlace[place] = append(o.byPlace[place], r)
		if r.id != "" {
			o.byID[identity(r.id)] = append(o.byID[identity(r.id)], r)
		}
	}
	return o
}

// find returns nil unless just one row fits. A line is never given to another file than one that is still there.
func (o owners) find(path, id string) *row {
	if path == "" && id == "" {
		return nil
	}
	isStillThere := false
	for _, start := range []string{o.folder, "."} { // a release wrote paths as they were given
		place, exists := locate(start, path)
		if found := o.byPlace[place]; found != nil && !isStillThere {
			return only(found)
		}
		isStillThere = isStillThere || exists
	}
	if found := o.byID[identity(id)]; found != nil { // a later attempt, or another download
		return only(slices.DeleteFunc(slices.Clone(found), func(r *row) bool { return isOtherMoodleFolder(path, r) }))
	}
	if isStillThere {
		return nil
	}
	// The folder has moved, or the line was written from somewhere else. The file's own folder must still agree.
	var found []*row
	for place, rows := range o.byPlace {
		if endsAlike(place, withoutZip(filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")))) {
			found = append(found, rows...)
		}
	}
	return only(found)
}

// isOtherMoodleFolder is needed since Moodle numbers groups and students apart, so that one number may be
// both's. Only ASCII is compared, as a spreadsheet may have spoilt the rest.
func isOtherMoodleFolder(path string, r *row) bool {
	old, isMoodles := moodleLabel(path)
	ascii := func(name string) string { return notASCIIWord().ReplaceAllString(name, "") }
	return isMoodles && ascii(old.name) != ascii(r.label.name)
}

var notASCIIWord = pattern(`[^A-Za-z0-9]`)

func only(rows []*row) *row {
	if len(rows) != 1 {
		return nil
	}
	return rows[0]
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
		return withoutZip(legible(filepath.Join(resolved, inner))), err == nil && !info.IsDir()
	}
	return path, false
}

func withoutZip(path string) string {
	return strings.ReplaceAll(path, ".zip"+string(filepath.Separator), string(filepath.Separator))
}

// seenFrom returns a path as it is from another folder, so that it means the same wherever grade is run.
func seenFrom(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	from, _ := filepath.Abs(folder)
	to, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(from, to); err == nil {
		return relative
	}
	return to
}
