package grade

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"queenslab/notebooks/internal/client"
	"queenslab/notebooks/internal/ipynb"
)

const (
	// worksheetVersion is the newest that is understood. A worksheet gives its own
	// in a cell tag, such as worksheet-1.
	worksheetVersion = 1
	maxCode          = 1 << 20
)

// A submission is what matters of one student's file.
type submission struct {
	decls       []*decl // in the file's order
	imports     []imported
	notebook    bool
	explanation string
}

func readSubmission(path string) (*submission, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".go" && extension != ".ipynb" {
		return nil, errors.New("it is neither a .ipynb nor a .go file")
	}
	data, err := ipynb.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if extension == ".go" {
		return parseGo(data)
	}
	return parseNotebook(data)
}

var errTooMuchCode = fmt.Errorf("it holds more than the limit of %d MiB of code", maxCode>>20)

func parseGo(data []byte) (*submission, error) {
	if len(data) > maxCode {
		return nil, errTooMuchCode
	}
	// Stray bytes, as from a comment saved in Latin-1, become U+FFFD.
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	s := new(submission)
	s.addCode(0, packageClause().ReplaceAllString(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), ""))
	s.explanation = s.text("Explanation")
	return s, nil
}

func parseNotebook(data []byte) (*submission, error) {
	nb, err := ipynb.Parse(data)
	if err == nil {
		err = client.Runnable(nb)
	}
	if err != nil {
		return nil, err
	}
	s, size := &submission{notebook: true, explanation: explanation(nb.Cells)}, 0
	for i, cell := range nb.Cells {
		for _, tag := range cell.Tags {
			if rest, ok := strings.CutPrefix(tag, "worksheet-"); ok {
				if version, _ := strconv.Atoi(rest); version > worksheetVersion {
					return nil, fmt.Errorf("it is version %d of the worksheet, which needs a newer queenslab", version)
				}
			}
		}
		if cell.Type == "code" {
			if size += len(cell.Source); size > maxCode {
				return nil, errTooMuchCode
			}
			s.addCode(i+1, declarationsOf(cell.Source))
		}
	}
	return s, nil
}

var (
	packageClause = pattern(`(?m)^[ \t]*package[ \t]+[\pL\pN_]+;?`)
	// From such a line on, a cell is the body of main, or is not Go at all.
	startOfMain = pattern(`(?m)^(//gonb:)?(%%|%main)`)
	// GoNB's commands and shell lines, which a backslash continues.
	specialLine = pattern(`(?m)^(//gonb:)?[%!](.*\\\n)*.*`)
)

// declarationsOf returns the Go that a cell declares, on the same lines.
func declarationsOf(cell string) string {
	if at := startOfMain().FindStringIndex(cell); at != nil {
		cell = cell[:at[0]]
	}
	cell = specialLine().ReplaceAllStringFunc(cell, func(lines string) string { return strings.Repeat("\n", strings.Count(lines, "\n")) })
	return packageClause().ReplaceAllString(cell, "")
}

const (
	explanationHeading     = "### Your explanation"
	explanationPlaceholder = "*Double-click here, and replace this sentence with your answer.*"
)

// explanation returns the text of the cell for the scope question's answer, and
// of any text cells that the student added straight below it.
func explanation(cells []*ipynb.Cell) string {
	start := slices.IndexFunc(cells, func(c *ipynb.Cell) bool {
		return c.HasTag("explanation") || strings.HasPrefix(c.Source, explanationHeading)
	})
	if start < 0 {
		return ""
	}
	text := cells[start].Source
	for _, cell := range cells[start+1:] {
		if cell.Type == "code" || strings.HasPrefix(cell.Source, "# ") || strings.HasPrefix(cell.Source, "## ") {
			break
		}
		text += "\n\n" + cell.Source
	}
	return strings.TrimSpace(strings.NewReplacer(explanationHeading, "", explanationPlaceholder, "").Replace(text))
}

// text returns the last string literal, other than "", that the name was declared as.
func (s *submission) text(name string) string {
	for _, d := range slices.Backward(s.decls) {
		group, ok := d.syntax.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			if v, ok := spec.(*ast.ValueSpec); ok && v.Names[0].Name == name && len(v.Values) > 0 {
				if literal, ok := v.Values[0].(*ast.BasicLit); ok && literal.Kind == token.STRING && literal.Value != `""` {
					text, _ := strconv.Unquote(literal.Value) // it has been parsed
					return strings.TrimSpace(text)
				}
			}
		}
	}
	return ""
}
