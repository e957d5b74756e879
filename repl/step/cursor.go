package step

import "slices"

// A Cursor is a place in a trace, with the moves that player.js has in a browser. A direction is 1 or -1.
type Cursor struct {
	*Trace
	At       int
	followed int // the name whose changes Change goes to, from 1
}

// Cursor returns one at the first step, or where the run failed.
func (t *Trace) Cursor() *Cursor { return &Cursor{Trace: t, At: t.opening()} }

// Move goes so many steps, or as far as there are.
func (c *Cursor) Move(steps int) { c.At = max(0, min(len(c.Line)-1, c.At+steps)) }

func (c *Cursor) depth() int { return c.Calls[c.Call[c.At]].Depth }

// Over moves past any calls that the next line makes.
func (c *Cursor) Over(direction int) { c.moveToDepth(direction, c.depth()) }

// Out moves to the caller.
func (c *Cursor) Out(direction int) { c.moveToDepth(direction, c.depth()-1) }

func (c *Cursor) moveToDepth(direction, depth int) {
	for c.Move(direction); c.depth() > depth && 0 < c.At && c.At < len(c.Line)-1; {
		c.Move(direction)
	}
}

// NextCall moves to the start of the call that begins next, or that began last.
func (c *Cursor) NextCall(direction int) {
	for c.Move(direction); c.Calls[c.Call[c.At]].First != c.At && 0 < c.At && c.At < len(c.Line)-1; {
		c.Move(direction)
	}
}

// Follow chooses the next of the variables in view, the latest call's first, for [Cursor.Change].
func (c *Cursor) Follow() {
	var names []int
	for _, g := range slices.Backward(c.Views[c.View[c.At]].Groups) {
		for _, box := range c.Groups[g].Boxes {
			if !slices.Contains(names, box.Name+1) {
				names = append(names, box.Name+1)
			}
		}
	}
	if names != nil {
		c.followed = names[(slices.Index(names, c.followed)+1)%len(names)]
	}
}

// Change moves to the next change of the followed variable, if there is one. With none chosen, it chooses the first.
func (c *Cursor) Change(direction int) {
	if c.followed == 0 {
		c.Follow()
	}
	if c.followed == 0 {
		return
	}
	changes := c.Names[c.followed-1].Changes
	next, isHere := slices.BinarySearch(changes, c.At)
	if direction < 0 {
		next--
	} else if isHere {
		next++
	}
	if 0 <= next && next < len(changes) {
		c.At = changes[next]
	}
}
