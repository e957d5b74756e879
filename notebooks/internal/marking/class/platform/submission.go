package platform

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/mark"
)

// A Submission is all that is marked together: the files of one student or group, or one file of a plain folder.
type Submission struct {
	Path  string       // of its main file
	Files []files.File // oldest first
	Notes mark.Notes
	// Name, ID and Late are what the platform says. They are empty for a plain file.
	Name, ID, Late string

	platform platform // nil for a plain file
	label    label    // of the main file
	receipt  receipt  // Blackboard's
	status   string   // in Moodle's worksheet

	members []*student // the gradebook's students whose work it is
	group   string
}

// isPlain reports whether it is a file that no platform named.
func (s *Submission) isPlain() bool { return s.platform == nil }

// Account identifies the student or group on the platform, across attempts and downloads. It is "" for a plain file.
func (s *Submission) Account() string {
	if s.isPlain() {
		return ""
	}
	return s.platform.name() + " " + s.label.account
}

// IsGuess reports whether only the form of its files' names, which no gradebook has confirmed, says whose it is.
func (s *Submission) IsGuess() bool { return s.label.isGuess && s.members == nil }

// SameGroup reports whether two submissions come from members of one group.
func (s *Submission) SameGroup(other *Submission) bool {
	return s.group != "" && s.group == other.group
}

// Title names a platform's submission briefly, for the name of its feedback file.
func (s *Submission) Title() string {
	if len(s.members) == 1 {
		return s.Name + "_" + s.ID
	}
	return cmp.Or(s.group, s.Name) + "_" + s.ID
}

// FilesDisagree records that its files give different answers to one question, which casts doubt on a guess that they are one student's.
func (s *Submission) FilesDisagree() {
	if s.IsGuess() {
		s.doubt("its files are named as one %s student's, but answer differently. If they are one student's, give --gradebook", s.platform.name())
	}
}

func (s *Submission) doubt(format string, args ...any) {
	s.Notes.Note(UncertainOwner, fmt.Sprintf(format, args...))
	s.members = nil
}

// assign gives the submission to a student, or to the members of a group.
func (s *Submission) assign(group string, members ...*student) {
	s.members, s.group = members, group
	var names []string
	for _, who := range members {
		names = append(names, who.name)
	}
	if group != "" {
		s.Name = fmt.Sprintf("%s: %s", group, strings.Join(names, "; "))
	} else {
		s.Name = cmp.Or(names[0], s.Name)
	}
}

// Gather returns a submission for each student of a platform, and one for each other .ipynb or .go file.
// The book may be nil. Files with the names of lessons are not work.
func Gather(all []files.File, lessons []string, book *Gradebook, remark func(string, ...any)) (class []*Submission) {
	for _, p := range []platform{moodle{}, blackboard{}, canvas{}} { // the least ambiguous names first
		labels, doubt := p.labels(all, book.ifFrom(p))
		if doubt != "" {
			remark("%s", doubt)
		}
		var owners []string
		var unlabelled []files.File
		filesOf := map[string][]files.File{}
		for _, f := range all {
			l, isLabelled := labels[f.Path]
			if !isLabelled {
				unlabelled = append(unlabelled, f)
				continue
			}
			owner := l.download + l.account
			if filesOf[owner] == nil {
				owners = append(owners, owner)
			}
			filesOf[owner] = append(filesOf[owner], f)
		}
		for _, owner := range owners {
			class = append(class, latestAttempt(p, filesOf[owner], labels, lessons))
		}
		all = unlabelled
	}
	for _, f := range all {
		if why := files.NotWork(f.Name, lessons); why != "" && !f.Named && !f.IsMarkdownWorksheet() {
			remark("Not marked, since it is %s: %s", why, text.OneLine(f.Path))
			continue
		}
		f.Named = true
		class = append(class, &Submission{Path: f.Path, Files: []files.File{f}})
	}
	doubtDuplicatePaths(class)
	return class
}

// doubtDuplicatePaths handles an archive with two entries of one name, whose rows nobody could tell apart.
func doubtDuplicatePaths(class []*Submission) {
	first := map[string]*Submission{}
	for _, s := range class {
		if other := first[text.OneLine(s.Path)]; other != nil {
			const why = "another file has the same name. Rename one"
			s.doubt(why)
			other.doubt(why)
		}
		first[text.OneLine(s.Path)] = s
	}
}

// latestAttempt makes a submission of one student's files, without those that a later one replaces.
func latestAttempt(p platform, own []files.File, labels map[string]label, lessons []string) *Submission {
	slices.SortStableFunc(own, func(a, b files.File) int {
		return cmp.Or(labels[a.Path].attempt.Compare(labels[b.Path].attempt), labels[a.Path].upload-labels[b.Path].upload)
	})
	lastPath := own[len(own)-1].Path
	last := labels[lastPath]
	s := &Submission{platform: p, Path: lastPath, label: last, Name: last.name, ID: last.id}
	if last.late {
		s.Late = "late"
	}
	for i, f := range own {
		l := labels[f.Path]
		switch {
		case l.file == "":
			s.readReceipt(f)
		case slices.ContainsFunc(own[i+1:], func(later files.File) bool { return p.supersedes(labels[later.Path], l) }):
			s.Notes.Note(EarlierAttempt, filepath.Base(f.Path))
		default:
			f.Name, f.Named = l.file, false
			s.Files = append(s.Files, f)
			if files.NotWork(f.Name, lessons) == "" || f.IsMarkdownWorksheet() {
				s.Path, s.label = f.Path, l
			}
		}
		if l.doubt != "" {
			s.doubt("%s", l.doubt)
		}
	}
	return s
}

// Identify works out who was late and, given a gradebook, whose each submission is. The class must not be empty.
func Identify(class []*Submission, book *Gradebook, o Options, remark func(string, ...any)) error {
	if !o.Due.IsZero() && !setDeadline(class, o.Due) {
		return errors.New("--due is for Blackboard's archive: no other says when work was handed in")
	}
	if book != nil {
		if err := book.claim(class); err != nil {
			return fmt.Errorf("%s %w", o.Gradebook, err)
		}
	}
	if class[0].isPlain() { // Gather puts the plain files last
		return nil
	}
	advice, err := class[0].platform.advise(o)
	if advice != "" {
		remark("%s", advice)
	}
	return err
}
