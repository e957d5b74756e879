package transfer

import (
	"fmt"
	"os"
	"reflect"
	"unsafe"
)

// The files in the program's folder through which the two sides speak.
const (
	InputFile   = "input"
	OutputFile  = "output"
	ProblemFile = "problem" // says why there is no output
)

// Var describes the variable that pointer points to.
func Var[T any](name string, pointer *T) Variable {
	return Variable{name, unsafe.Pointer(pointer), For[T]()}
}

// For describes T.
func For[T any]() *Type { return Of(reflect.TypeFor[T]()) }

// Functions returns the word of each function value.
func Functions(functions ...any) (words []unsafe.Pointer) {
	for _, f := range functions {
		v := reflect.New(reflect.TypeOf(f))
		v.Elem().Set(reflect.ValueOf(f))
		words = append(words, *(*unsafe.Pointer)(v.UnsafePointer()))
	}
	return words
}

// Run is the compiled program's main function. It sets the variables from the folder
// that the program's argument names, runs the input's parts, and leaves their new values there.
func (l *Link) Run(input ...func()) {
	folder := os.Args[1] + string(os.PathSeparator)
	os.Args = []string{"queenslab"}
	message, err := os.ReadFile(folder + InputFile)
	if err == nil {
		err = l.Receive(message)
	}
	if err == nil {
		for _, part := range input {
			part()
		}
		message, err = l.Send()
	}
	name := OutputFile
	if err != nil {
		name, message = ProblemFile, []byte(err.Error())
	}
	if err := os.WriteFile(folder+name, message, 0o600); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
