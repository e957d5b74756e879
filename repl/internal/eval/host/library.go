// Package host holds the packages that the prompt can import: their types,
// their compiled values and their documentation. All of it is generated and
// embedded, so that the prompt needs no Go toolchain.
package host

//go:generate go run ./gen

import (
	"bytes"
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"queenslab/repl/internal/eval/host/catalog"
)

//go:embed data
var data embed.FS

// A Package is an imported package. Files and Info are set only for the generic
// packages, which have no compiled form and run from their source.
type Package struct {
	Types *types.Package
	Files []*ast.File
	Info  *types.Info
}

// An Importer loads packages on first use. It is not safe for concurrent use.
type Importer struct {
	fset   *token.FileSet
	types  map[string]*types.Package // includes those known only in part, through another's API
	loaded []Package
}

// NewImporter returns an importer that records positions in fset.
func NewImporter(fset *token.FileSet) *Importer {
	return &Importer{fset: fset, types: map[string]*types.Package{}}
}

// Loaded returns the packages imported so far, each after those it needs.
func (im *Importer) Loaded() []Package { return im.loaded }

// Import implements [types.Importer].
func (im *Importer) Import(path string) (*types.Package, error) {
	if i := slices.IndexFunc(im.loaded, func(p Package) bool { return p.Types.Path() == path }); i >= 0 {
		return im.loaded[i].Types, nil
	}
	entry, ok := catalog.ByPath(path)
	if !ok {
		return nil, catalog.Refusal(path)
	}
	load := im.readTypes
	if entry.Generic {
		load = im.checkSource
	}
	pkg, err := load(entry)
	if err != nil {
		return nil, fmt.Errorf("loading package %s: %w", path, err)
	}
	im.loaded = append(im.loaded, pkg)
	return pkg.Types, nil
}

func (im *Importer) readTypes(entry catalog.Entry) (Package, error) {
	export, err := data.ReadFile("data/" + entry.File(".types"))
	if err != nil {
		return Package{}, err
	}
	pkg, err := gcexportdata.Read(bytes.NewReader(export), im.fset, im.types, entry.Path)
	if err == nil {
		localiseConstants(pkg)
	}
	return Package{Types: pkg}, err
}

func (im *Importer) checkSource(entry catalog.Entry) (Package, error) {
	names, err := fs.Glob(data, "data/"+entry.File(".*.src"))
	if err != nil {
		return Package{}, err
	}
	pkg := Package{Info: NewInfo()}
	for _, name := range names {
		src, err := data.ReadFile(name)
		if err != nil {
			return Package{}, err
		}
		file, err := parser.ParseFile(im.fset, name, src, parser.SkipObjectResolution)
		if err != nil {
			return Package{}, err
		}
		pkg.Files = append(pkg.Files, file)
	}
	config := types.Config{Importer: withUnsafe{im}}
	pkg.Types, err = config.Check(entry.Path, im.fset, pkg.Files, pkg.Info)
	return pkg, err
}

// withUnsafe lets the generic packages import unsafe. The few functions that
// use it are replaced at run time.
type withUnsafe struct{ *Importer }

func (im withUnsafe) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return im.Importer.Import(path)
}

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
