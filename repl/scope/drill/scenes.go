package drill

// Each scene has several versions, so that a student learns the idea and not the shape. Some do
// the opposite of what the last taught, so that "nothing changes" is no safe answer.

func shadowScene(s *stage) {
	shadow := "{x} := " + s.pick("{x} + {c}", "{b}", "{x} * 10")
	s.do("{x} := {a}")
	s.either(
		func() { s.do(s.inBlock(shadow, s.maybe("{x}++"), "print({x})"), "print({x})") },
		func() { s.do("{y} := 0", s.inBlock(shadow, "{y} = {x}"), "print({x}, {y})") },
		func() { s.do(s.inBlock("{x}++", shadow, "print({x})"), "print({x})") },
		func() {
			s.do(s.pick("for range 2 {", "for {i} := 0; {i} < 2; {i}++ {"), "{x} := {x} + {c}", "print({x})", "}", s.maybe("print({x})"))
		},
		func() { s.do("{look} := func() {", "{x} := {b}", "print({x})", "}", "{look}()", "print({x})") },
		func() { s.do(s.inBlock(shadow, "if {x} > 0 {", "{x}++", "}", "print({x})"), "print({x})") },
	)
}

func outerScene(s *stage) {
	s.either(
		func() {
			s.declare("var {x} = {a}")
			s.declare("func {change}() { " + s.raise("{x}") + " }")
			s.do(s.maybe("print({x})"), "{change}()", s.maybe("{change}()"), "print({x})")
		},
		func() {
			s.declare("var {x} int")
			s.declare("func {change}({y} int) {", s.pick("{x} += {y}", "if {y} > {x} {\n{x} = {y}\n}"), "}")
			s.do("{change}({b})", "{change}({a})", "print({x})")
		},
		func() {
			s.do("{x} := {a}", "{change} := func() int {", s.pick("{x}++", "{x} += {c}"), "return {x}", "}")
			s.do(s.pick("{change}()\nprint({change}())", "print({change}())\nprint({change}())"), "print({x})")
		},
		func() {
			s.do("{x} := 0", "{change} := func({y} int) {", "{x} += {y}", "print({x})", "}", "{change}({a})", "{change}({c})", s.maybe("print({x})"))
		},
	)
}

func captureScene(s *stage) {
	change := s.pick(s.raise("{x}"), s.inBlock(s.raise("{x}")), "for range 3 {\n{x}++\n}")
	s.do("{x} := {a}")
	s.either(
		func() { s.do("{look} := func() { print({x}) }", s.maybe("{look}()"), change, "{look}()") },
		func() {
			s.do("{get} := func() int { return "+s.pick("{x}", "{x} + 1", "2 * {x}")+" }", change, "print({get}())")
		},
		func() { s.do("{y} := {x}", "{get} := func() int { return {x} + {y} }", change, "print({get}())") },
		func() { s.do("defer func() { print({x}) }()", change) },
		func() {
			s.do("beats := func({y} int) bool { return {y} > {x} }", "{x} = {c}", "print(beats({b}), {x})")
		},
	)
}

func callerScene(s *stage) {
	s.declare("var {x} = {a}")
	use := "print({x}, {get}())"
	s.either(
		func() { s.declare("func {get}() int { return " + s.pick("{x}", "{x} + 1", "2 * {x}") + " }") },
		func() {
			s.declare("func {look}() { print({x}) }")
			use = s.pick("print({x})\n{look}()", "{look}()\nprint({x})")
		},
	)
	s.either(
		func() {
			s.declare("func {run}() {", "{x} := {c}", use, "}")
			s.do("{run}()", "print({x})")
		},
		func() {
			s.declare("func {run}({x} int) {", use, "}")
			s.do("{run}({c})", s.maybe("{run}({b})"))
		},
		func() { s.do(s.inBlock("{x} := {c}", use), "print({x})") },
	)
}

