// Package nbfile reads and writes a notebook in either of its forms: Jupyter's JSON, or
// Markdown in Jupytext's format 1.3. A file's extension says which it is.
//
// In Markdown, a fenced go block is a code cell, and what stands between two of those is text:
//
//	Some text. Two blank lines would start another text cell.
//
//	```go tags=["hide-input"]
//	func double(n int) int { return 2 * n }
//	```
//
//	<!-- #region -->
//	A region is one text cell, whatever it holds.
//	<!-- #endregion -->
//
// We differ from Jupytext in one way on purpose: a block in another language is text, where
// Jupytext would make a cell that runs it. Markdown holds no outputs.
//
// This is apart from package ipynb so that the live pages' runtime links no YAML parser.
package nbfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"queenslab/notebooks/internal/ipynb"
)

// IsMarkdown reports whether a file of this name is in Markdown.
func IsMarkdown(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".md" || extension == ".markdown"
}

// Open reads a notebook's file. Its errors leave it to the caller to name the file.
func Open(path string) (*ipynb.Notebook, error) {
	content, err := ipynb.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content)
}

// Parse reads the content of a file of the given name.
func Parse(name string, content []byte) (*ipynb.Notebook, error) {
	if IsMarkdown(name) {
		return parseMarkdown(content)
	}
	return ipynb.Parse(content)
}

// Marshal returns the content for a file of the given name.
func Marshal(name string, nb *ipynb.Notebook) ([]byte, error) {
	if IsMarkdown(name) {
		return marshalMarkdown(nb)
	}
	return nb.Marshal(), nil
}

// cellReference matches "cell 3:2", "cell 3: line 2:", "cell 3:" and the "cell 3 (" of a failure.
var cellReference = regexp.MustCompile(`\bcell (\d+)(?::(\d+)|: line (\d+)|(:| \())`)

// WithFileLines rewords a message about a notebook that was read from Markdown. Its
// author sees lines and no cells, so "cell 3:2" becomes "tour.md:41", and "cell 3" becomes "line 40".
func WithFileLines(message, path string, nb *ipynb.Notebook) string {
	return cellReference.ReplaceAllStringFunc(message, func(reference string) string {
		parts := cellReference.FindStringSubmatch(reference)
		position, _ := strconv.Atoi(parts[1])
		if position < 1 || position > len(nb.Cells) || nb.Cells[position-1].FileLine(1) == 0 {
			return reference
		}
		n, _ := strconv.Atoi(parts[2] + parts[3])
		line := nb.Cells[position-1].FileLine(max(n, 1))
		switch {
		case parts[2] != "":
			return fmt.Sprintf("%s:%d", path, line)
		case parts[4] == " (":
			return fmt.Sprintf("the cell at line %d (", line)
		}
		return fmt.Sprintf("line %d%s", line, parts[4])
	})
}
