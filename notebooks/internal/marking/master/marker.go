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

// A region is what a pair of markers fences.
type region string

const (
	solution    region = "SOLUTION"
	hiddenTests region = "HIDDEN TESTS"
)

// A fence is a marker that begins or ends a region.
type fence struct {
	region
	begins bool
}

// A line is one of a cell's, as far as it could be meant for a marker.
type line struct {
	text string
	// words are its runs of letters and digits, in capitals.
	words []string
	// aside says that it is a comment, or starts with a row of signs, where a line of prose or of Go would not.
	aside bool
	// loud says that its first two words are written in capitals.
	loud bool
}

func readLine(text string, inCode bool) line {
	text = strings.TrimSpace(text)
	written := wordsOf(text)
	l := line{text: text, words: wordsOf(strings.ToUpper(text))}
	if written == nil {
		return l
	}
	lead := strings.Join(written[:min(len(written), 2)], "")
	l.loud = lead == strings.ToUpper(lead) && lead != strings.ToLower(lead)
	signs := text[:strings.Index(text, written[0])]
	if inCode {
		l.aside = strings.ContainsAny(signs, "/#<")
	} else {
		l.aside = strings.Contains(signs, "<!") || strings.Contains(signs, "//") || strings.Contains(signs, "==") || strings.Contains(signs, "--")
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

// fence reads a marker whose words are right, however it is decorated.
func (l line) fence() (fence, bool) {
	if !l.aside && !strings.HasPrefix(l.text, "#") {
		return fence{}, false
	}
	f, ok := map[string]fence{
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

// resembles reports whether a word is one of the models, or would be after a slip of the hand.
func resembles(word string, models ...string) bool {
	return slices.ContainsFunc(models, func(model string) bool {
		slips := 1
		if len(model) >= 8 {
			slips = 2
		}
		isTooLong := utf8.RuneCountInString(word) > len(model)+slips // as a pasted picture is
		return word == model+"S" || !isTooLong && text.Distance(word, model) <= slips
	})
}

// everyday words are one slip from a marker's, and are taken for slips only in capitals.
var everyday = strings.Fields(`AND 2ND SEND MEND TEND BEND LEND ENDS STEP STEPS TOP STOPS SMART STAR STARS STAT STARTS BEING BEGINS
	BEST REST TEXT NEST LEST SIDE WIDE MODE MODAL MASK DARK PARK MAKING WALKING WORKING COL COLS SO SOON SOLD SOLE SOLO SOLVE`)

func (l line) isOneOf(word string, models []string) bool {
	return (l.loud || !slices.Contains(everyday, word)) && resembles(word, models...)
}

// nearlyFences reports whether the line seems meant to begin or end something secret.
// A sentence may start with such words too, so of prose it takes only what is short or loud.
func (l line) nearlyFences(inCode bool) bool {
	words := slices.DeleteFunc(slices.Clone(l.words), func(word string) bool { return word == "OF" })
	isShort := len(words) <= 3
	if words == nil || !l.aside && (inCode || !l.loud && !isShort) {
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
	if l.aside && l.loud && len(words) > 1 && words[0] == "BEGIN" {
		return true
	}
	isClosingTag := strings.Contains(l.text, "</") && len(words) == 1 && resembles(words[0], "SOLUTION", "ANSWER", "HIDDEN")
	if isClosingTag || l.aside && isShort && pairsWithSolution(words) {
		return true
	}
	endsLast := slices.IndexFunc(words, func(word string) bool { return l.isOneOf(word, ends) })
	if isSecret(words[0]) && (endsLast == 1 || endsLast == 2) && (l.loud || l.aside && len(words) <= 4) {
		return true // as in SOLUTION START
	}
	// With no pair at all: a comment that a teacher cannot see once the text is shown, or a bare label.
	isLabel := resembles(words[0], "SOLUTION", "HIDDEN", "MARKSCHEME") || len(words) > 1 && resembles(words[0]+words[1], "MARKSCHEME", "MODELANSWER")
	return isLabel && l.aside && (strings.HasPrefix(l.text, "<!") || l.loud && isShort)
}

// pairsWithSolution holds for the likes of "begin the solution" and "solution ends here".
func pairsWithSolution(words []string) bool {
	first, last := words[0], words[len(words)-1]
	return slices.Contains([]string{"BEGIN", "END"}, first) && last == "SOLUTION" && !slices.Contains(words, "YOUR") ||
		first == "SOLUTION" && len(words) > 1 && slices.Contains([]string{"BEGINS", "STARTS", "ENDS"}, words[1])
}

// sharesLineWithFence reports whether a comment after other text is a marker.
func (l line) sharesLineWithFence() bool {
	for _, opening := range []string{"//", "/*", "<!--", "#"} {
		_, comment, found := strings.Cut(l.text, opening)
		if rest := readLine(opening+comment, true); found && rest.nearlyFences(true) && (rest.loud || len(rest.words) <= 3) {
			return true
		}
	}
	return false
}

// doubt returns an error if the line is nearly a fence, since one that is missed would leak what it fences.
func (l line) doubt(inCode bool) error {
	switch {
	case l.nearlyFences(inCode):
		opening, closing := "<!-- ", " -->"
		if inCode {
			opening, closing = "// ", ""
		}
		return fmt.Errorf("%q looks like a marker, but is none. Write %sBEGIN SOLUTION%s or %[2]sBEGIN HIDDEN TESTS%[3]s and its END, or reword the line", l.text, opening, closing)
	case l.sharesLineWithFence():
		return errors.New("a marker must have a line to itself")
	}
	return nil
}

// holdsSecrets reports whether a cell has a marker, or nearly one.
func holdsSecrets(c mark.Cell, counts func(line) bool) bool {
	return slices.ContainsFunc(strings.Split(c.Source, "\n"), func(text string) bool {
		l := readLine(text, c.IsCode())
		_, isFence := l.fence()
		return (isFence || l.doubt(c.IsCode()) != nil) && counts(l)
	})
}