func hoistScene(s *stage) {
	lines := s.pick(
		"print({x})\n{x} := {b}\nprint({x})",
		"{y} := {x}\n{x} := {c}\nprint({x} + {y})",
		"{x} := {x} + {c}\nprint({x})",
		"{x}++\n{x} := {c}\nprint({x})",
		"if {x} > 0 {\nprint({x})\n}\n{x} := {c}\nprint({x})",
	)
	s.either(
		func() {
			s.declare("var {x} = {a}")
			s.declare("func {run}() {", lines, "}")
		},
		func() { s.do("{x} := {a}", "{run} := func() {", lines, "}") },
	)
	s.do("{run}()", s.pick("print({x})", "{run}()\nprint({x})"))
}

func loopScene(s *stage) {
	loop := s.pick("for {i} := 1; {i} <= 3; {i}++ {", "for {i} := range 3 {", "for _, {i} := range []int{2, 4, 1} {", "for {i} := 3; {i} > 0; {i}-- {")
	s.either(
		func() {
			s.do("var later []func()", loop, "later = append(later, func() { print({i}) })", "}")
			s.do(s.pick("for _, f := range later {\nf()\n}", "later[0]()\nlater[2]()", "later[1]()"))
		},
		func() {
			s.do("var getters []func() int", loop, "getters = append(getters, func() int { return "+s.pick("{i}", "10 * {i}")+" })", "}")
			s.do(s.pick("print(getters[0](), getters[1]())", "print(getters[0]() + getters[2]())"))
		},
		func() {
			s.do("var first func()", loop, "if first == nil {", "first = func() { print({i}) }", "}", "}", "first()")
		},
		func() { s.do("var seen []*int", loop, "seen = append(seen, &{i})", "}", "print(*seen[0], *seen[1])") },
		func() {
			s.declare("func {run}() {", loop, "defer func() { print({i}) }()", "}", "}")
			s.do("{run}()")
		},
	)
}

func makerScene(s *stage) {
	s.either(
		func() {
			s.declare("func counter() func() int {", "{x} := "+s.pick("0", "{c}"), "return func() int {", s.pick("{x}++", "{x} += {a}"), "return {x}", "}", "}")
			s.do("one, other := counter(), counter()", s.pick("one()\nprint(one(), other())", "print(one(), one(), other())", "print(one(), other(), one())"))
		},
		func() {
			s.declare("func adder({y} int) func(int) int {", "return func({x} int) int { return {x} + {y} }", "}")
			s.do("small := adder({a})", s.pick("large := adder({c})\nprint(small(1), large(1))", "print(small(1))\nadder({c})\nprint(small(1))"))
		},
		func() {
			s.declare("func tracker() func(int) int {", "{x} := 0", "return func({y} int) int {", s.pick("{x} = max({x}, {y})", "{x} += {y}"), "return {x}", "}", "}")
			s.do("mine, yours := tracker(), tracker()", "mine({c})", "print(yours({b}), mine({a}))")
		},
	)
}

func severalScene(s *stage) {
	s.either(
		func() {
			s.do("var err error", s.pick("if err == nil {", "for range 1 {"), `{x}, err := strconv.Atoi("`+s.pick("eight", "four", "?")+`")`)
			s.do("print({x}, err == nil)", "}", "print(err == nil)")
		},
		func() {
			s.do("placed := map[int]int{1: {a}, 2: {b}}", "found := false", s.pick("if !found {", "if len(placed) > 0 {"))
			s.do("{x}, found := placed["+s.pick("1", "2")+"]", "print({x}, found)", "}", "print(found)")
		},
		func() { s.do("{x} := {a}", s.inBlock("{x}, {y} := {c}, {x}", "print({x}, {y})"), "print({x})") },
		func() {
			s.declare("func {run}() (int, bool) { return {b}, true }")
			s.do("solved := false", s.pick("if !solved {", "for range 2 {"), "{x}, solved := {run}()", "if solved {", "print({x})", "}", "}", "print(solved)")
		},
	)
}

