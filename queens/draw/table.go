package draw

import (
	"errors"
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"queenslab/internal/csvfield"
	"queenslab/internal/literal"
	"queenslab/queens/draw/figure"
)

const maxTableRows = 500 // drawn; a CSV file has them all

// Table draws a slice of structs, or of pointers to them, with a column for each field. A field that
// has a String method is shown by that. It draws the first 500 rows, and panics if rows is anything else.
func Table(rows any) Picture {
	t, ok := rows.(literal.Table) // as the evaluator hands them over
	if !ok && rows != nil {
		t, ok = literal.Format{Bare: true, Special: literal.ByMethod}.Table(literal.Of(rows), math.MaxInt)
	}
	if !ok {
		panic("draw.Table: the rows must be a slice of structs that have fields, or of pointers to them that are not nil")
	}
	p := notice("The table has no rows.")
	if len(t.Rows) > 0 {
		shown := literal.Table{Columns: t.Columns, Rows: t.Rows[:min(len(t.Rows), maxTableRows)]}
		p = Picture{body: func() string { return tableHTML(shown) }}
		if len(t.Rows) > maxTableRows {
			p.caption = fmt.Sprintf("Cut short: these are the first %d of %s rows.", maxTableRows, figure.Grouped(len(t.Rows)))
		}
		p.text = lines(strings.Join(shown.Lines(oneLine), "\n"), p.caption)
	}
	p.table = &t
	return p
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func tableHTML(t literal.Table) string {
	var out strings.Builder
	cell := func(tag string, column literal.Column, text string) {
		align := "left"
		if column.Numeric {
			align = "right"
		}
		fmt.Fprintf(&out, `<%s style="text-align:%s;padding:2px 10px;border-bottom:1px solid rgba(133,139,148,0.35)">%s</%[1]s>`, tag, align, html.EscapeString(oneLine(text)))
	}
	out.WriteString(`<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:0"><tr>`)
	for _, column := range t.Columns {
		cell("th", column, column.Name)
	}
	for _, row := range t.Rows {
		out.WriteString("</tr><tr>")
		for j, text := range row {
			cell("td", t.Columns[j], text)
		}
	}
	return out.String() + "</tr></table></div>"
}

// CSV returns all the rows of a [Table] as comma-separated values, below the names of the fields.
// Text that a spreadsheet would run as a formula gets an apostrophe. It is an error if p is another kind of picture.
func (p Picture) CSV() (string, error) {
	if p.table == nil {
		return "", errors.New("draw: only a picture made by draw.Table can be written as CSV")
	}
	var out strings.Builder
	fields := make([]string, len(p.table.Columns))
	for j, column := range p.table.Columns {
		fields[j] = column.Name
	}
	out.WriteString(strings.Join(fields, ",") + "\n")
	for _, row := range p.table.Rows {
		for j, text := range row {
			fields[j] = text
			if !p.table.Columns[j].Numeric {
				fields[j] = csvfield.Text(text)
			}
		}
		out.WriteString(strings.Join(fields, ",") + "\n")
	}
	return out.String(), nil
}

// SaveCSV writes a [Table] to a file. The name must end in .csv, and a file that has it is replaced.
func SaveCSV(name string, table Picture) error {
	if !strings.EqualFold(filepath.Ext(name), ".csv") {
		return fmt.Errorf("draw.SaveCSV: the name %q does not end in .csv", name)
	}
	text, err := table.CSV()
	if err != nil {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o666)
}
