package stdlib

import (
	_ "embed"
	"go/token"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/internal/eval/rt"
)

// A program can reach the host only by a compiled function, method or variable, and it gets each of those
// from the Library. A sealed one gives only those that seal.txt allows, or that have a stand-in here or in folder.go.

//go:embed seal.txt
var sealList string

// sealRules says of each name that seal.txt lists whether it is allowed.
var sealRules = sync.OnceValue(func() map[string]bool {
	rules, pkg := map[string]bool{}, ""
	for line := range strings.Lines(sealList) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			if heading, ok := strings.CutSuffix(word, ":"); ok {
				pkg = heading
				continue
			}
			name, refused := strings.CutPrefix(word, "-")
			rules[pkg+"."+name] = !refused
		}
	}
	return rules
})

// checkSeal refuses a name of the package at path, such as Getenv or File.Chdir, unless the session may use it.
func (l *Library) checkSeal(path, name string) {
	if l.folder == nil {
		return
	}
	rule := path + "." + name
	// A type that no program can name came from something allowed, and is used through an interface.
	owner, method, isMethod := strings.Cut(name, ".")
	if _, offered := catalog.ByPath(path); isMethod && (!offered || !token.IsExported(owner)) {
		rule = "*." + method
	}
	if !sealRules()[rule] {
		panic(erase.Forbidden(catalog.Entry{Path: path}.Name() + "." + name))
	}
}

// sealedReplacement is as replacement, for what a sealed session does in another way.
func (l *Library) sealedReplacement(name string) any {
	if l.folder == nil {
		return nil
	}
	switch name {
	case "os.Getenv":
		return func(rt.Call, string) string { return "" }
	case "os.LookupEnv":
		return func(rt.Call, string) (string, bool) { return "", false }
	case "os.Environ":
		return func(rt.Call) []string { return []string{} }
	case "os.ExpandEnv":
		return func(_ rt.Call, text string) string { return os.Expand(text, func(string) string { return "" }) }
	case "runtime.GOMAXPROCS":
		return func(rt.Call, int) int { return runtime.GOMAXPROCS(0) }
	}
	return l.folder.replacement(name)
}

// closedFile stands for a standard stream. A copy of the real one, as in *os.Stdout, would reach the host's descriptor.
func closedFile() *os.File {
	file, err := os.Open(os.DevNull)
	if err != nil {
		return new(os.File)
	}
	_ = file.Close() // nothing was written
	return file
}

// ownCopy returns the session's copy of a package's variable, so that setting it changes nothing for the host.
func (l *Library) ownCopy(name string, variable reflect.Value) reflect.Value {
	own, _ := l.variables.LoadOrStore(name, rt.Keep(variable))
	return own.(reflect.Value)
}
