package platform

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"queenslab/notebooks/internal/marking/class/files"
)

// lettersOf returns a name's letters and digits in lower case. Every platform keeps those when it makes a file name.
func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, files.Legible(name))
}

// spellings returns the ways in which a name may stand in a file's. Moodle spells out the & of Q&A.
func spellings(name string) []string {
	if lettersOf(name) == "" {
		return nil
	}
	return []string{lettersOf(name), lettersOf(html.EscapeString(name))}
}

// looksLike reports whether two spellings may be of one person's name: in another order,
// or with the letters gone that a platform or a spreadsheet could not keep.
func looksLike(a, b string) bool {
	shorter, longer := []rune(lettersOf(a)), []rune(lettersOf(b))
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	if len(shorter) == 0 || 3*len(shorter) < 2*len(longer) {
		return false
	}
	for _, letter := range shorter {
		i := slices.Index(longer, letter)
		if i < 0 {
			return false
		}
		longer = slices.Delete(longer, i, i+1)
	}
	return true
}
