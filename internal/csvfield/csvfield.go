// Package csvfield writes text for a CSV file that will be opened in a spreadsheet.
package csvfield

import "strings"

// formulaStarts includes the full-width forms, which some spreadsheets accept.
const formulaStarts = "=+-@＝＋－＠"

// Text returns a field that no spreadsheet runs as a formula. It always quotes,
// unlike encoding/csv, for the spreadsheets that also split at semicolons.
func Text(text string) string {
	if start := strings.TrimSpace(text); start != strings.TrimLeft(start, formulaStarts) {
		text = "'" + text
	}
	return Quote(text)
}

// Quote returns a field in quotes.
func Quote(field string) string { return `"` + strings.ReplaceAll(field, `"`, `""`) + `"` }
