// Package files finds students' files in folders and zip archives. An archive is read in place and never unpacked.
package files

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

	"queenslab/internal/text"
	"queenslab/notebooks/internal/ipynb"
)

// maxEntries is the most files that an archive may hold.
const maxEntries = 20_000

// A Search lists the files in some folders and archives, each once.
type Search struct {
	Ignore   []string // the teacher's own files, such as the master
	Feedback string   // the folder of earlier feedback, whose text files are ignored
	Err      error    // joins an error for each path that could not be read

	seen     map[string]bool
	archives []io.Closer
}

// A File is on the disk or in an archive.
type File struct {
	Path  string // for display; an archive counts as a folder
	Name  string // as the student called it
	Named bool   // it was named on the command line, so it is marked whatever its extension
	Read  func() ([]byte, error)
}

// Close closes the archives, once the submissions are marked.
func (s *Search) Close() {
	for _, archive := range s.archives {
		_ = archive.Close() // it was only read
	}
}

// Find returns the files at or below the paths. It goes on past a path that it cannot read, and records that in s.Err.
func (s *Search) Find(paths []string) (files []File) {
	s.seen = map[string]bool{}
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case err != nil:
			s.fail(root, errors.Unwrap(err))
		case info.IsDir():
			files = append(files, s.walk(root)...)
		case !s.isNew(root):
		case Extension(root) == ".zip" && info.Mode().IsRegular():
			files = append(files, s.openArchive(root)...)
		default:
			files = append(files, onDisk(root, true))
		}
	}
	return files
}

func (s *Search) fail(path string, cause error) {
	s.Err = errors.Join(s.Err, fmt.Errorf("%s: %w", text.OneLine(path), cause))
}

func (s *Search) isNew(path string) bool {
	absolute, _ := filepath.Abs(path)
	isNew := !s.seen[absolute]
	s.seen[absolute] = true
	return isNew
}

func (s *Search) isIgnored(path string) bool {
	absolute, _ := filepath.Abs(path)
	feedback, _ := filepath.Abs(s.Feedback)
	return s.Feedback != "" && Extension(path) == ".txt" && strings.HasPrefix(absolute, feedback+string(filepath.Separator)) ||
		slices.ContainsFunc(s.Ignore, func(own string) bool { return Same(own, path) })
}

func onDisk(path string, named bool) File {
	shown := Legible(path)
	return File{shown, filepath.Base(shown), named, func() ([]byte, error) { return ipynb.ReadFile(path) }}
}

// isHidden reports whether a name is one that systems and editors leave about.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini"
}

func (s *Search) walk(root string) (files []File) {
	root += string(filepath.Separator) // so that a link to a folder is followed
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch hidden := path != root && err == nil && isHidden(d.Name()); {
		case err != nil:
			s.fail(path, errors.Unwrap(err))
		case d.IsDir() && hidden:
			return fs.SkipDir
		case !d.IsDir() && !hidden && !s.isIgnored(path) && s.isNew(path):
			files = append(files, onDisk(path, false))
		}
		return nil
	})
	return files
}

func (s *Search) openArchive(name string) (files []File) {
	archive, err := zip.OpenReader(name)
	if err == nil {
		s.archives = append(s.archives, archive)
		files, err = entries(name, &archive.Reader)
	}
	if err != nil {
		s.fail(name, unzipFailure(err))
	}
	return files
}

// Unzip returns the files in a student's own archive.
func (f File) Unzip() ([]File, error) {
	data, err := f.Read()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unzipFailure(err)
	}
	return entries(f.Path, archive)
}

func unzipFailure(err error) error {
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("it is not a whole zip archive")
	}
	return err
}

func entries(root string, archive *zip.Reader) (files []File, err error) {
	if len(archive.File) > maxEntries {
		return nil, fmt.Errorf("it holds more than the limit of %d files", maxEntries)
	}
	for _, entry := range archive.File {
		// Rooted and cleaned, no name leads out of the archive.
		name := path.Clean("/" + strings.ReplaceAll(Legible(entry.Name), `\`, "/"))
		if !entry.Mode().IsDir() && !slices.ContainsFunc(strings.Split(name, "/"), isHidden) {
			files = append(files, File{Path: Legible(root) + name, Name: path.Base(name), Read: func() ([]byte, error) { return inflate(entry) }})
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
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
