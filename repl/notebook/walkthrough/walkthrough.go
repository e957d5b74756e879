// Package walkthrough describes a notebook as the prompt sees it: text, code and outputs, in no file format.
//
// The formats belong to the packages under notebooks, which the prompt cannot import. So package main hands it a [Files].
package walkthrough

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// A Cell is Markdown, or else code for the yaegi engine.
type Cell struct {
	IsText  bool
	Source  string
	Outputs []Output
	Error   string // with which the code ended, if it failed
}

// An Output is printed text, or else a picture.
type Output struct {
	Stream string // "stdout" or "stderr"; empty for a picture
	Text   string
	Forms  map[string]any // of the picture, by MIME type
}

// Files reads and writes notebooks.
type Files interface {
	// Code returns the code cells of a file for which [IsNotebook] holds, in the order in which they count.
	// It leaves out checks, and the cells that are tagged as not to run or as meant to fail.
	Code(path string) ([]*source.Source, error)
	// Marshal returns the content for a file for which [IsNotebook] or [IsPage] holds, and remarks on what that leaves out.
	Marshal(ctx context.Context, path string, cells []Cell) (content []byte, remarks []string, err error)
}

// IsNotebook reports whether a file's name is that of a notebook.
func IsNotebook(path string) bool { return hasExtension(path, ".ipynb", ".md", ".markdown") }

// IsPage reports whether it is that of a web page.
func IsPage(path string) bool { return hasExtension(path, ".html", ".htm") }

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}
