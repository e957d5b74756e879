// Package watch lets package check see that a function which it is marking has
// asked the library for the answer. While nobody watches, it costs one load.
package watch

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Watch looks out for some of the library's functions on one goroutine.
type Watch struct {
	// On says whether a call would count now.
	On   atomic.Bool
	Seen string // the first function that was called; for the watched goroutine to read

	goroutine string
	functions []string
}

var (
	watches  atomic.Pointer[[]*Watch]
	changing sync.Mutex
)

// Start watches the calling goroutine until Stop.
func Start(functions []string) *Watch {
	w := &Watch{goroutine: Goroutine(), functions: functions}
	change(func(list []*Watch) []*Watch { return append(list, w) })
	return w
}

// Stop ends the watch. Any goroutine may call it.
func (w *Watch) Stop() {
	change(func(list []*Watch) []*Watch {
		return slices.DeleteFunc(list, func(other *Watch) bool { return other == w })
	})
}

func change(edit func([]*Watch) []*Watch) {
	changing.Lock()
	defer changing.Unlock()
	var list []*Watch
	if old := watches.Load(); old != nil {
		list = slices.Clone(*old)
	}
	if list = edit(list); len(list) == 0 {
		watches.Store(nil)
	} else {
		watches.Store(&list)
	}
}

// Called is how a function of the library announces itself.
func Called(function string) {
	if list := watches.Load(); list != nil {
		tell(*list, function)
	}
}

func tell(list []*Watch, function string) {
	for _, w := range list {
		if w.On.Load() && slices.Contains(w.functions, function) && Goroutine() == w.goroutine {
			w.Seen = function
			w.On.Store(false)
		}
	}
}

// Goroutine names the calling goroutine, so that checks side by side are told apart.
func Goroutine() string {
	var trace [32]byte
	name, _, _ := bytes.Cut(trace[:runtime.Stack(trace[:], false)], []byte("["))
	return string(name)
}
