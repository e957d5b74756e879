// Package watch lets package check see that a function which it is marking has
// asked the library for the answer. While nobody watches, it costs one load.
//
// The function may ask from any goroutine, so a call from anywhere counts. But Go's tests
// run side by side, so under those only the watched goroutine and its children count.
package watch

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Watch looks out for some of the library's functions.
type Watch struct {
	// On says whether a call would count now.
	On atomic.Bool

	functions []string
	seen      atomic.Pointer[string]
	inTest    bool
	goroutine string
}

var (
	watches  atomic.Pointer[[]*Watch]
	changing sync.Mutex
)

// New returns a watch, for the calling goroutine to hand to the one that is to be watched.
func New(functions []string) *Watch {
	return &Watch{functions: functions, inTest: bytes.Contains(stack(), []byte("\ntesting."))}
}

// Start watches the calling goroutine until Stop.
func (w *Watch) Start() {
	w.goroutine, _ = lineage()
	change(func(list []*Watch) []*Watch { return append(list, w) })
}

// Stop ends the watch. Any goroutine may call it.
func (w *Watch) Stop() {
	change(func(list []*Watch) []*Watch {
		return slices.DeleteFunc(list, func(other *Watch) bool { return other == w })
	})
}

// Seen returns the first of the functions that was called, or "".
func (w *Watch) Seen() string {
	if function := w.seen.Load(); function != nil {
		return *function
	}
	return ""
}

func change(edit func([]*Watch) []*Watch) {
	changing.Lock()
	defer changing.Unlock()
	var list []*Watch
	if old := watches.Load(); old != nil {
		list = slices.Clone(*old)
	}
	list = edit(list)
	if len(list) == 0 {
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
		if !w.On.Load() || !slices.Contains(w.functions, function) {
			continue
		}
		self, parent := lineage()
		isAlone := len(list) == 1 && !w.inTest
		if isAlone || self == w.goroutine || parent == w.goroutine {
			name := function // a copy, or every call would put the parameter on the heap
			w.seen.CompareAndSwap(nil, &name)
			w.On.Store(false)
		}
	}
}

func stack() []byte {
	trace := make([]byte, 64<<10) // Go prints at most 100 frames
	return trace[:runtime.Stack(trace, false)]
}

// lineage returns the numbers of the calling goroutine and of the one that started it.
func lineage() (self, parent string) {
	trace := stack()
	self = string(bytes.Fields(trace[:32])[1])
	if _, rest, ok := bytes.Cut(trace, []byte(" in goroutine ")); ok {
		parent = string(bytes.Fields(rest)[0])
	}
	return self, parent
}
