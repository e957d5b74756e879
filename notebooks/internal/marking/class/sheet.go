package class

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
)

// A sheet is a table from a spreadsheet. Each of its rows is as wide as its header.
type sheet struct {
	header []string
	rows   [][]string
	// decimalComma says that its fields were not separated by commas, so that a number may have one.
	decimalComma bool
}

// readSheet reads a table in any of the ways that spreadsheets save one as text.
func readSheet(path string) (*sheet, error) {
	data, err := ipynb.ReadFile(path)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(strings.TrimSuffix(err.Error(), "; name the .ipynb files in it"), "not a notebook: "))
	}
	data, err = text.Decode(data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not text: have the spreadsheet save it as CSV")
	}
	lines := strings.TrimLeft(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(asUTF8(data)), "\n")
	if first, rest, _ := strings.Cut(lines, "\n"); strings.HasPrefix(strings.Trim(first, `"`), "sep=") {
		lines = rest
	}
	s := new(sheet)
	for _, separator := range ",;\t" {
		r := csv.NewReader(strings.NewReader(lines))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes = separator, -1, true
		if rows, _ := r.ReadAll(); rows != nil && len(rows[0]) > len(s.header) { // lazy quotes leave no error
			s = &sheet{rows[0], rows[1:], separator != ','}
		}
	}
	s.rows = slices.DeleteFunc(s.rows, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })
	for i, heading := range s.header {
		s.header[i] = strings.TrimSpace(heading)
	}
	for i, row := range s.rows {
		s.rows[i] = append(row, make([]string, max(0, len(s.header)-len(row)))...)
		if len(row) > len(s.header) { // a spreadsheet would have made the headings as wide
			return nil, fmt.Errorf("the row of %.60q has more fields than the headings: put any value with a comma in quotes", row[0])
		}
	}
	return s, nil
}

// asUTF8 reads each byte that is not UTF-8 as Windows-1252. A file has both once
// a spreadsheet has taken our UTF-8 for that, and saved it with new words in it.
func asUTF8(data []byte) string {
	var decoded strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		decoded.WriteRune(r)
		data = data[size:]
	}
	return decoded.String()
}

// column returns the first with that heading, or -1.
func (s *sheet) column(heading string) int {
	return slices.IndexFunc(s.header, func(h string) bool { return strings.EqualFold(h, heading) })
}

// field returns "" if there is no such column.
func (s *sheet) field(row []string, heading string) string {
	if i := s.column(heading); i >= 0 && row != nil {
		return strings.TrimSpace(row[i])
	}
	return ""
}

// parseNumber takes a point or a comma before the fraction.
func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// number keeps to the two places that gradebooks do.
func number(marks float64) string {
	return strconv.FormatFloat(mark.Round(marks), 'f', -1, 64)
}

// pattern compiles on first use, so that the prompt's start-up does not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var wholeNumber = pattern(`^0*(\d+)(?:[.,]0+)?$`)

// identity is the same for an id before and after a spreadsheet has taken it for a number.
func identity(id string) string {
	return wholeNumber().ReplaceAllString(strings.ToLower(strings.Trim(id, " '")), "$1")
}

// formulaStarts includes the full-width forms, which some spreadsheets accept.
const formulaStarts = "=+-@＝＋－＠"

// csvText keeps a spreadsheet from running text as a formula. It always quotes,
// unlike encoding/csv, for the spreadsheets that also split at semicolons.
func csvText(text string) string {
	if start := strings.TrimSpace(text); start != strings.TrimLeft(start, formulaStarts) {
		text = "'" + text
	}
	return quoted(text)
}

func quoted(field string) string { return `"` + strings.ReplaceAll(field, `"`, `""`) + `"` }

// all reports whether every row's field in a column passes a test.
func (s *sheet) all(column int, passes func(field string) bool) bool {
	return !slices.ContainsFunc(s.rows, func(row []string) bool { return !passes(strings.TrimSpace(row[column])) })
}

// unguarded undoes what csvText did to text that starts like a formula.
func unguarded(field string) string {
	if rest, ok := strings.CutPrefix(field, "'"); ok && csvText(rest) == quoted(field) {
		return rest
	}
	return field
}

func (s *sheet) addColumn(heading string) {
	s.header = append(s.header, heading)
	for i := range s.rows {
		s.rows[i] = append(s.rows[i], "")
	}
}
