package drill

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A stage is a program that is being written, a scene at a time.
//
// Scenes write Go with blanks in it. {x} is a name and {a} a number, and each keeps its
// value throughout one scene. No two blanks in a program are filled alike.
type stage struct {
	*rand.Rand
	top, body []string
	blanks    map[string]string
	taken     map[string]bool
}

// fillings has what may stand in each blank.
var fillings = map[string]string{
	"x":      "fitness best score row size count tries moves",
	"y":      "bonus total gain result extra spare",
	"i":      "col i turn step",
	"gene":   "gene queen cell",
	"list":   "board rows genes parent mother",
	"copy":   "child mutant trial backup father",
	"change": "improve update adjust advance",
	"look":   "report show announce",
	"get":    "current latest measure",
	"run":    "search attempt evolve climb",
	"a":      "1 2 3 4",
	"b":      "5 6 7 8 9",
	"c":      "10 20 30 40",
}

func compose(random *rand.Rand, aims []*misconception) string {
	s := &stage{Rand: random, taken: map[string]bool{}}
	for _, i := range random.Perm(len(aims)) {
		s.blanks = map[string]string{}
		aims[i].scene(s)
		s.body = append(s.body, "")
	}
	code := strings.Join(append(s.top, "func main() {\n"+strings.TrimSpace(strings.Join(s.body, "\n"))+"\n}"), "\n\n")
	imports := `import "fmt"`
	if strings.Contains(code, "strconv.") {
		imports = "import (\n\"fmt\"\n\"strconv\"\n)"
	}
	formatted, err := format.Source([]byte("package main\n\n" + imports + "\n\n" + code))
	if err != nil {
		panic(fmt.Sprint(err, "\n", code)) // the scenes are ours
	}
	return string(formatted)
}

// declare adds one declaration to the package, and do adds statements to main.
func (s *stage) declare(lines ...string) { s.top = append(s.top, s.filled(lines)) }
func (s *stage) do(lines ...string)      { s.body = append(s.body, s.filled(lines)) }

func (s *stage) filled(lines []string) string {
	text := strings.ReplaceAll(join(lines...), "print(", "fmt.Println(")
	return regexp.MustCompile(`\{[a-z]+\}`).ReplaceAllStringFunc(text, func(blank string) string {
		choices, isBlank := fillings[strings.Trim(blank, "{}")]
		if !isBlank {
			return blank
		}
		if s.blanks[blank] == "" {
			s.blanks[blank] = s.pick(slices.DeleteFunc(strings.Fields(choices), func(choice string) bool { return s.taken[choice] })...)
			s.taken[s.blanks[blank]] = true
		}
		return s.blanks[blank]
	})
}

func (s *stage) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// maybe returns the line or nothing.
func (s *stage) maybe(line string) string { return s.pick(line, "") }

// either plays one version of a scene.
func (s *stage) either(versions ...func()) { versions[s.IntN(len(versions))]() }

// join leaves out the empty lines.
func join(lines ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" }), "\n")
}

// inBlock puts statements in a block that runs once while {x} is {a}.
func (s *stage) inBlock(lines ...string) string {
	opening := s.pick("if {x} > 0 {", "if {x} < {b} {", "if {x} != 0 {", "switch {x} {\ncase {a}:")
	return join(opening, join(lines...), "}")
}

// raise returns a statement that makes a variable larger.
func (s *stage) raise(name string) string {
	return name + s.pick(" += {c}", " = {b}", "++", " *= 10", " = {c}")
}

// function declares one in the package, or else makes it in main, where it can capture.
func (s *stage) function(name, signature string, lines ...string) {
	body := "{\n" + join(lines...) + "\n}"
	if len(lines) == 1 && !strings.Contains(lines[0], "\n") {
		body = "{ " + lines[0] + " }"
	}
	s.either(
		func() { s.declare("func " + name + signature + " " + body) },
		func() { s.do(name + " := func" + signature + " " + body) },
	)
}

// someRows returns the elements of a short list.
func (s *stage) someRows() string {
	return s.pick("{2, 4, 1}", "{3, 1, 4}", "{1, 3, 2}", "{4, 2}", "{1, 3}", "{2, 4, 1, 3}")
}