func parameterScene(s *stage) {
	s.either(
		func() {
			name := s.pick("{x}", "{y}")
			s.function("{change}", "("+name+" int)", s.raise(name), "print("+name+")")
			s.do("{x} := {a}", "{change}({x})", "print({x})")
		},
		func() {
			s.function("{change}", "({x} int) int", s.pick("{x} += {c}", "{x}++"), "return {x}")
			s.do("{x} := {a}", s.pick("{y} := {change}({x})\nprint({x}, {y})", "{change}({x})\nprint({change}({x}))"))
		},
		func() {
			s.function("swap", "(a, b int)", "a, b = b, a")
			s.do("{list} := []int"+s.someRows(), "swap({list}[0], {list}[1])", "print({list})")
		},
		func() {
			s.declare("type square struct{ column, rank int }")
			s.function("{change}", "(q square)", s.raise("q.rank"), "print(q.rank)")
			s.do("{gene} := square{1, {a}}", "{change}({gene})", "print({gene}.rank)")
		},
		func() {
			s.function("{change}", "(b [2]int)", "b[0] = {b}")
			s.do("{list} := [2]int{3, 1}", "{change}({list})", "print({list})")
		},
	)
}

func sliceScene(s *stage) {
	rows := "{list} := []int" + s.someRows()
	s.either(
		func() {
			s.do(rows, "{copy} := "+s.pick("{list}", "{list}[:2]", "{list}[1:]"), "{copy}[0] = {b}", s.pick("print({list})", "print({list}[0], {list}[1])"))
		},
		func() { s.do(rows, "{copy} := {list}", s.raise("{list}[1]"), "print({copy}[1])") },
		func() {
			s.function("{change}", "(b []int)", s.pick("b[0], b[1] = b[1], b[0]", "b[0] = {b}", "for k := range b {\nb[k]++\n}"))
			s.do(rows, "{change}({list})", "print({list})")
		},
		func() {
			s.do(rows, "{copy} := {list}", "{copy}[0] = {b}", "{copy} = []int{0, 0}", "{copy}[1] = {c}", "print({list})")
		},
	)
}

func valueScene(s *stage) {
	s.either(
		func() {
			s.do("{list} := [3]int{2, 4, 1}", "{copy} := {list}", s.raise(s.pick("{list}[0]", "{copy}[0]")))
			s.do(s.pick("print({list}[0], {copy}[0])", "print({list}, {copy})", "print({list} == {copy}, {copy}[0])"))
		},
		func() {
			s.declare("type member struct{ age, attacks int }")
			s.do("{list} := member{1, {a}}", "{copy} := {list}", s.raise(s.pick("{list}", "{copy}")+".attacks"), s.maybe("{copy}.age = 0"))
			s.do(s.pick("print({list}.attacks, {copy}.attacks)", "print({list}, {copy})"))
		},
		func() {
			s.do("var {list} [2]int", "{copy} := {list}", "for {i} := range {list} {", "{list}[{i}] = {b}", "}", "print({copy})")
		},
	)
}

func deferScene(s *stage) {
	deferred := "defer print(" + s.pick("{x}", "{x} + 1", "2 * {x}") + ")"
	lines := join("{x} := {a}", s.pick(
		join(deferred, s.raise("{x}"), s.maybe("print({x})")),
		join(deferred, s.inBlock(s.raise("{x}")), "print({x})"),
		join(deferred, "{x} += {c}", deferred, "{x}++"),
		join("for range 2 {", deferred, "{x} += {c}", "}"),
	))
	s.either(
		func() { s.do(lines) },
		func() {
			s.function("{run}", "()", lines)
			s.do("{run}()")
		},
	)
}

func rangeScene(s *stage) {
	s.either(
		func() {
			s.do("{list} := []int"+s.someRows(), "{y} := 0", "for _, {gene} := range {list} {")
			s.do(s.pick("{gene}++", "{gene} *= 2", "if {gene} > 2 {\n{gene} = 0\n}"), "{y} += {gene}", "}", s.pick("print({list}, {y})", "print({list}[1], {y})"))
		},
		func() {
			s.do("{list} := []int{3, 1}", "for _, {gene} := range {list} {", s.raise("{gene}"), "print({gene})", "}", "print({list})")
		},
		func() {
			s.declare("type piece struct{ rank int }")
			s.do("{list} := []piece{{1}, {3}}", "for _, {gene} := range {list} {", s.pick("{gene}.rank++", "{gene}.rank += {c}"), "}", "print({list}["+s.pick("0", "1")+"].rank)")
		},
		func() {
			s.do("{list} := []int"+s.someRows(), "for {i}, {gene} := range {list} {", "{gene}++", "if {i} == 0 {", "{list}[{i}] = {gene}", "}", "}", "print({list})")
		},
	)
}
