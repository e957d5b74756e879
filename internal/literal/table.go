package literal

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Table is a slice of structs as text: a column for each field, and a row for each element.
type Table struct {
	Columns []Column
	Rows    [][]string
}

// A Column is a field.
type Column struct {
	Name    string
	Numeric bool
}

// ByMethod is a [Format.Special] for compiled values. It gives the text of an Error or String method.
func ByMethod(v Value) (text string, ok bool) {
	switch x := v.Raw().Interface().(type) {
	case error, fmt.Stringer:
		return fmt.Sprint(x), true // fmt survives a method that panics
	}
	return "", false
}

// Table tabulates a slice or array of structs, or of pointers to them, and reports whether v is one. Of a struct
// from another package it has the exported fields. If v is empty, it has no columns. Most limits the rows.
func (f Format) Table(v Value, most int) (t Table, ok bool) {
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		return Table{}, false
	}
	for i := range min(v.Raw().Len(), most) {
		element := v.Index(i)
		if element.Kind() == reflect.Pointer && !IsNil(element) {
			element = element.Elem()
		}
		if element.Kind() != reflect.Struct {
			return Table{}, false
		}
		var row []string
		t.Columns = t.Columns[:0]
		for j := range element.Raw().NumField() {
			if name, field := element.Field(j); name != "_" && (token.IsExported(name) || !isForeign(element)) {
				text, numeric := f.cell(field)
				row, t.Columns = append(row, text), append(t.Columns, Column{name, numeric})
			}
		}
		if row == nil {
			return Table{}, false
		}
		t.Rows = append(t.Rows, row)
	}
	return t, true
}

// isForeign reports whether the name of a value's type starts with that of a package.
func isForeign(v Value) bool {
	pkg, _, found := strings.Cut(v.TypeName(), ".")
	return found && token.IsIdentifier(pkg)
}

func (f Format) cell(v Value) (text string, numeric bool) {
	if f.Special != nil && !IsNil(v) {
		if text, ok := f.Special(v); ok {
			return text, false
		}
	}
	if v.Kind() == reflect.String {
		return v.Raw().String(), false
	}
	return f.Write(v), reflect.Int <= v.Kind() && v.Kind() <= reflect.Float64
}

// Lines aligns the table, under its headings. Clean makes a cell fit to print on one line.
func (t Table) Lines(clean func(string) string) (lines []string) {
	var headings []string
	for _, column := range t.Columns {
		headings = append(headings, column.Name)
	}
	rows := slices.Concat([][]string{headings}, t.Rows)
	lines = make([]string, len(rows))
	for j, column := range t.Columns {
		cells, width := make([]string, len(rows)), 0
		for i, row := range rows {
			cells[i] = clean(row[j])
			width = max(width, utf8.RuneCountInString(cells[i]))
		}
		if !column.Numeric {
			width = -width // aligned to the left
		}
		for i, cell := range cells {
			lines[i] += fmt.Sprintf("%*s  ", width, cell)
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}
