// Package spreadsheet reads CSV files as spreadsheets save them, and writes fields that spreadsheets read safely.
package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"queenslab/internal/csvfield"
	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/mark"
)

// A Table is a spreadsheet's first line and the rows below it. Each row is as wide as the header.
type Table struct {
	Header []string
	Rows   [][]string
	// DecimalComma says that the fields were not separated by commas, so a number may contain one.
	DecimalComma bool
}

// ByteOrderMark makes Excel read a file as UTF-8, and not in the local code page.
const ByteOrderMark = "\ufeff"

const maxSize = 128 << 20

// readText returns a file's content in UTF-8. Its errors leave it to the caller to name the file.
func readText(path string) (string, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return "", fmt.Errorf("it is larger than the limit of %d MiB", maxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	data, err = text.Decode(data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("it is not text: have the spreadsheet save it as CSV")
	}
	if !utf8.Valid(data) { // Excel's plain "CSV" format
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	return string(data), err
}

// Read reads a table whose fields are separated by commas, semicolons or tabs.
func Read(path string) (*Table, error) {
	content, err := readText(path)
	if err != nil {
		return nil, err
	}
	lines := strings.TrimLeft(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), "\n")
	if first, rest, _ := strings.Cut(lines, "\n"); strings.HasPrefix(strings.Trim(first, `"`), "sep=") {
		lines = rest
	}
	t := new(Table)
	for _, separator := range ",;\t" {
		r := csv.NewReader(strings.NewReader(lines))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes = separator, -1, true
		if rows, _ := r.ReadAll(); rows != nil && len(rows[0]) > len(t.Header) { // lazy quotes leave no error
			t = &Table{rows[0], rows[1:], separator != ','}
		}
	}
	t.Rows = slices.DeleteFunc(t.Rows, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })
	for i, heading := range t.Header {
		t.Header[i] = strings.TrimSpace(heading)
	}
	for i, row := range t.Rows {
		t.Rows[i] = append(row, make([]string, max(0, len(t.Header)-len(row)))...)
		if len(row) > len(t.Header) { // a spreadsheet would have made the headings as wide
			return nil, fmt.Errorf("the row of %.60q has more fields than the headings: put any value with a comma in quotes", row[0])
		}
	}
	return t, nil
}

// Column returns the index of the first column with that heading, in any case, or -1.
func (t *Table) Column(heading string) int {
	return slices.IndexFunc(t.Header, func(h string) bool { return strings.EqualFold(h, heading) })
}

// Field returns a row's trimmed value under a heading, or "" if there is no such column.
func (t *Table) Field(row []string, heading string) string {
	if i := t.Column(heading); i >= 0 && row != nil {
		return strings.TrimSpace(row[i])
	}
	return ""
}

// ParseNumber accepts a point or a comma before the fraction.
func ParseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// Number formats a mark to at most two decimal places, as gradebooks do.
func Number(marks float64) string {
	return strconv.FormatFloat(mark.Round(marks), 'f', -1, 64)
}

var wholeNumber = text.Pattern(`^0*(\d+)(?:[.,]0+)?$`)

// NormalID returns the same for an id before and after a spreadsheet has taken it for a number: 007, 7 and 7.0 all give 7.
func NormalID(id string) string {
	return wholeNumber().ReplaceAllString(strings.ToLower(strings.Trim(id, " '")), "$1")
}

// All reports whether every row's field in a column passes a test.
func (t *Table) All(column int, passes func(field string) bool) bool {
	return !slices.ContainsFunc(t.Rows, func(row []string) bool { return !passes(strings.TrimSpace(row[column])) })
}

// Unescape removes the apostrophe that [csvfield.Text] put before text that starts like a formula.
func Unescape(field string) string {
	if rest, ok := strings.CutPrefix(field, "'"); ok && csvfield.Text(rest) == csvfield.Quote(field) {
		return rest
	}
	return field
}

// AddColumn adds an empty column at the right.
func (t *Table) AddColumn(heading string) {
	t.Header = append(t.Header, heading)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], "")
	}
}
