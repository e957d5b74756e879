// Package project reads a program from files or a folder, with the packages of its own module, as go run does.
package project

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/source"
)

// A Project is a program's packages, in the order in which they are initialised. The one that was asked for is last.
type Project struct {
	Packages []source.Package
	// OldSeed says that go.mod names a release in which rand.Seed still had an effect.
	OldSeed bool
}

type reader struct {
	read            func(path string) (string, error)
	root            string // the folder with go.mod, if there is one
	module, release string
	nodes           map[string]*node
	importing       []string
}

// Read takes one folder, or files that are in one folder. It gets their text from read.
func Read(paths []string, read func(path string) (string, error)) (*Project, error) {
	r := &reader{read: read, nodes: map[string]*node{}}
	info, err := os.Stat(paths[0])
	if err != nil {
		return nil, err
	}
	dir, files := filepath.Dir(paths[0]), paths
	if info.IsDir() {
		dir = paths[0]
		files, err = r.filesIn(dir)
	} else if i := slices.IndexFunc(paths, func(path string) bool { return filepath.Dir(path) != dir }); i >= 0 {
		err = fmt.Errorf("named files must all be in one folder; %s and %s are not", paths[0], paths[i])
	}
	err = errors.Join(err, r.findModule(dir))
	if err != nil {
		return nil, err
	}
	main := &node{name: "main", hasWork: true}
	if info.IsDir() { // go run gives named files the newest language
		main.GoVersion = r.release
	}
	if err := r.add(main, dir, files); err != nil {
		return nil, err
	}
	return &Project{initOrder(main, r.nodes), r.release != "" && version.Compare(r.release, "go1.24") < 0}, nil
}

// findModule reads the nearest go.mod. The root is named as dir is, since that is how errors name the files.
func (r *reader) findModule(dir string) error {
	for ; ; dir = filepath.Join(dir, "..") {
		path := filepath.Join(dir, "go.mod")
		if text, err := r.read(path); err == nil {
			file, err := modfile.ParseLax(path, []byte(text), nil)
			if err != nil || file.Module == nil {
				return errors.Join(fmt.Errorf("%s names no module", path), err)
			}
			r.root, r.module, r.release = dir, file.Module.Mod.Path, "go1.16"
			if file.Go != nil {
				r.release = version.Lang("go" + file.Go.Version)
			}
			return nil
		}
		if absolute, err := filepath.Abs(dir); err != nil || absolute == filepath.Dir(absolute) {
			return err
		}
	}
}

// filesIn returns the files of a folder that the go command would compile here.
func (r *reader) filesIn(dir string) (files []string, err error) {
	platform := build.Default
	platform.OpenFile = func(path string) (io.ReadCloser, error) {
		text, err := r.read(path)
		return io.NopCloser(strings.NewReader(text)), err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			if matches, err := platform.MatchFile(dir, name); matches || err != nil { // the checker has better words for a bad file
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	if err == nil && files == nil {
		err = fmt.Errorf("there are no Go files in %s", dir)
	}
	return files, err
}

// add reads the files of a package, and then the packages that they import.
func (r *reader) add(n *node, dir string, files []string) error {
	for _, name := range files {
		text, err := r.read(name)
		if err != nil {
			return err
		}
		src := &source.Source{Name: name, Text: text}
		n.Files = append(n.Files, src)
		file, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution) // the checker reports its errors
		n.hasWork = n.hasWork || runsAtStart(file)
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			n.imports = append(n.imports, path)
			if !r.owns(path) {
				continue
			}
			if err := r.addImport(path, dir); len(source.Errors(err)) > 0 {
				return err
			} else if err != nil {
				return &source.Error{Position: source.Position{Source: src, Offset: int(spec.Path.Pos() - file.FileStart)}, Message: err.Error()}
			}
		}
	}
	return nil
}

// owns leaves Queens Lab's packages to the evaluator, which has them compiled, even for a program in its folder.
func (r *reader) owns(path string) bool {
	_, offered := catalog.ByPath(path)
	return r.module != "" && !offered && strings.HasPrefix(path+"/", r.module+"/")
}

func (r *reader) addImport(path, from string) error {
	dir := filepath.Join(r.root, strings.TrimPrefix(path, r.module))
	if i := strings.LastIndex(path+"/", "/internal/"); i >= len(r.module) {
		parent, _ := filepath.Abs(filepath.Join(r.root, path[len(r.module):i]))
		user, _ := filepath.Abs(from)
		if inside, _ := filepath.Rel(parent, user); !filepath.IsLocal(inside) {
			return fmt.Errorf("use of internal package %s not allowed", path)
		}
	}
	if i := slices.Index(r.importing, path); i >= 0 {
		return fmt.Errorf("import cycle not allowed: %s imports %s", strings.Join(r.importing[i:], " imports "), path)
	}
	if r.nodes[path] != nil {
		return nil
	}
	files, err := r.filesIn(dir)
	if err != nil {
		return fmt.Errorf("package %s is not in the module: there are no Go files in %s", path, dir)
	}
	r.nodes[path] = &node{Package: source.Package{Path: path, GoVersion: r.release}, name: path}
	r.importing = append(r.importing, path)
	defer func() { r.importing = r.importing[:len(r.importing)-1] }()
	return r.add(r.nodes[path], dir, files)
}

// runsAtStart reports whether a file has initialisation that the compiler cannot do beforehand.
func runsAtStart(file *ast.File) (found bool) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			found = found || n.Recv == nil && n.Name.Name == "init" && n.Body != nil && len(n.Body.List) > 0
			return false
		case *ast.GenDecl:
			return n.Tok == token.VAR
		case *ast.FuncLit:
			return false
		case *ast.ValueSpec:
			return n.Values != nil
		case *ast.CallExpr, *ast.MapType:
			found = true
		}
		return true
	})
	return found
}
