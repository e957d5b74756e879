// Package host holds the packages that the prompt can import: their types,
// their compiled values and their documentation. The types are generated and
// embedded, so that the prompt needs no Go toolchain.
package host

//go:generate go run ./gen

import (
	"bytes"
	"embed"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"queenslab/repl/internal/eval/host/catalog"
)

//go:embed data
var data embed.FS

// An Importer loads packages on first use. It is not safe for concurrent use.
type Importer struct {
	shelf  *shelf
	loaded []*types.Package
}

// NewImporter returns an importer. The positions of what it imports are in no file of the caller's.
func NewImporter() *Importer {
	// Reading a package adds to those read before, so only where there is one thread can all sessions share them.
	if runtime.GOARCH == "wasm" {
		return &Importer{shelf: sharedShelf()}
	}
	return &Importer{shelf: newShelf()}
}

// A shelf holds the packages that have been read.
type shelf struct {
	fset  *token.FileSet
	known map[string]*types.Package // includes those known only in part, through another's API
	whole map[string]*types.Package
}

var sharedShelf = sync.OnceValue(newShelf)

func newShelf() *shelf {
	s := &shelf{fset: token.NewFileSet(), known: map[string]*types.Package{}, whole: map[string]*types.Package{}}
	s.fset.AddFile("", 1<<30, 0) // beyond any session's own code
	return s
}

func (s *shelf) read(path string) (*types.Package, error) {
	if pkg := s.whole[path]; pkg != nil {
		return pkg, nil
	}
	entry, ok := catalog.ByPath(path)
	if !ok {
		return nil, catalog.Refusal(path)
	}
	export, err := data.ReadFile("data/" + entry.File(".types"))
	if err != nil {
		return nil, err
	}
	pkg, err := gcexportdata.Read(bytes.NewReader(export), s.fset, s.known, path)
	if err != nil {
		return nil, fmt.Errorf("loading package %s: %w", path, err)
	}
	localiseConstants(pkg)
	s.whole[path] = pkg
	return pkg, nil
}

// Loaded returns the packages imported so far, each after those it needs.
func (im *Importer) Loaded() []*types.Package { return im.loaded }

// Import implements [types.Importer].
func (im *Importer) Import(path string) (*types.Package, error) {
	if i := slices.IndexFunc(im.loaded, func(p *types.Package) bool { return p.Path() == path }); i >= 0 {
		return im.loaded[i], nil
	}
	pkg, err := im.shelf.read(path)
	if err != nil {
		return nil, err
	}
	im.Add(pkg)
	return pkg, nil
}

// Add offers a package from outside the catalog.
func (im *Importer) Add(pkg *types.Package) { im.loaded = append(im.loaded, pkg) }

// NewInfo returns a record of everything that the SSA builder needs from the type checker.
func NewInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

// OwnPrefix begins the path under which a package of the user's module is checked. No compiled package has it.
const OwnPrefix = "main/"

// IsUsers reports whether a package is the user's own.
func IsUsers(pkg *types.Package) bool {
	return pkg != nil && (pkg.Path() == "main" || strings.HasPrefix(pkg.Path(), OwnPrefix))
}

// ImportPath returns the path by which code imports a package.
func ImportPath(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), OwnPrefix) }
