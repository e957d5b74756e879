package figure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// question.js reads an answer as this file does. Both are tested on testdata/answers.json.

var (
	numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	decimal     = regexp.MustCompile(`^(-?)(\d*)\.(\d+)$`)
	notDigit    = regexp.MustCompile(`\D`)
)

// Words reads an answer as people type it: case, spacing, brackets, quotes and punctuation do not count.
func Words(answer string) (words []string) {
	parts := func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("[](){}<>,;:/|\"'`“”„‘’«»，", r)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(answer), parts) {
		word = strings.TrimRight(word, ".…")
		if m := decimal.FindStringSubmatch(word); m != nil { // 0.50 and .5 are 0.5
			word = m[1] + cmp.Or(m[2], "0") + strings.TrimRight("."+m[3], "0")
			word = strings.TrimSuffix(word, ".")
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// read returns an answer's words, spelt as the wanted ones would be.
func read(answer string, wanted []string) []string {
	said := Words(answer)
	for i, word := range said {
		if n := slices.Index(numberWords, word); n >= 0 && !slices.Contains(wanted, word) {
			said[i] = strconv.Itoa(n)
		}
	}
	// Four digits can be four values in only one way.
	if len(said) == 1 && len(said[0]) == len(wanted) && !notDigit.MatchString(said[0]) && len(strings.Join(wanted, "")) == len(wanted) {
		return strings.Split(said[0], "")
	}
	return said
}

// SameAnswer reports whether an answer, as people type it, is the truth.
func SameAnswer(answer, truth string) bool {
	wanted := Words(truth)
	return slices.Equal(read(answer, wanted), wanted)
}

// IsUnclear reports whether an answer may mean the truth or may not, as 1020 for 10 20, or "not 6" for 6.
// The student is asked once to type it again, since either verdict would be a guess.
func IsUnclear(answer, truth string) bool {
	wanted := Words(truth)
	said := read(answer, wanted)
	typed, whole := strings.Join(said, ""), strings.Join(wanted, "")
	if typed == whole {
		return len(said) != len(wanted)
	}
	return whole != "" && notDigit.ReplaceAllString(typed, "") == whole
}

// FirstDifference says where a wrong answer parts from the truth. It is empty if the truth is one word.
func FirstDifference(answer, truth string) string {
	wanted := Words(truth)
	said := read(answer, wanted)
	at := 0
	for at < min(len(said), len(wanted)) && said[at] == wanted[at] {
		at++
	}
	switch {
	case len(wanted) < 2 || slices.Equal(said, wanted):
		return ""
	case at == len(wanted):
		return fmt.Sprintf("It ends before your “%s”.", said[at])
	case at == len(said):
		return fmt.Sprintf("Yours stops before “%s”.", wanted[at])
	}
	return fmt.Sprintf("They first differ at value %d: you have “%s” for “%s”.", at+1, said[at], wanted[at])
}
