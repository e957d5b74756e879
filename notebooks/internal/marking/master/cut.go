package master

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/mark"
)

const codePlaceholder = "// Your code here."

// cut removes a cell's markers, and the regions of the given kinds. A solution
// is replaced by its STUB lines, or else to a placeholder.
func cut(c mark.Cell, kinds ...region) (string, error) {
	var kept []string
	var open region
	since, stubbed := 0, false
	for i, text := range strings.Split(c.Source, "\n") {
		l := readLine(text, c.IsCode())
		f, isMarker := l.marker()
		stub, isStub := readStub(text)
		cutting := slices.Contains(kinds, open)
		switch {
		case isStub && open == solution:
			stubbed = true
			if cutting {
				kept = append(kept, stub)
			}
		case !isMarker:
			// Inside a region, a near miss leaks nothing. If it was meant as the END, the missing END is reported below.
			if err := l.nearMiss(c.IsCode()); err != nil && open == "" {
				return "", fmt.Errorf("line %d: %w", i+1, err)
			}
			if !cutting {
				kept = append(kept, text)
			}
		case f.begins && open == "":
			open, since, stubbed = f.region, i, false
		case f.begins:
			return "", fmt.Errorf("line %d: BEGIN %s has no END before the next BEGIN", since+1, open)
		case f.region != open:
			return "", fmt.Errorf("line %d: END %s has no BEGIN", i+1, f.region)
		default:
			if cutting && open == solution && !stubbed {
				kept = append(kept, placeholder(c, text))
			}
			open = ""
		}
	}
	if open != "" && !c.IsCode() {
		return "", fmt.Errorf("line %d: BEGIN %s has no END in its cell. In a Markdown file, a go block or two blank lines end a text cell, "+
			"unless it is between <!-- #region --> and <!-- #endregion -->", since+1, open)
	} else if open != "" {
		return "", fmt.Errorf("line %d: BEGIN %s has no END in its cell", since+1, open)
	}
	text := strings.TrimRight(strings.Join(kept, "\n"), "\n")
	if c.IsCode() && len(kinds) > 0 && text != strings.TrimRight(c.Source, "\n") {
		text = completeStubs(text)
	}
	return text, nil
}

// readStub returns what students get for a line such as "// STUB return g".
func readStub(text string) (stub string, isStub bool) {
	comment, isComment := strings.CutPrefix(strings.TrimSpace(text), "//")
	code, isStub := strings.CutPrefix(strings.TrimLeft(comment, " ")+" ", "STUB ")
	return strings.TrimRight(indentation(text)+code, " \t"), isComment && isStub
}

func placeholder(c mark.Cell, marker string) string {
	if c.IsCode() {
		return indentation(marker) + codePlaceholder
	}
	return mark.EssayPlaceholder
}

func indentation(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }
