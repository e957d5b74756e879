package files

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/nbfile"
)

var copyNumber = text.Pattern(`(?:-\d+| ?\(\d+\))(\.ipynb)$`)

// WithoutCopyNumber removes the number that Canvas or a browser adds to a second notebook of one name.
func WithoutCopyNumber(name string) string { return copyNumber().ReplaceAllString(name, "$1") }

// Extension returns a name's extension, in lower case.
func Extension(name string) string { return strings.ToLower(path.Ext(name)) }

// NotWork says why a file of this name is not marked. It returns "" for a file that is.
func NotWork(name string, lessons []string) string {
	switch {
	case slices.Contains(lessons, WithoutCopyNumber(name)):
		return "a lesson"
	case strings.HasSuffix(name, "_test.go"):
		return "a Go test"
	case Extension(name) != ".ipynb" && Extension(name) != ".go":
		return "neither a .ipynb nor a .go file"
	}
	return ""
}

// IsMarkdownWorksheet tells a worksheet that was handed out as Markdown from a README, which is not marked.
func (f File) IsMarkdownWorksheet() bool {
	if !nbfile.IsMarkdown(f.Name) {
		return false
	}
	content, _ := f.Read() // what cannot be read is no worksheet
	nb, err := nbfile.Parse(f.Name, content)
	if err != nil { // it is then reported as work that cannot be read
		return bytes.Contains(content, []byte("\n  "+mark.MetadataKey+":"))
	}
	return nb.Metadata(mark.MetadataKey) != nil
}

// Same reports whether two paths lead to one file, or would once it was made.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a != "" && b != "" && (filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB))
}

// Legible returns a name in UTF-8, with the accents joined that macOS stores apart. A name that
// is not UTF-8 is read in code page 437, as the zip format prescribes. That may give the wrong
// letters, but it never gives two files one name.
func Legible(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // it takes any byte
	}
	return norm.NFC.String(name)
}

// SafeName makes a file name that every system accepts.
func SafeName(name string) string {
	const longest = 240 // bytes
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(name[:min(len(name), longest)], ""))
}
