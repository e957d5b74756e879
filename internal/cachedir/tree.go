package cachedir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Tree holds files' contents by slash-separated path.
type Tree map[string]string

// Hash names the files and their contents.
func (t Tree) Hash() string {
	h := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(h, "%q %d %s", name, len(t[name]), t[name])
	}
	return fmt.Sprintf("%.6x", h.Sum(nil))
}

// IsIn reports whether dir holds every file, unchanged.
func (t Tree) IsIn(dir string) bool {
	for name, want := range t {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
			return false
		}
	}
	return true
}

// WriteIn writes the files below dir. Scripts are made executable.
func (t Tree) WriteIn(dir string) error {
	for name, content := range t {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			return err
		}
	}
	return nil
}

// ReadSource returns the files at and below some paths, without tests and commands.
func ReadSource(repo fs.FS, paths []string) (Tree, error) {
	files := Tree{}
	for _, root := range paths {
		err := fs.WalkDir(repo, root, func(name string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case d.IsDir() && (d.Name() == "testdata" || name == "queens/cli"):
				return fs.SkipDir
			case d.IsDir() || strings.HasSuffix(name, "_test.go"):
				return nil
			}
			data, err := fs.ReadFile(repo, name)
			files[name] = string(data)
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, nil
}
