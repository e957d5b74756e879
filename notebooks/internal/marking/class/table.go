package class

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
)

// table lays the marks out for a terminal, with a line below for each row that needs a look.
func table(rows []*marksheet.Row) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	writeLine := func(fields ...string) { fmt.Fprintln(w, strings.Join(fields, "\t")) }
	headings, maxima := []string{"file", "student"}, []string{"(out of)", ""}
	for _, q := range rows[0].Questions {
		headings = append(headings, q.Name)
		maxima = append(maxima, spreadsheet.Number(q.OutOf))
	}
	writeLine(append(headings, "total")...)
	writeLine(append(maxima, spreadsheet.Number(rows[0].OutOf()))...)
	needALook := ""
	for _, r := range rows {
		total := spreadsheet.Number(r.Total())
		if !r.Unread && !r.Certain() || r.IsInDoubt() {
			total += "?"
		}
		writeLine(slices.Concat([]string{r.Path(), r.Name()}, r.Marks(), []string{total})...)
		if remarks := r.Remarks(); remarks != "" {
			needALook += r.Path() + " - " + remarks + "\n"
		}
	}
	_ = w.Flush() // a Builder takes everything
	if needALook != "" {
		b.WriteString("\n" + needALook)
	}
	return b.String()
}
