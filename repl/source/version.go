package source

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"go/version"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// GoVersion is the version of Go that the course speaks on every engine, whichever toolchain is installed.
const GoVersion = "go1.26"

// newerList has what the standard library gained in the version after GoVersion, a name a line: a
// package's path, or package.Name, or package.Type.Member. Only with this list can such a name be
// told from a slip of the fingers, or be refused by a toolchain that has it.
//
//go:embed newer.txt
var newerList string

var newerNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq(newerList) {
		names[name] = true
		names["."+name[strings.LastIndex(name, ".")+1:]] = true
	}
	return names
})

// MayBeNewer reports whether some package or type has gained a member of this name since [GoVersion].
func MayBeNewer(member string) bool { return newerNames()["."+member] }

// IsNewerPackage reports whether the standard library has gained a package since [GoVersion].
func IsNewerPackage(path string) bool { return newerNames()[path] }

var newerMessages = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^undefined: (?P<name>\w+\.\w+)$` +
		`|type \*?(?:"?[\w/]*/)?(?P<package>\w+)"?(?P<type>\.\w+)(?:\[.*\])? has no field or method (?P<member>\w+)` +
		`|^unknown field (?P<field>\w+) in struct literal of type (?P<struct>\w+\.\w+)`)
})

// CheckVersion looks at an error's message, and calls [Error.BlameVersion] if that is the cause.
func (e *Error) CheckVersion() {
	if feature, _, isNewer := strings.Cut(e.Message, " requires go1."); isNewer && isAfterOurs(e.Message[len(feature):]) {
		e.BlameVersion(strings.TrimPrefix(feature, "syntax error: "))
	}
	m := newerMessages().FindStringSubmatch(e.Message)
	if m == nil {
		return
	}
	part := func(name string) string { return m[newerMessages().SubexpIndex(name)] }
	pkg := part("package")
	if pkg == "v2" { // the one such package that has a namesake
		pkg = "rand"
	}
	for _, name := range []string{part("name"), pkg + part("type") + "." + part("member"), part("struct") + "." + part("field")} {
		if newerNames()[name] {
			e.BlameVersion(name)
		}
	}
}

// isAfterOurs reports whether the first version in some text is later than GoVersion.
func isAfterOurs(text string) bool { return version.Compare(strings.Fields(text)[1], GoVersion) > 0 }

// BlameVersion rewords an error as the use of something that [GoVersion] lacks.
func (e *Error) BlameVersion(feature string) {
	e.Message = fmt.Sprintf("%s needs a newer Go than %s, the version that this course uses everywhere", feature, strings.TrimPrefix(GoVersion, "go"))
	e.Hint, e.Missing, e.NewerGo = "", false, true
}

// newerGo returns an error if a parsed chunk has a generic method, or imports a package that
// [GoVersion] lacks. A newer parser accepts the method, and the course's own calls it a mistake.
func (c Chunk) newerGo(file *ast.File, start token.Pos, parseErr error) *Error {
	blame := func(pos token.Pos, feature string) *Error {
		problem := &Error{Position: c.At(int(pos - start))}
		problem.BlameVersion(feature)
		return problem
	}
	for _, spec := range file.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); IsNewerPackage(path) {
			return blame(spec.Path.Pos(), "package "+path)
		}
	}
	for _, decl := range file.Decls {
		method, ok := decl.(*ast.FuncDecl)
		if ok && method.Recv != nil && (method.Type.TypeParams != nil || parseErr != nil && strings.Contains(parseErr.Error(), "method must have no type parameters")) {
			return blame(method.Name.Pos(), "a generic method")
		}
	}
	return nil
}
