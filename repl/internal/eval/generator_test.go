package eval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A generator writes small programs that always end and print much of their
// state. It uses few names, so that they shadow each other all the time.
type generator struct {
	*rand.Rand
	out    strings.Builder
	scopes [][]string
	fuel   int // statements left
	loops  int
	labels int
}

// The first letter of a name gives its type.
var namesByType = map[byte][]string{'n': {"n1", "n2", "n3"}, 's': {"s1", "s2"}, 'q': {"q1", "q2"}, 'p': {"p1"}, 'f': {"f1", "f2"}, 'm': {"m1"}}

const generatedPrelude = `
type Q struct {
	A, B int
	G    [2]int
}

func (q Q) Sum() int      { return q.A + q.B + q.G[1] }
func (q *Q) Add(n int) int { q.A += n; return q.A }
func two(a, b int) (int, int) { return b, a + b }
func index(i, n int) int { return (i%n + n) % n }
func firstTwo(yield func(int) bool) { _ = yield(3) && yield(4) }
`

// generate returns the declaration of a function called name.
func generate(seed uint64, name string) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), fuel: 25, scopes: [][]string{nil}}
	g.line("func %s() (n1 int) {", name)
	g.line("defer func() { fmt.Println(recover(), n1) }()")
	g.line("n2, n3, s1, s2, q1, q2, m1 := 2, 3, []int{1, 2, 3}, []int{4, 5}, Q{A: 1}, Q{B: 2}, map[int]int{}")
	g.line("p1, calls := &n2, 0\nvar later []func() int")
	g.line("f1 := func() int { n3++; return n3 }\nf2 := func() int { s1[0]++; return n2 }")
	g.line("defer func() { for _, f := range later[:min(len(later), 9)] { fmt.Print(f(), \" \") } }()\n_, _, _ = calls, f1, f2")
	g.scopes[0] = []string{"n1", "n2", "n3", "s1", "s2", "q1", "q2", "m1", "p1", "f1", "f2"}
	for g.fuel > 0 {
		g.statement()
	}
	g.line("fmt.Println(n1, n2, n3, s1, s2, q1, q2, m1, *p1)\nreturn %s\n}", g.value('n', 2))
	return g.out.String()
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.out, format+"\n", args...) }

func (g *generator) oneOf(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) name(kind byte) string { return g.oneOf(namesByType[kind]...) }

// fill replaces $n, $s and so on by values of those types, and #n by names.
func (g *generator) fill(pattern string, depth int) string {
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '$':
			i++
			out.WriteString(g.value(pattern[i], depth-1))
		case '#':
			i++
			out.WriteString(g.name(pattern[i]))
		case '@':
			out.WriteString(g.target())
		default:
			out.WriteByte(pattern[i])
		}
	}
	return out.String()
}

// Slices are clipped before an append, because Go does not say how capacity grows.
var patterns = map[byte][]string{
	'n': {"#n", "7", "(#n + $n)", "($n - #n)", "(#n * $n % 101)", "#s[1]", "#s[index($n, 2)]", "#q.A", "$q.G[1]", "*#p", "len($s)",
		"#f()", "$q.Sum()", "#q.Add($n)", "#m[$n%3]", "min($n, $n)", "(#n << 2 >> 1 &^ 5)", "-(#n)"},
	's': {"#s", "[]int{$n, $n}", "append(#s[:2:2], $n)", "#s[:2]", "#q.G[:]", "append(#s[:1:1], #s[:2]...)"},
	'q': {"#q", "(Q{$n, $n, [2]int{#n, $n}})", "(Q{A: #q.B, B: #q.A})"},
	'p': {"#p", "&#n", "&#s[0]", "&#q.B"},
	'f': {"#f", "#q.Sum", "func() int { #n++; return #n }"},
	'm': {"#m", "map[int]int{1: $n}"},
	'b': {"#n%2 == 0", "$n < $n", "#q == $q", "($b && $b)", "($b || !($b))"},
}

func (g *generator) value(kind byte, depth int) string {
	if depth <= 0 {
		return g.fill(patterns[kind][0], 0)
	}
	return g.fill(g.oneOf(patterns[kind]...), depth)
}

func (g *generator) target() string {
	return g.fill(g.oneOf("#n", "#n", "#s[0]", "#s[index(#n, 2)]", "#q.A", "#q.G[1]", "*#p", "#m[#n%2]"), 1)
}

