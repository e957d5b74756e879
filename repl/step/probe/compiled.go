package probe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"queenslab/internal/literal"
)

// The functions here are what a compiled program calls. The evaluator has namesakes of its own, on the same Recorder.
//
// Such a program can be killed at any moment, so it does not wait for its end to write the recording.
// A timer does that soon after any step. The timer is not kept running, since Go could not then report a deadlock.

// PathVariable names the environment variable that says where to write the recording, if Start is given no path.
const PathVariable = "QUEENSLAB_TRACE"

// API declares those functions, for the evaluator's type checker.
const API = `package probe
func Start(path string, run, first, maxSteps, maxOutput int) int
func Global(pairs ...any) int
func Closure[F any](run int, f F, line int, pairs ...any) F { return f }
func Enter(run, function, captured int, pairs ...any) int
func Note(frame, kept int, pairs ...any) int
func At(frame, site, kept int, pairs ...any) int
func MayExit(frame int) int
func Leave(frame int, results ...any)`

var compiled struct {
	sync.Mutex
	Recorder
	path string

	// Standard output is diverted to a file, whose length says what each step has printed.
	stdout   os.File // as it was
	diverted *os.File
	copied   int64
	pending  []byte

	saving    *time.Timer // nil unless a save is due
	delay     time.Duration
	exitsFrom int // the frame that is about to call os.Exit, plus one
}

// Start begins a run, whose [Recording] is to be written as JSON to a path. Like the rest, it returns 0 so that it fits anywhere.
func Start(path string, run, first, maxSteps, maxOutput int) int {
	c := &compiled
	c.path, c.delay = cmp.Or(path, os.Getenv(PathVariable)), 10*time.Millisecond
	c.Look, c.Printed = literal.Of, takePrinted
	c.Quit = func() {
		save(true)
		os.Exit(0)
	}
	c.Start(Settings{run, first, maxSteps, maxOutput})
	return 0
}

// divertOutput is put off until the first step, since a program that never takes one has nothing that would copy its output back.
func divertOutput() {
	c := &compiled
	file, err := os.OpenFile(c.path+".out", os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		panic(err)
	}
	// Other packages have kept the pointer os.Stdout by now, so it is what that points to which must change.
	c.stdout, c.diverted, *os.Stdout = *os.Stdout, file, *file
}

// copyOutput passes on what the program has printed, and reports whether there was any.
func copyOutput() bool {
	c := &compiled
	end, err := c.diverted.Seek(0, io.SeekEnd) // which fails if it is still nil
	if err != nil || end == c.copied {
		return false
	}
	text := make([]byte, end-c.copied)
	n, _ := c.diverted.ReadAt(text, c.copied)
	_, _ = c.stdout.Write(text[:n])
	c.copied, c.pending = end, append(c.pending, text[:n]...)
	return true
}

func takePrinted() string {
	c := &compiled
	copyOutput()
	if c.copied > 1<<20 && c.diverted.Truncate(0) == nil { // an endless loop must not fill the disk
		c.copied = 0
	}
	text := string(c.pending)
	c.pending = c.pending[:0]
	return text
}

// save replaces the file at once, so that whoever kills the program never finds half of one.
func save(hasEnded bool) {
	c := &compiled
	copyOutput()
	recording := c.Recording()
	if hasEnded {
		recording.Printed = withoutPictures(string(c.pending))
	}
	data, _ := json.Marshal(recording) // it has only numbers and strings
	if os.WriteFile(c.path+".new", data, 0o600) == nil {
		_ = os.Rename(c.path+".new", c.path) // with no file, there are no steps to show
	}
}

// ReadRecording returns what a compiled program has saved, or nil if it took no step.
func ReadRecording(path string) (recording *Recording) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &recording) != nil {
		return nil
	}
	return recording
}

// saveSoon waits longer each time, so that a short run is saved promptly and a long one is not slowed much.
func saveSoon() {
	c := &compiled
	if c.saving != nil {
		return
	}
	c.saving = time.AfterFunc(c.delay, func() {
		c.Lock()
		defer c.Unlock()
		isPrinting := copyOutput() // in a long call of a library's
		save(false)
		c.saving, c.delay = nil, min(2*c.delay, 300*time.Millisecond)
		if isPrinting {
			saveSoon()
		}
	})
}

// lock reports whether the caller may use the recorder, and must then unlock it. It may not while the
// recorder is describing a value, and that has called one of the program's methods. Only the
// main goroutine describes values, so any other waits its turn, and is then noticed by Enter.
func lock() bool {
	if compiled.IsBusy() && isMainGoroutine() {
		return false
	}
	compiled.Lock()
	return true
}

func isMainGoroutine() bool {
	if runtime.NumGoroutine() == 1 { // which is far quicker than asking
		return true
	}
	var header [16]byte
	runtime.Stack(header[:], false)
	return bytes.HasPrefix(header[:], []byte("goroutine 1 "))
}

// Global is [Recorder.Global].
func Global(pairs ...any) int {
	if lock() {
		defer compiled.Unlock()
		compiled.Global(pairs)
	}
	return 0
}

// Closure is [Recorder.Closure], and returns f.
func Closure[F any](run int, f F, line int, pairs ...any) F {
	if lock() {
		defer compiled.Unlock()
		compiled.Closure(run, *(*unsafe.Pointer)(unsafe.Pointer(&f)), line, pairs)
	}
	return f
}

// Enter is [Recorder.Enter].
func Enter(run, function, captured int, pairs ...any) int {
	if !lock() {
		return Off
	}
	c := &compiled
	defer c.Unlock()
	if c.stop == NotStopped && !isMainGoroutine() {
		c.GiveUp()
		if c.diverted != nil {
			*os.Stdout = c.stdout
		}
		save(true)
	}
	frame := c.Enter(run, function, captured, pairs)
	if frame != Off && c.diverted == nil {
		divertOutput()
	}
	return frame
}

// Note is [Recorder.Note].
func Note(frame, kept int, pairs ...any) int {
	if lock() {
		defer compiled.Unlock()
		compiled.Note(frame, kept, pairs)
	}
	return 0
}

// At is [Recorder.At].
func At(frame, site, kept int, pairs ...any) int {
	if frame != Off && lock() {
		defer compiled.Unlock()
		compiled.At(frame, site, kept, pairs)
		saveSoon()
	}
	return 0
}

// MayExit comes before a statement that names os.Exit or log.Fatal, which run no deferred call.
func MayExit(frame int) int {
	if lock() {
		defer compiled.Unlock()
		compiled.exitsFrom = frame + 1
		save(true)
	}
	return 0
}

// Leave is [Recorder.Leave], and must be deferred.
func Leave(frame int, results ...any) {
	if frame == Off || !lock() {
		return
	}
	c := &compiled
	defer c.Unlock()
	pc, _, _, ok := runtime.Caller(1)
	c.Leave(frame, ok && runtime.FuncForPC(pc).Name() == "runtime.gopanic", results)
	if frame == 0 || frame == c.exitsFrom { // the program may be about to end
		save(true)
	}
}
