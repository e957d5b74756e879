package master

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/mark"
)

// A marker that goes unrecognised hands out a solution, so this file errs towards refusing. Each line is
// reduced to its words in upper case. If those are exactly a marker's, it is one, however it is decorated.
// If they only resemble one, the master is refused: BEGIN ANSWER, SOLUTION START and BEGIN SOLUTOIN all are.
//
// Ordinary sentences use the same words, as in "Start the test with an empty board". So a resemblance
// counts only where the line also looks deliberate: it is a comment, or is in capitals, or is very short.

// A region is the kind of text that a pair of markers encloses.
type region string

const (
	solution    region = "SOLUTION"
	hiddenTests region = "HIDDEN TESTS"
)

// A marker is a line that begins or ends a region.
type marker struct {
	region
	begins bool
}

// A line is one line of a cell, with the features that tell whether it was meant as a marker.
type line struct {
	text string
	// words are its runs of letters and digits, in capitals.
	words []string
	// isComment says that it is a comment, or starts with a row of signs, where a line of prose or of Go would not.
	isComment bool
	// isUpper says that its first two words are written in capitals.
	isUpper bool
}

func readLine(text string, inCode bool) line {
	text = strings.TrimSpace(text)
	written := wordsOf(text)
	l := line{text: text, words: wordsOf(strings.ToUpper(text))}
	if written == nil {
		return l
	}
	lead := strings.Join(written[:min(len(written), 2)], "")
	l.isUpper = lead == strings.ToUpper(lead) && lead != strings.ToLower(lead)
	signs := text[:strings.Index(text, written[0])]
	if inCode {
		l.isComment = strings.ContainsAny(signs, "/#<")
	} else {
		l.isComment = strings.Contains(signs, "<!") || strings.Contains(signs, "//") || strings.Contains(signs, "==") || strings.Contains(signs, "--")
	}
	return l
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return nil
	}
	return words
}

// marker recognises a line with exactly a marker's words, however it is decorated.
func (l line) marker() (marker, bool) {
	if !l.isComment && !strings.HasPrefix(l.text, "#") {
		return marker{}, false
	}
	f, ok := map[string]marker{
		"BEGINSOLUTION": {solution, true}, "ENDSOLUTION": {solution, false},
		"BEGINHIDDENTEST": {hiddenTests, true}, "ENDHIDDENTEST": {hiddenTests, false},
	}[strings.TrimSuffix(strings.Join(l.words, ""), "S")]
	return f, ok
}

// What teachers write, in this tool or another, at the two ends of what students must not see.
var (
	openers = []string{"BEGIN", "START"}
	closers = []string{"END", "STOP"}
	secrets = []string{"SOLUTION", "ANSWER", "HIDDEN", "HIDE", "SECRET", "PRIVATE", "MODEL", "MARK", "MARKING", "MARKSCHEME", "RUBRIC", "TEST", "SOL", "SOLN"}
)

// resembles reports whether a word is one of the models, its plural, or a typing mistake for it.
func resembles(word string, models ...string) bool {
	return slices.ContainsFunc(models, func(model string) bool {
		typos := 1
		if len(model) >= 8 {
			typos = 2
		}
		isTooLong := utf8.RuneCountInString(word) > len(model)+typos // as a pasted picture is
		return word == model+"S" || !isTooLong && text.Distance(word, model) <= typos
	})
}

// commonWords are one letter away from a marker's word. They count as typing mistakes only in capitals.
var commonWords = strings.Fields(`AND 2ND SEND MEND TEND BEND LEND ENDS STEP STEPS TOP STOPS SMART STAR STARS STAT STARTS BEING BEGINS
	BEST REST TEXT NEST LEST SIDE WIDE MODE MODAL MASK DARK PARK MAKING WALKING WORKING COL COLS SO SOON SOLD SOLE SOLO SOLVE`)

func (l line) isOneOf(word string, models []string) bool {
	return (l.isUpper || !slices.Contains(commonWords, word)) && resembles(word, models...)
}

