// Package ipynb reads and writes Jupyter notebooks of format 4.
//
// A notebook is kept as the JSON it was read from, and only outputs and
// execution counts can be changed. So metadata, attachments and fields that
// this package has never heard of survive a round trip.
package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"queenslab/internal/text"
)

// MaxSize is the size in bytes of the largest notebook that is read.
const MaxSize = 128 << 20

// A Notebook is a parsed .ipynb file.
type Notebook struct {
	Cells    []*Cell
	Language string // of its kernel, in lower case; empty if it names none
	fields   object
}

// A Cell is one cell of a notebook. Its fields are for reading: Marshal ignores
// changes to them, other than those made by SetOutputs.
type Cell struct {
	ID      string // empty in older notebooks
	Count   int    // its execution count, or 0
	Type    string // "code", "markdown" or "raw"
	Source  string // lines end in "\n"
	Tags    []string
	Outputs []Output

	fields      object
	origin      origin
	attachments map[string]Bundle // decoded when first asked for
}

type object = map[string]json.RawMessage

// ReadFile returns the bytes of a file that is small enough to be a notebook.
// Its errors leave it to the caller to name the file.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("no such file")
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.IsDir():
		return nil, errors.New("not a notebook: it is a folder; name the .ipynb or .md files in it")
	case !info.Mode().IsRegular():
		return nil, errors.New("not a notebook: it is not a regular file")
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	return data, errors.Unwrap(err)
}

// Parse reads a notebook in UTF-8, or in UTF-16 with a byte order mark.
func Parse(data []byte) (*Notebook, error) {
	nb, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("not a notebook: %w", err)
	}
	return nb, nil
}

func parse(data []byte) (*Notebook, error) {
	data, err := text.Decode(data)
	if err != nil || !utf8.Valid(data) { // a guess could change the text for good at the next write
		return nil, errors.New("it is not UTF-8 text")
	}
	nb := new(Notebook)
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(data, &nb.fields); {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")):
		return nil, errors.New("it is a web page; download the raw .ipynb file")
	case errors.As(err, &syntax):
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("invalid JSON on line %d: %w", line, err)
	case err != nil || nb.fields["nbformat"] == nil:
		return nil, errors.New(`it is JSON without an "nbformat" field`)
	case string(nb.fields["nbformat"]) != "4":
		return nil, fmt.Errorf(`it has format %.20s and only 4 is read; "jupyter nbconvert --to notebook" converts older ones`, nb.fields["nbformat"])
	}
	var cells []object
	if json.Unmarshal(nb.fields["cells"], &cells) != nil || cells == nil {
		return nil, errors.New(`"cells" is not a list of cells`)
	}
	for i, fields := range cells {
		cell, err := parseCell(fields)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		nb.Cells = append(nb.Cells, cell)
	}
	var metadata struct {
		Kernelspec   struct{ Language string }
		LanguageInfo struct{ Name string } `json:"language_info"`
	}
	_ = json.Unmarshal(nb.fields["metadata"], &metadata) // odd metadata only hides the language
	nb.Language = metadata.Kernelspec.Language
	if nb.Language == "" {
		nb.Language = metadata.LanguageInfo.Name
	}
	nb.Language = strings.ToLower(nb.Language)
	return nb, nil
}

func parseCell(fields object) (*Cell, error) {
	cell := &Cell{fields: fields}
	if json.Unmarshal(fields["cell_type"], &cell.Type) != nil || cell.Type == "" {
		return nil, errors.New(`it has no "cell_type"`)
	}
	_ = json.Unmarshal(fields["id"], &cell.ID)
	_ = json.Unmarshal(fields["execution_count"], &cell.Count) // both may be absent
	var source Text
	known := cell.Type == "code" || cell.Type == "markdown" || cell.Type == "raw" // the format asks nothing of a later kind
	if json.Unmarshal(fields["source"], &source) != nil && known {
		return nil, errors.New(`"source" is not text`)
	}
	cell.Source = strings.ReplaceAll(string(source), "\r\n", "\n")
	var metadata struct{ Tags []string }
	if raw, ok := fields["metadata"]; ok && json.Unmarshal(raw, &metadata) != nil {
		return nil, errors.New(`"metadata" is not an object whose "tags" are a list of words`)
	}
	cell.Tags = metadata.Tags
	if raw, ok := fields["outputs"]; ok && json.Unmarshal(raw, &cell.Outputs) != nil && known {
		return nil, errors.New(`"outputs" is not a list of outputs`)
	}
	return cell, nil
}

// HasTag reports whether the cell's metadata holds the tag.
func (c *Cell) HasTag(tag string) bool { return slices.Contains(c.Tags, tag) }

// SetOutputs records an execution of the cell. Count 0 means "never run".
func (c *Cell) SetOutputs(count int, outputs []Output) {
	c.Count, c.Outputs = count, outputs
	c.fields["outputs"] = encode(append([]Output{}, outputs...), "")
	c.fields["execution_count"] = encode(executionCount(count), "")
}

// Marshal lays the notebook out as Jupyter does, so that saving from either
// gives small differences.
func (nb *Notebook) Marshal() []byte {
	cells := make([]object, len(nb.Cells))
	for i, cell := range nb.Cells {
		cells[i] = cell.fields
	}
	nb.fields["cells"] = encode(cells, "")
	return encode(nb.fields, " ")
}

func encode(v any, indent string) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(v); err != nil {
		panic(err) // every value here was decoded from JSON
	}
	return buf.Bytes()
}
