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
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"queenslab/repl/internal/eval/host/catalog"
)

//go:embed data
var data embed.FS

// An Importer loads packages on first use. It is not safe for concurrent use.
type Importer struct {
	fset   *token.FileSet
	types  map[string]*types.Package // includes those known only in part, through another's API
	loaded []*types.Package
}

// NewImporter returns an importer that records positions in fset.
func NewImporter(fset *token.FileSet) *Importer {
	return &Importer{fset: fset, types: map[string]*types.Package{}}
}

// Loaded returns the packages imported so far, each after those it needs.
func (im *Importer) Loaded() []*types.Package { return im.loaded }

// Import implements [types.Importer].
func (im *Importer) Import(path string) (*types.Package, error) {
	if i := slices.IndexFunc(im.loaded, func(p *types.Package) bool { return p.Path() == path }); i >= 0 {
		return im.loaded[i], nil
	}
	entry, ok := catalog.ByPath(path)
	if !ok {
		return nil, catalog.Refusal(path)
	}
	export, err := data.ReadFile("data/" + entry.File(".types"))
	if err != nil {
		return nil, err
	}
	pkg, err := gcexportdata.Read(bytes.NewReader(export), im.fset, im.types, path)
	if err != nil {
		return nil, fmt.Errorf("loading package %s: %w", path, err)
	}
	localiseConstants(pkg)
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
