package class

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
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"queenslab/notebooks/internal/ipynb"
)

// maxEntries is the most files that an archive may hold.
const maxEntries = 20_000

// A search finds the files in some folders and archives.
type search struct {
	own      []string // the teacher's files, such as the master
	feedback string   // the folder of earlier feedback

	err      error // tells of whatever could not be looked at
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

// close lets go of the archives, once the submissions are marked.
func (s *search) close() {
	for _, archive := range s.archives {
		_ = archive.Close() // it was only read
	}
}

func (s *search) files(paths []string) (files []file) {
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

func (s *search) complain(path string, cause error) {
	s.err = errors.Join(s.err, fmt.Errorf("%s: %w", oneLine(path), cause))
}

func (s *search) isNew(path string) bool {
	absolute, _ := filepath.Abs(path)
	isNew := !s.seen[absolute]
	s.seen[absolute] = true
	return isNew
}

func (s *search) isOwn(path string) bool {
	absolute, _ := filepath.Abs(path)
	feedback, _ := filepath.Abs(s.feedback)
	return s.feedback != "" && extension(path) == ".txt" && strings.HasPrefix(absolute, feedback+string(filepath.Separator)) ||
		slices.ContainsFunc(s.own, func(own string) bool { return sameFile(own, path) })
}

// sameFile reports whether two names lead to one file, or would once it was made.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a != "" && b != "" && (filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB))
}

func onDisk(path string, named bool) file {
	shown := legible(path)
	return file{shown, filepath.Base(shown), named, func() ([]byte, error) { return ipynb.ReadFile(path) }}
}

// legible reads a name that is not UTF-8 in the code page that the zip format prescribes. That
// may be the wrong letters, but never the same ones for two names. Accents are joined, as macOS parts them.
func legible(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // it takes any byte
	}
	return norm.NFC.String(name)
}

// isHidden reports whether a name is one that systems and editors leave about.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini"
}

func (s *search) below(root string) (files []file) {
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

func (s *search) within(name string) (files []file) {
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
		name := path.Clean("/" + strings.ReplaceAll(legible(entry.Name), `\`, "/"))
		if !entry.Mode().IsDir() && !slices.ContainsFunc(strings.Split(name, "/"), isHidden) {
			files = append(files, file{path: legible(root) + name, name: path.Base(name), read: func() ([]byte, error) { return inflate(entry) }})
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
