package rt

import "reflect"

// A SelfCall is a place where a function calls itself without leaving its frame. It names the frame's shared variables by number.
type SelfCall struct {
	Number           int
	Site             Site
	Depth            int   // the calls that it stands for, with those that were written out around it
	Saved            []int // those that may be needed after the call
	Args, Params     []int
	Outputs, Results []int // where the function leaves its results, and where this call wants them
}

// Begin is the Op that makes the call. Unless it sets halt, the code then jumps to its start.
func (s *SelfCall) Begin(f *Frame) {
	g := f.call.G
	beat(1)
	if f.call.Depth+s.Depth > MaxDepth {
		g.raise(StackOverflow())
	}
	if g.Halt {
		*f.halt = true
		g.Passed(s.Site)
		return
	}
	f.call.Depth += s.Depth
	f.selfCalls = append(f.selfCalls, s)
	f.save(s.Saved)
	f.save(s.Args) // all at once, since an argument may be another parameter
	f.restore(s.Params)
}

// endSelfCall returns from the innermost.
func (f *Frame) endSelfCall() {
	last := len(f.selfCalls) - 1
	s := f.selfCalls[last]
	f.selfCalls = f.selfCalls[:last]
	f.call.Depth -= s.Depth
	f.restore(s.Saved)
	f.save(s.Outputs)
	f.restore(s.Results)
	*f.resumeAt = s.Number
	if g := f.call.G; g.Halt {
		*f.resumeAt = -s.Number
		g.Passed(s.Site)
	}
}

// save pushes the values of some variables. Numbers, which are most of them, need no reflection.
func (f *Frame) save(variables []int) {
	for _, i := range variables {
		if word := f.words[i]; word != nil {
			f.savedWords = append(f.savedWords, *word)
			continue
		}
		n, v := len(f.savedValues), f.shared[i]
		if n < cap(f.savedValues) {
			f.savedValues = f.savedValues[:n+1] // with the variable that was last used at this height
		} else {
			f.savedValues = append(f.savedValues, reflect.Value{})
		}
		if slot := &f.savedValues[n]; slot.IsValid() && slot.Type() == v.Type() {
			slot.Set(v)
		} else {
			*slot = Keep(v)
		}
	}
}

// restore pops what save pushed, into variables of the same types.
func (f *Frame) restore(variables []int) {
	for k := len(variables) - 1; k >= 0; k-- {
		if word := f.words[variables[k]]; word != nil {
			last := len(f.savedWords) - 1
			*word, f.savedWords = f.savedWords[last], f.savedWords[:last]
		} else {
			last := len(f.savedValues) - 1
			f.shared[variables[k]].Set(f.savedValues[last])
			f.savedValues = f.savedValues[:last]
		}
	}
}