// resemblesMarker reports whether the line seems meant to begin or end something that students must not see.
func (l line) resemblesMarker(inCode bool) bool {
	words := slices.DeleteFunc(slices.Clone(l.words), func(word string) bool { return word == "OF" })
	isShort := len(words) <= 3
	if words == nil || !l.isComment && (inCode || !l.isUpper && !isShort) {
		return false
	}
	ends := slices.Concat(openers, closers)
	isSecret := func(word string) bool { return l.isOneOf(word, secrets) }
	for _, end := range ends {
		if rest, isJoined := strings.CutPrefix(words[0], end); isJoined && len(rest) > 3 && isSecret(rest) {
			return true // as in BEGINSOLUTION
		}
	}
	if len(words) > 1 && l.isOneOf(words[0], ends) && (isSecret(words[1]) || resembles(words[1], "HIDDENTESTS", "MODELANSWER")) {
		return true
	}
	if l.isComment && l.isUpper && len(words) > 1 && words[0] == "BEGIN" {
		return true
	}
	isClosingTag := strings.Contains(l.text, "</") && len(words) == 1 && resembles(words[0], "SOLUTION", "ANSWER", "HIDDEN")
	if isClosingTag || l.isComment && isShort && pairsWithSolution(words) {
		return true
	}
	endsLast := slices.IndexFunc(words, func(word string) bool { return l.isOneOf(word, ends) })
	if isSecret(words[0]) && (endsLast == 1 || endsLast == 2) && (l.isUpper || l.isComment && len(words) <= 4) {
		return true // as in SOLUTION START
	}
	// With no pair at all: a comment that a teacher cannot see once the text is shown, or a bare label.
	isLabel := resembles(words[0], "SOLUTION", "HIDDEN", "MARKSCHEME") || len(words) > 1 && resembles(words[0]+words[1], "MARKSCHEME", "MODELANSWER")
	return isLabel && l.isComment && (strings.HasPrefix(l.text, "<!") || l.isUpper && isShort)
}

// pairsWithSolution is true of lines such as "begin the solution" and "solution ends here".
func pairsWithSolution(words []string) bool {
	first, last := words[0], words[len(words)-1]
	return slices.Contains([]string{"BEGIN", "END"}, first) && last == "SOLUTION" && !slices.Contains(words, "YOUR") ||
		first == "SOLUTION" && len(words) > 1 && slices.Contains([]string{"BEGINS", "STARTS", "ENDS"}, words[1])
}

// hasTrailingMarker reports whether a comment after other text is a marker.
func (l line) hasTrailingMarker() bool {
	for _, opening := range []string{"//", "/*", "<!--", "#"} {
		_, comment, found := strings.Cut(l.text, opening)
		if rest := readLine(opening+comment, true); found && rest.resemblesMarker(true) && (rest.isUpper || len(rest.words) <= 3) {
			return true
		}
	}
	return false
}

// nearMiss returns an error if the line resembles a marker, or has one after other text.
func (l line) nearMiss(inCode bool) error {
	switch {
	case l.resemblesMarker(inCode):
		opening, closing := "<!-- ", " -->"
		if inCode {
			opening, closing = "// ", ""
		}
		return fmt.Errorf("%q looks like a marker, but is none. Write %sBEGIN SOLUTION%s or %[2]sBEGIN HIDDEN TESTS%[3]s and its END, or reword the line", l.text, opening, closing)
	case l.hasTrailingMarker():
		return errors.New("a marker must have a line to itself")
	}
	return nil
}

// hasMarker reports whether a cell has a marker or a near miss, among the lines that count.
func hasMarker(c mark.Cell, counts func(line) bool) bool {
	return slices.ContainsFunc(strings.Split(c.Source, "\n"), func(text string) bool {
		l := readLine(text, c.IsCode())
		_, isMarker := l.marker()
		return (isMarker || l.nearMiss(c.IsCode()) != nil) && counts(l)
	})
}
