package ipynb

import (
	"fmt"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"queenslab/internal/text"
)

// The limits on a notebook's data files.
const (
	MaxDataSize  = 8 << 20 // in bytes, of all together
	MaxDataFiles = 100
)

// DataFiles returns the contents of the files in or below dir that the notebook's code names
// in a string literal, as os.ReadFile("data/cities.csv") does. Their names are clean, and use slashes.
//
// They are published with the notebook, so pass the copy that readers get. Notebooks, Go
// source, hidden files, links and whatever is outside dir are never data.
func (nb *Notebook) DataFiles(dir string) (map[string][]byte, error) {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	files := map[string][]byte{}
	room := MaxDataSize
	for _, name := range nb.DataNames() {
		if !isPlainFile(folder, name) {
			continue
		}
		content, err := readAtMost(folder, name, room+1)
		if err != nil {
			return nil, fmt.Errorf("its data file %s cannot be read: %w", name, err)
		}
		if len(content) > room {
			return nil, fmt.Errorf("with %s, the data files that its code names pass the limit of %d MiB in all", name, MaxDataSize>>20)
		}
		if isNotebook(content) { // perhaps a master under another name
			continue
		}
		if len(files) == MaxDataFiles {
			return nil, fmt.Errorf("its code names more than the limit of %d data files", MaxDataFiles)
		}
		files[name] = content
		room -= len(content)
	}
	return files, nil
}

// isNotebook recognises one in JSON, and one in Markdown that has code or essays.
func isNotebook(content []byte) bool {
	_, err := Parse(content)
	decoded, _ := text.Decode(content) // what is not text is no notebook
	return err == nil || regexp.MustCompile("(?im)^(```+\\s*go\\b|<!--\\s*ESSAY )").Match(decoded)
}

// DataNames returns the string literals in the code that could name a data file, sorted and each once.
func (nb *Notebook) DataNames() []string {
	var names []string
	for _, c := range nb.Cells {
		if c.Type != "code" {
			continue
		}
		for _, literal := range stringLiterals(c.Source) {
			if name := path.Clean(literal); mayBeData(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func stringLiterals(code string) (values []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		switch _, kind, literal := s.Scan(); kind {
		case token.EOF:
			return values
		case token.STRING:
			if value, err := strconv.Unquote(literal); err == nil {
				values = append(values, value)
			}
		}
	}
}

func mayBeData(name string) bool {
	lower := strings.ToLower(name)
	hidden := strings.Contains("/"+name, "/.")
	// A backup such as master.ipynb~ or solution.go.bak holds the answers too.
	holdsCode := strings.Contains(lower, ".ipynb") || strings.Contains(strings.TrimRight(lower, "~")+".", ".go.")
	return filepath.IsLocal(name) && !strings.Contains(name, `\`) && !hidden && !holdsCode
}

// isPlainFile reports whether the name leads to a regular file, and through no link.
func isPlainFile(folder *os.Root, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		info, err := folder.Lstat(dir)
		if err != nil || !info.IsDir() {
			return false
		}
	}
	info, err := folder.Lstat(name)
	return err == nil && info.Mode().IsRegular()
}

func readAtMost(folder *os.Root, name string, size int) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, int64(size)))
}
