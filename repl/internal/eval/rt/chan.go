package rt

import (
	"reflect"
	"slices"

	"queenslab/repl/internal/eval/erase"
)

// wait blocks until one of the cases can proceed, or the job is stopped.
func (c Call) wait(cases ...reflect.SelectCase) (chosen int, received reflect.Value, ok bool) {
	blocked := &c.Machine().blocked
	blocked.Add(1)
	defer blocked.Add(-1)
	stop := reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(c.G.job.ctx.Done())}
	chosen, received, ok = reflect.Select(append(cases, stop))
	if chosen == len(cases) {
		panic(unwinding{})
	}
	return chosen, received, ok
}

// Send takes a channel of type t and a value.
func Send(t *erase.Type) *Function {
	return Native(nil, func(c Call) []reflect.Value {
		if ch := t.Open(c.Args[0]); !ch.TrySend(c.Args[1]) {
			c.wait(reflect.SelectCase{Dir: reflect.SelectSend, Chan: ch, Send: c.Args[1]})
		}
		return nil
	})
}

// Receive takes a channel of type t, and returns a value and whether it was sent.
func Receive(t *erase.Type) *Function {
	return Native(reps(t.Elem.Rep, boolRep), func(c Call) []reflect.Value {
		ch := t.Open(c.Args[0])
		v, ok := ch.TryRecv()
		if !v.IsValid() {
			_, v, ok = c.wait(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: ch})
		}
		return Values(v, ok)
	})
}

// A SelectCase is one case of a select statement.
type SelectCase struct {
	Chan *erase.Type
	Send bool
}

// Select takes each case's channel, followed by its value if it sends. It returns
// the case chosen (-1 for the default), whether a value came, and a value for each receiving case.
func Select(cases []SelectCase, blocking bool) *Function {
	results := reps(intRep, boolRep)
	zeros := Values(0, false)
	resultOf := map[int]int{}
	for i, sc := range cases {
		if !sc.Send {
			resultOf[i] = len(results)
			results, zeros = append(results, sc.Chan.Elem.Rep), append(zeros, reflect.Zero(sc.Chan.Elem.Rep))
		}
	}
	return Native(results, func(c Call) []reflect.Value {
		list, args := make([]reflect.SelectCase, len(cases), len(cases)+1), c.Args
		for i, sc := range cases {
			list[i], args = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: sc.Chan.Open(args[0])}, args[1:]
			if sc.Send {
				list[i].Dir, list[i].Send, args = reflect.SelectSend, args[0], args[1:]
			}
		}
		var chosen int
		var v reflect.Value
		var ok bool
		if blocking {
			chosen, v, ok = c.wait(list...)
		} else {
			chosen, v, ok = reflect.Select(append(list, reflect.SelectCase{Dir: reflect.SelectDefault}))
			if chosen == len(cases) {
				chosen = -1
			}
		}
		out := slices.Clone(zeros)
		out[0], out[1] = reflect.ValueOf(chosen), reflect.ValueOf(ok)
		if ok {
			out[resultOf[chosen]] = v
		}
		return out
	})
}

// MakeChan takes the size of the buffer.
func MakeChan(t *erase.Type) *Function {
	return Native(reps(t.Rep), func(c Call) []reflect.Value {
		size := int(c.Args[0].Int())
		if !c.CheckSize(size, t.Elem.Rep) {
			panic(RuntimeError("makechan: size out of range"))
		}
		return Values(t.Close(reflect.MakeChan(t.View, size)))
	})
}
