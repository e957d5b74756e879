package grade

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/notebooks/internal/ipynb"
)

// maxEntries is the most files that an archive may hold.
const maxEntries = 20_000

// A Search finds the submissions among some files, folders and archives.
type Search struct {
	Lessons  []string // the names of files that are not work
	Own      []string // the teacher's files, such as the master
	Feedback string   // the folder of earlier feedback

	// PassedOver tells of each file that belongs to no submission.
	PassedOver []string
	// Err tells of whatever could not be looked at.
	Err error

	seen     map[string]bool
	archives []io.Closer
}

// A file is on the disk or in an archive, which is never unpacked.
type file struct {
	path  string // to show
	name  string // as the student called it
	named bool   // on the command line, so it is marked whatever it is called
	read  func() ([]byte, error)
}

// Close lets go of the archives, once the submissions are marked.
func (s *Search) Close() {
	for _, archive := range s.archives {
		_ = archive.Close() // it was only read
	}
}

// Class returns a submission for each student of a platform, and for each other .ipynb or .go file.
func (s *Search) Class(paths []string) []*Submission {
	class, rest := byStudent(s.files(paths))
	for _, sub := range class {
		sub.lessons = s.Lessons
	}
	for _, f := range rest {
		if why := notWork(f.name, s.Lessons); why == "" || f.named {
			f.named = true
			class = append(class, &Submission{Path: f.path, files: []file{f}})
		} else {
			s.PassedOver = append(s.PassedOver, oneLine(fmt.Sprintf("Not marked, since it is %s: %s", why, f.path)))
		}
	}
	return class
}

// Together returns all the files as one submission, even if there are none.
func (s *Search) Together(paths []string) *Submission {
	sub := &Submission{Path: strings.Join(paths, ", "), files: s.files(paths), lessons: s.Lessons}
	if len(sub.files) == 1 {
		sub.Path = sub.files[0].path
	}
	return sub
}

func (s *Search) files(paths []string) (files []file) {
	s.seen = map[string]bool{}
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case err != nil:
			s.complain(root, errors.Unwrap(err))
		case info.IsDir():
			files = append(files, s.below(root)...)
		case !s.isNew(root):
		case extension(root) == ".zip" && info.Mode().IsRegular():
			files = append(files, s.within(root)...)
		default:
			files = append(files, onDisk(root, true))
		}
	}
	return files
}

func (s *Search) complain(path string, cause error) {
	s.Err = errors.Join(s.Err, fmt.Errorf("%s: %w", oneLine(path), cause))
}

func (s *Search) isNew(path string) bool {
	absolute, _ := filepath.Abs(path)
	defer func() { s.seen[absolute] = true }()
	return !s.seen[absolute]
}

func (s *Search) isOwn(path string) bool {
	absolute, _ := filepath.Abs(path)
	feedback, _ := filepath.Abs(s.Feedback)
	return s.Feedback != "" && extension(path) == ".txt" && strings.HasPrefix(absolute, feedback+string(filepath.Separator)) ||
		slices.ContainsFunc(s.Own, func(own string) bool { return SameFile(own, path) })
}

// SameFile reports whether two names lead to one file, or would once it was made.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a != "" && b != "" && (filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB))
}

func onDisk(path string, named bool) file {
	return file{path, filepath.Base(path), named, func() ([]byte, error) { return ipynb.ReadFile(path) }}
}

// isHidden reports whether a name is one that systems and editors leave about.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini"
}

func (s *Search) below(root string) (files []file) {
	root += string(filepath.Separator) // so that a link to a folder is followed
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch hidden := path != root && err == nil && isHidden(d.Name()); {
		case err != nil:
			s.complain(path, errors.Unwrap(err))
		case d.IsDir() && hidden:
			return fs.SkipDir
		case !d.IsDir() && !hidden && !s.isOwn(path) && s.isNew(path):
			files = append(files, onDisk(path, false))
		}
		return nil
	})
	return files
}

func (s *Search) within(name string) (files []file) {
	archive, err := zip.OpenReader(name)
	if err == nil {
		s.archives = append(s.archives, archive)
		files, err = entries(name, &archive.Reader)
	}
	if err != nil {
		s.complain(name, unzipFailure(err))
	}
	return files
}

// unzipped returns the files in a student's own archive.
func (f file) unzipped() ([]file, error) {
	data, err := f.read()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unzipFailure(err)
	}
	return entries(f.path, archive)
}

func unzipFailure(err error) error {
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("it is not a whole zip archive")
	}
	return err
}

func entries(root string, archive *zip.Reader) (files []file, err error) {
	if len(archive.File) > maxEntries {
		return nil, fmt.Errorf("it holds more than the limit of %d files", maxEntries)
	}
	for _, entry := range archive.File {
		// Rooted and cleaned, no name leads out of the archive.
		name := path.Clean("/" + strings.ReplaceAll(strings.ToValidUTF8(entry.Name, "_"), `\`, "/"))
		if !entry.Mode().IsDir() && !slices.ContainsFunc(strings.Split(name, "/"), isHidden) {
			files = append(files, file{path: root + name, name: path.Base(name), read: func() ([]byte, error) { return inflate(entry) }})
		}
	}
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	return files, nil
}

func inflate(entry *zip.File) ([]byte, error) {
	const encrypted = 1
	switch {
	case entry.UncompressedSize64 > ipynb.MaxSize: // package zip holds it to this size
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", ipynb.MaxSize>>20)
	case entry.Flags&encrypted != 0:
		return nil, errors.New("it needs a password")
	case entry.Mode()&fs.ModeSymlink != 0:
		return nil, errors.New("it is a link, and not the file itself")
	}
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(r)
	return data, errors.Join(err, r.Close())
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// notWork says why a file of this name is not marked, or returns "".
func notWork(name string, lessons []string) string {
	switch {
	case slices.Contains(lessons, firstCopy(name)):
		return "a lesson"
	case strings.HasSuffix(name, "_test.go"):
		return "a Go test"
	case extension(name) != ".ipynb" && extension(name) != ".go":
		return "neither a .ipynb nor a .go file"
	}
	return ""
}

// FeedbackNames gives each submission a file name of its own. That of a plain
// file is its path from the folder that holds them all, with .txt added.
func FeedbackNames(class []*Submission) []string {
	paths := make([][]string, len(class))
	var common []string
	for i, s := range class {
		if s.Platform != nil {
			continue
		}
		absolute, _ := filepath.Abs(s.Path) // with no working folder, nothing would have been found
		paths[i] = strings.Split(filepath.ToSlash(absolute), "/")
		if common == nil {
			common = paths[i]
		}
		shared := 0
		for shared < min(len(common), len(paths[i])-1) && common[shared] == paths[i][shared] {
			shared++
		}
		common = common[:shared]
	}
	names, taken := make([]string, len(class)), map[string]bool{}
	for i, s := range class {
		parts := []string{s.Name + "_" + s.ID}
		if s.Platform == nil {
			parts = slices.Clone(paths[i][len(common):])
		}
		for j, part := range parts {
			const longest = 240 // bytes
			part = strings.ToValidUTF8(part[:min(len(part), longest)], "")
			parts[j] = strings.Map(func(r rune) rune {
				if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
					return '_'
				}
				return r
			}, part)
		}
		stem := filepath.Join(parts...)
		names[i] = stem + ".txt"
		for n := 2; taken[strings.ToLower(names[i])]; n++ {
			names[i] = fmt.Sprintf("%s-%d.txt", stem, n)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}
