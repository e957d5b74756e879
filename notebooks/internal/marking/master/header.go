package master

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/rules"
)

// A header is the first line of a check cell or an essay cell, such as // CHECK mutate 5.
type header struct {
	name  string // empty for any other cell
	marks float64
	bonus bool
}

// ownColumns are columns of marks.csv, so no question may have their names.
var ownColumns = []string{"file", "student", "total", "adjustment", "final", "id", "late", "notes"}

func readHeader(c mark.Cell) (h header, err error) {
	opening, keyword, model := "//", "CHECK", "// CHECK name marks"
	if !c.IsCode() {
		opening, keyword, model = "<!--", "ESSAY", "<!-- ESSAY name marks -->"
	}
	for i, text := range strings.Split(strings.TrimSpace(c.Source), "\n") {
		text = strings.TrimSpace(text)
		rest, isComment := strings.CutPrefix(strings.TrimSuffix(text, "-->"), opening)
		words := strings.Fields(rest)
		isExact := isComment && len(words) > 0 && words[0] == keyword
		switch {
		case isExact && i == 0:
			h, err = parseHeader(words[1:], c.IsCode())
			if err != nil {
				return header{}, fmt.Errorf("%q %w, as in %q", text, err, model)
			}
		case !resemblesHeader(readLine(text, c.IsCode()), keyword, i == 0):
		case isExact:
			return header{}, fmt.Errorf("%q must be the first line of a cell of its own", text)
		default:
			return header{}, fmt.Errorf("%q looks like a question's first line, but is none. Write it as %q, or reword it", text, model)
		}
	}
	if slices.Contains(ownColumns, strings.ToLower(h.name)) {
		return header{}, fmt.Errorf("%q is a column of the marks already, so the question needs another name", h.name)
	}
	return h, nil
}

func parseHeader(words []string, mayBeBonus bool) (h header, err error) {
	if mayBeBonus && len(words) == 3 && strings.EqualFold(words[2], "bonus") {
		h.bonus = true
		words = words[:2]
	}
	if len(words) != 2 || !regexp.MustCompile(`^\pL[\pL\pN_-]*$`).MatchString(words[0]) {
		return h, errors.New("must have one word for the name, and then the marks")
	}
	marks, err := strconv.ParseFloat(words[1], 64)
	if inRange := marks == 0 || marks >= 0.01 && marks <= 10_000; err != nil || !inRange {
		return h, errors.New("must have marks from 0 to 10000")
	}
	h.name, h.marks = words[0], mark.Round(marks)
	return h, nil
}

// resemblesHeader reports whether a comment seems meant as a header: the keyword, a name and a number.
func resemblesHeader(l line, keyword string, isFirst bool) bool {
	if !l.isComment || l.words == nil {
		return false
	}
	isKeyword := resembles(l.words[0], keyword)
	if isFirst && l.isUpper && (isKeyword || strings.HasPrefix(l.words[0], keyword)) {
		return true
	}
	// A name is one word, whatever is in it; the marks may be followed by a word such as "points".
	fields := strings.Fields(strings.TrimFunc(l.text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	isNumber := func(field string) bool { return strings.Trim(field, "0123456789.,()[]") == "" }
	at := slices.IndexFunc(fields, isNumber)
	if !isFirst {
		return isKeyword && at == 2 && (len(fields) == 3 || l.isUpper)
	}
	return isKeyword && at >= 1 && at <= 3 && len(fields) <= at+2
}

// isNotName is true of text that could forbid nothing, such as slices.Max() or "sort".
func isNotName(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "."), func(word string) bool { return !token.IsIdentifier(word) })
}

// checkRuleLines checks a code cell's FORBID and BY HAND lines, and reports whether it is to be answered by hand.
func checkRuleLines(c mark.Cell, isCheck bool) (byHand bool, err error) {
	for i, text := range strings.Split(strings.TrimSpace(c.Source), "\n") {
		l := readLine(text, true)
		if !l.isComment || l.words == nil {
			continue
		}
		limits := rules.Read(l.text)
		nearlyForbids := resembles(l.words[0], "FORBID", "FORBIDDEN") && (l.isUpper || isCheck || strings.HasPrefix(l.text, rules.ForbidLine))
		nearlyByHand := resembles(strings.Join(l.words[:min(len(l.words), 2)], ""), "BYHAND") && (l.isUpper || len(l.words) <= 2)
		switch {
		case l.text == rules.ByHandLine && i == 0 && !isCheck:
			byHand = true
		case isCheck && limits.Any():
			if i := slices.IndexFunc(limits.Forbidden, isNotName); i >= 0 {
				return false, fmt.Errorf("%q has %s, which is no name. Write it as in slices.Max, sort or max", l.text, limits.Forbidden[i])
			}
		case nearlyForbids && isCheck:
			return false, fmt.Errorf("%q looks like a rule, but is none. Write it as %q, or reword it", l.text, rules.ForbidLine+" slices.Max")
		case nearlyByHand && isCheck:
			return false, fmt.Errorf("%q belongs in the answer's cell, as its first line, and not in the check", l.text)
		case nearlyForbids:
			return false, fmt.Errorf("%q must stand in a check cell, as in %q", l.text, rules.ForbidLine+" slices.Max")
		case nearlyByHand:
			return false, fmt.Errorf("%q must be just %q, as the first line of the answer's cell", l.text, rules.ByHandLine)
		}
	}
	return byHand, nil
}
