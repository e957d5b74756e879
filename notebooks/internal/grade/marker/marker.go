//go:build unix

// Package marker is linked with one part of a student's work. It limits the
// process, runs the part's check, and hands the result to the grader.
//
// It is initialised before any of the student's code. So it alone reads the
// password on standard input, without which the grader believes no result.
package marker

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"queenslab/queens"
	"queenslab/queens/check"
)

const (
	maxStack  = 64 << 20
	maxMemory = 512 << 20
	maxFile   = 16 << 20
)

var password, resultPath string

func init() {
	secret, _ := io.ReadAll(os.Stdin) // a failure shows as a wrong password
	password = string(secret)
	resultPath, _ = filepath.Abs("result.json")
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxMemory / 2) // so that garbage is not held against the student
	// Where the system enforces it, this stops a single vast allocation too.
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 4 * maxMemory, Max: 4 * maxMemory})
	_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: maxFile, Max: maxFile})
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range time.Tick(5 * time.Millisecond) {
			if metrics.Read(heap); heap[0].Value.Uint64() > maxMemory {
				panic("out of memory")
			}
		}
	}()
}

// mark hands a report to the grader, and ends the process.
func mark(r check.Report) {
	data, err := json.Marshal(map[string]any{"Password": password, "Marks": r.Marks, "Feedback": r.String()})
	if err == nil {
		err = os.WriteFile(resultPath, data, 0o600)
	}
	if err != nil {
		panic(err)
	}
	os.Exit(0)
}

// Each function below marks the part of its name. They accept any slice of
// ints as a board, so that a plain Go file need not import queens.

func RandomGenotype[B ~[]int](f func(int) B) {
	mark(check.RandomGenotype(func(n int) queens.Board { return queens.Board(f(n)) }))
}

func Mutate[B ~[]int](f func(B, float64) B) {
	mark(check.Mutate(func(g queens.Board, p float64) queens.Board { return queens.Board(f(B(g), p)) }))
}

func Crossover[B ~[]int](f func(B, B) (B, B)) {
	mark(check.Crossover(func(a, b queens.Board) (queens.Board, queens.Board) {
		first, second := f(B(a), B(b))
		return queens.Board(first), queens.Board(second)
	}))
}

func MeasureFitness[B ~[]int](f func(B) int) {
	mark(check.MeasureFitness(func(g queens.Board) int { return f(B(g)) }))
}

func Predictions(predictions []string) { mark(check.Scope(predictions)) }

func Solve[B ~[]int](f func(int) (B, bool)) {
	mark(check.Backtracking(func(n int) (queens.Board, bool) {
		b, found := f(n)
		return queens.Board(b), found
	}, nil))
}

func Diagram[B ~[]int](f func(B) string) {
	mark(check.Backtracking(nil, func(b queens.Board) string { return f(B(b)) }))
}
