package grade

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/notebooks/internal/ipynb"
)

// wrongKinds are what a student might hand in by mistake.
var wrongKinds = []string{".7z", ".docx", ".gz", ".html", ".json", ".pdf", ".py", ".rar", ".tar", ".tgz", ".zip"}

// Find lists each named file, and the .ipynb and .go files below each named
// folder, once. In folders it passes over hidden files, Go tests, and files with
// one of the lessons' names. Unmarkable are the files there that may be work of
// another kind. The error tells of whatever it could not look at.
func Find(paths, lessons []string) (files []*Submission, unmarkable []string, err error) {
	seen := map[string]bool{}
	add := func(path string) {
		if absolute, _ := filepath.Abs(path); !seen[absolute] {
			seen[absolute], files = true, append(files, &Submission{Path: path, files: []file{{path, func() ([]byte, error) { return ipynb.ReadFile(path) }}}})
		}
	}
	complain := func(path string, cause error) {
		err = errors.Join(err, fmt.Errorf("%s: %w", oneLine(path), errors.Unwrap(cause)))
	}
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil {
			complain(root, err)
			continue
		} else if !info.IsDir() {
			add(root)
			continue
		}
		root += string(filepath.Separator) // so that a link to a folder is followed
		_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil {
				complain(path, err)
				return nil
			}
			name, extension := d.Name(), strings.ToLower(filepath.Ext(path))
			hidden := path != root && (strings.HasPrefix(name, ".") || name == "__MACOSX")
			switch {
			case d.IsDir() && hidden:
				return fs.SkipDir
			case d.IsDir() || hidden || strings.HasSuffix(name, "_test.go") || slices.Contains(lessons, name):
			case isWork(name):
				add(path)
			case slices.Contains(wrongKinds, extension):
				unmarkable = append(unmarkable, oneLine(path))
			}
			return nil
		})
	}
	return files, unmarkable, err
}

// FeedbackNames gives each file a name of its own: its path from the folder that
// holds them all, with .txt added.
func FeedbackNames(files []*Submission) ([]string, error) {
	names := make([]string, len(files))
	common := ""
	for i, file := range files {
		absolute, err := filepath.Abs(file.Path)
		if err != nil {
			return nil, err
		}
		if names[i] = absolute; i == 0 {
			common, _ = filepath.Split(absolute)
		}
		for !strings.HasPrefix(absolute, common) {
			common, _ = filepath.Split(common[:len(common)-1])
		}
	}
	for i := range names {
		names[i] = names[i][len(common):] + ".txt"
	}
	return names, nil
}