func (g *generator) block(declared ...string) {
	g.scopes = append(g.scopes, declared)
	for range 1 + g.IntN(3) {
		g.statement()
	}
	g.line("fmt.Println(%s)", g.fill("#n, #n, #s, #q", 1))
	g.scopes = g.scopes[:len(g.scopes)-1]
}

// function writes the body of a literal. Calls are counted, so that recursion ends.
func (g *generator) function(declared ...string) {
	loops := g.loops
	g.loops = 0
	g.line("if calls++; calls < 40 {")
	g.block(declared...)
	g.line("}")
	g.loops = loops
}

func (g *generator) declare(names ...string) bool {
	scope := &g.scopes[len(g.scopes)-1]
	if !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(*scope, name) }) {
		return false
	}
	*scope = append(*scope, names...)
	return true
}

func (g *generator) statement() {
	g.fuel--
	choice := g.IntN(18)
	if g.fuel <= 0 || len(g.scopes) > 4 {
		choice = g.IntN(9)
	}
	switch choice {
	case 0, 1, 2, 3:
		g.line("%s", g.fill(g.oneOf("@ = $n", "@ += $n", "@++", "@, @ = $n, $n", "@, @ = two($n, $n)", "#s, #s = $s, $s", "#q, #n = $q, $n",
			"#p = $p", "#f = $f", "s1[0], s1[1] = s1[1], s1[0]", "#q.G = [2]int{#q.G[1], #q.G[0]}", "copy($s, $s)", "delete(#m, 1)"), 3))
	case 4, 5:
		kind := g.oneOf("n", "n", "s", "q", "p", "f", "m")[0]
		a, b := g.name(kind), g.name('n')
		if a != b && g.IntN(2) == 0 && g.declare(a, b) {
			g.line("%s, %s := %s, %s\n_, _ = %[1]s, %[2]s", a, b, g.value(kind, 2), g.value('n', 2))
		} else if g.declare(a) {
			g.line("%s := %s\n_ = %[1]s", a, g.value(kind, 2))
		}
	case 6:
		g.line("%s", g.fill("fmt.Println($n, $s, $n)", 3))
	case 7:
		g.line("%s", g.fill(g.oneOf("defer fmt.Println($n, $q)", "later = append(later, $f)", "defer #q.Add($n)"), 2))
	case 8:
		if g.loops > 0 {
			g.line("if %s { %s }", g.value('b', 1), g.oneOf("break", "continue"))
		} else if g.IntN(8) == 0 {
			g.line("%s", g.fill("fmt.Println(#s[#n%4])", 1))
		}
	case 9:
		g.line("{")
		g.block()
		g.line("}")
	case 10:
		name := g.name('n')
		g.line("if %s := %s; %[1]s > 3 || %[3]s {", name, g.value('n', 2), g.value('b', 2))
		g.block()
		g.line("} else {")
		g.block()
		g.line("}")
	case 11, 12, 13:
		g.loop()
	case 14:
		g.line("%s", g.fill("switch {\ncase $b, $b:", 2))
		g.block()
		g.line("%s\ndefault:", g.oneOf("", "fallthrough"))
		g.block()
		g.line("}")
	case 15:
		g.line("%s = func() (n2 int) {", g.name('f'))
		g.function()
		g.line("return %s\n}", g.fill("#n + #q.A", 1))
	case 16:
		g.line("defer func(n1 int) {")
		g.function()
		g.line("}(%s)", g.value('n', 2))
	case 17:
		g.line("func() {\ndefer func() { fmt.Println(recover()) }()")
		g.function()
		g.line("%s\n}()", g.fill("if $b { panic(#n) }", 2))
	}
}

func (g *generator) loop() {
	g.labels++
	label := fmt.Sprint("L", g.labels)
	g.line("%s:\n%s {\n_ = n1", label, g.fill(g.oneOf(
		"for n1, turn := $n, 0; turn < 2; n1, turn = n1+1, turn+1", "for n1 := range 2", "for _, n1 := range $s",
		"for _, n1 = range $q.G", "for n1 := range firstTwo", `for n1 := range "aé"`), 2))
	g.loops++
	g.block()
	g.line("for range 2 { if %s { %s %s } }\n}", g.value('b', 1), g.oneOf("break", "continue"), label)
	g.loops--
}
