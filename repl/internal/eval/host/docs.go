package host

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"go/types"
	"os"
	"runtime"
	"strings"
	"sync"

	"queenslab/internal/gocmd"
	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/internal/eval/host/docs"
)

// Builtin is the entry under which the predeclared names are documented.
var Builtin = catalog.Entry{Path: "builtin"}

var documented sync.Map // import path → pages

// Docs returns a package's documentation by name: "" for the package itself,
// "Name" for a member and "Type.Method" for a method. The caller must not change it.
//
// The standard library's comes from the user's Go installation. Without one, a
// page is the signature and the address of the published page.
func Docs(entry catalog.Entry) (map[string]string, error) {
	if pages, ok := documented.Load(entry.Path); ok {
		return pages.(map[string]string), nil
	}
	read := standardDocs
	if entry.Ours() {
		read = embeddedDocs
	}
	pages, err := read(entry)
	if err == nil {
		documented.Store(entry.Path, pages)
	}
	return pages, err
}

func embeddedDocs(entry catalog.Entry) (pages map[string]string, err error) {
	file, err := data.Open("data/" + entry.File(".doc.gz"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	err = json.NewDecoder(text).Decode(&pages)
	return pages, err
}

func standardDocs(entry catalog.Entry) (map[string]string, error) {
	if runtime.GOOS != "js" { // a constant, so that a browser's runtime leaves the reader out
		const eachFile = "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}"
		if files, err := gocmd.Run(context.Background(), os.TempDir(), "list", "-f", eachFile, entry.Path); err == nil {
			return docs.Read(entry.Path, strings.Split(strings.TrimSpace(files), "\n"))
		}
	}
	return signatures(entry)
}

// signatures makes pages from a package's types alone.
func signatures(entry catalog.Entry) (map[string]string, error) {
	scope := types.Universe
	if entry.Path != Builtin.Path {
		pkg, err := NewImporter().Import(entry.Path)
		if err != nil {
			return nil, err
		}
		scope = pkg.Scope()
	}
	address := "https://pkg.go.dev/" + entry.Path
	pages, index := map[string]string{}, ""
	add := func(key string, obj types.Object) string {
		text := signature(obj)
		pages[key] = text + "\n    " + address + "#" + key
		return text + "\n"
	}
	for _, name := range scope.Names() {
		obj := scope.Lookup(name)
		if !obj.Exported() && scope != types.Universe {
			continue
		}
		text := add(name, obj)
		switch obj.(type) {
		case *types.Func:
			index += text
		case *types.TypeName:
			index += "type " + name + "\n"
			if named, ok := obj.Type().(*types.Named); ok {
				methods := ""
				for method := range named.Methods() {
					if method.Exported() {
						methods += add(name+"."+method.Name(), method)
					}
				}
				pages[name] = strings.TrimSpace(pages[name] + "\n\n" + methods)
			}
		}
	}
	pages[""] = strings.TrimSpace(`import "` + entry.Path + "\"\n\n" + address + "\n\n" + index)
	return pages, nil
}

func signature(obj types.Object) string {
	qualify := func(pkg *types.Package) string {
		if pkg == obj.Pkg() {
			return ""
		}
		return pkg.Name()
	}
	_, isType := obj.(*types.TypeName)
	if _, isStruct := obj.Type().Underlying().(*types.Struct); isType && isStruct {
		return "type " + obj.Name() + " struct" // most of its fields are private
	}
	return types.ObjectString(obj, qualify)
}
