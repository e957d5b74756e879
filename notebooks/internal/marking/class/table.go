package class

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// printable removes what could drive a terminal, or reorder the text around it.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func oneLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(printable(text), "\n", " "), "\t", " ")
}

// student is the platform's name for them, or else their own.
func (r *row) student() string { return oneLine(fmt.Sprintf("%.200s", cmp.Or(r.name, r.Student))) }

func (r *row) marks() (marks []string) {
	for _, q := range r.Questions {
		marks = append(marks, number(q.Marks))
	}
	return marks
}

// finalText is empty if the final mark is not certain.
func (r *row) finalText() string {
	if final, isCertain := r.final(); isCertain {
		return number(final)
	}
	return ""
}

// remarks are all the notes, for the teacher. Only they are parted by semicolons, so that the ledger can tell them again.
func (r *row) remarks() string {
	var notes []string
	for _, n := range slices.Concat(r.Notes, r.alike) {
		notes = append(notes, strings.ReplaceAll(n.String(), "; ", ", "))
	}
	return oneLine(strings.Join(notes, "; "))
}

// table lays the marks out for a terminal, with a line below for each row that needs a look.
func table(rows []*row) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	writeLine := func(fields ...string) { fmt.Fprintln(w, strings.Join(fields, "\t")) }
	headings, maxima := []string{"file", "student"}, []string{"(out of)", ""}
	for _, q := range rows[0].Questions {
		headings = append(headings, q.Name)
		maxima = append(maxima, number(q.OutOf))
	}
	writeLine(append(headings, "total")...)
	writeLine(append(maxima, number(rows[0].OutOf()))...)
	needALook := ""
	for _, r := range rows {
		total := number(r.Total())
		if !r.Unread && !r.Certain() || r.Has(notCertain) {
			total += "?"
		}
		writeLine(slices.Concat([]string{oneLine(r.path), r.student()}, r.marks(), []string{total})...)
		if remarks := strings.Trim(oneLine(r.late)+"; "+r.remarks(), "; "); remarks != "" {
			needALook += oneLine(r.path) + " - " + remarks + "\n"
		}
	}
	_ = w.Flush() // a Builder takes everything
	if needALook != "" {
		b.WriteString("\n" + needALook)
	}
	return b.String()
}
