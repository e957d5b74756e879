package probe

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"runtime"
	"unsafe"
)

// The functions here are what an instrumented program calls. The evaluator has
// namesakes of its own, on the same Recorder.

// TraceVariable names the environment variable that says where a compiled
// program writes its steps, a line of JSON for each.
const TraceVariable = "QUEENSLAB_TRACE"

var (
	output   = os.Stdout // the program may change os.Stdout
	trace    *json.Encoder
	recorder = Recorder{Look: Look, Printed: printed, Write: write}
)

func printed() int {
	offset, _ := output.Seek(0, io.SeekCurrent) // 0 once the program has closed it
	return int(offset)
}

func write(step Step) {
	if trace == nil {
		file, err := os.Create(os.Getenv(TraceVariable))
		if err != nil {
			panic(err)
		}
		trace = json.NewEncoder(file)
	}
	if err := trace.Encode(step); err != nil {
		panic(err)
	}
	if step.Stopped != "" {
		os.Exit(0)
	}
}

// Global returns 0, so that it fits in a declaration.
func Global(name int, pointer any) int {
	recorder.Global(name, pointer)
	return 0
}

// Closure returns f.
func Closure[F any](f F, line int, pairs ...any) F {
	recorder.Closure(*(*unsafe.Pointer)(unsafe.Pointer(&f)), line, pairs)
	return f
}

// Enter returns the call's number, for the functions below.
func Enter(function int) int {
	var header [16]byte
	runtime.Stack(header[:], false)
	if !bytes.HasPrefix(header[:], []byte("goroutine 1 ")) {
		write(Step{Stopped: Concurrent})
	}
	return recorder.Enter(function)
}

// Note records no step.
func Note(call, site int, pairs ...any) { recorder.Note(call, site, pairs) }

// At returns 0, so that it fits in a condition.
func At(call, site int, pairs ...any) int {
	recorder.At(call, site, pairs)
	return 0
}

// Leave must be deferred.
func Leave(call int) {
	pc, _, _, ok := runtime.Caller(1)
	recorder.Leave(call, ok && runtime.FuncForPC(pc).Name() == "runtime.gopanic")
}
