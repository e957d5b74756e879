package drill

// A misconception is a wrong belief about Go.
type misconception struct {
	name     string // which is stored with a student's progress, so it must not change
	sentence string // tells a student what they took to be so, and what is
	// rewrite makes the belief true of a program, and scene writes a part of one on which it matters.
	rewrite func(*rewriter)
	scene   func(*stage)
}

var misconceptions = []*misconception{
	{"an inner := assigns", "You took an inner := to assign to the outer variable, but it makes a new one, which lasts only to the end of its block.", innerDefineAssigns, shadowScene},
	{"= in a function makes a local", "You took = inside a function to make a variable of its own, as in Python, but in Go it changes the one outside.", assignMakesLocal, outerScene},
	{"a closure keeps a copy", "You took a closure to keep the value that a variable had when it was made, but it keeps the variable itself, and sees every change.", closureCopies, captureScene},
	{"a name means the caller's variable", "You took a name in a function to mean its caller's variable, but it means the one in scope where the function is written.", dynamicScope, callerScene},
	{"a name is one variable in its whole function", "You took a variable to exist from the top of its function, but its scope starts only after its :=, so the lines above mean the outer one.", hoisting, hoistScene},
	{"a loop's turns share one variable", "You took all the turns of a loop to share its variable, but each turn has its own.", loopShares, loopScene},
	{"two closures from one maker share state", "You took closures from two calls to share a variable, but each call of the function makes a new one.", makerShares, makerScene},
	{"a := of several names reuses outer ones", "You took a := with several names to reuse an outer variable, but it reuses only those of the same block, and makes the rest anew.", severalReuseOuter, severalScene},
	{"a parameter is the caller's variable", "You took a parameter to be the caller's own variable, but it is a copy, so changing it changes nothing outside.", parameterShares, parameterScene},
	{"a slice is copied", "You took assigning or passing a slice to copy its elements, but both names then lead to the same ones.", sliceCopies, sliceScene},
	{"an array or a struct is shared", "You took assigning an array or a struct to share it, as a slice would be, but it is copied whole.", valueShares, valueScene},
	{"defer reads its arguments at the end", "You took a deferred call's arguments to be worked out when it runs, but they are worked out at the defer.", deferReadsLate, deferScene},
	{"a range value is the element", "You took a range's value to be the element itself, but it is a copy, so changing it leaves the list alone.", rangeShares, rangeScene},
}

// Names returns those of all the misconceptions.
func Names() (names []string) {
	for _, idea := range misconceptions {
		names = append(names, idea.name)
	}
	return names
}
