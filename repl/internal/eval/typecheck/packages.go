package typecheck

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"queenslab/repl/internal/eval/host"
	"queenslab/repl/source"
)

// Import implements [types.Importer], for the catalog and the packages of the program that was checked last.
func (c *Checker) Import(path string) (*types.Package, error) {
	switch pkg := c.own[path]; {
	case pkg == nil:
		return c.Importer.Import(path)
	case pkg.Name() == "main":
		return nil, fmt.Errorf("import %q is a program, not an importable package", path)
	default:
		return pkg, nil
	}
}

// Program checks a complete program by the compiler's rules alone. Each package comes after those that it imports.
func (c *Checker) Program(packages ...source.Package) ([]*Unit, error) {
	units, err := c.packages(packages)
	if err != nil {
		return nil, err
	}
	u := units[len(units)-1]
	name := u.Files[0].Name
	u.Body, _ = c.Package.Scope().Lookup("main").(*types.Func)
	if u.library != "" {
		return nil, c.Errorf(name.Pos(), "package %s is not a main package", u.library)
	} else if u.Body == nil {
		return nil, c.Errorf(name.Pos(), "function main is undeclared in the main package")
	}
	return units, nil
}

// Load is Program, but it declares the last package's names and imports in the session, and needs no main.
func (c *Checker) Load(packages ...source.Package) ([]*Unit, error) {
	c.undo = nil
	units, err := c.packages(packages)
	if err != nil {
		return nil, err
	}
	last := len(units) - 1
	u := units[last]
	_, hasMain := c.Package.Scope().Lookup("main").(*types.Func)
	if again := c.reload(packages[last], u); again != nil {
		units = append(units[:last], again...)
	} else {
		u.Whole = false
		c.declare(u)
		for _, file := range u.Files {
			for _, spec := range file.Imports {
				if name := u.Info.PkgNameOf(spec); name.Name() != "." {
					c.bind(name)
				}
			}
		}
	}
	if !hasMain {
		return units, nil
	}
	items, _ := c.items(&source.Source{Text: "main()"})
	call, err := c.statements(items)
	return append(units, call...), err
}

func (c *Checker) packages(packages []source.Package) (units []*Unit, err error) {
	c.own = map[string]*types.Package{}
	for i, p := range packages {
		u, err := c.parsePackage(p)
		if err != nil {
			return nil, err
		}
		pkg := c.Package
		if i < len(packages)-1 {
			pkg = types.NewPackage(host.OwnPrefix+p.Path, u.Files[0].Name.Name)
			c.own[p.Path], u.Package = pkg, pkg
		}
		c.resetScope(types.Universe)
		if errs := c.checkAs(pkg, cmp.Or(p.GoVersion, source.GoVersion), u, false); len(errs) > 0 {
			return nil, c.explain(u, errs)
		}
		if err := c.adopt(u); err != nil {
			return nil, err
		}
		units = append(units, u)
	}
	return units, nil
}

func (c *Checker) parsePackage(p source.Package) (*Unit, error) {
	u := &Unit{Whole: true, Marks: []Mark{0}}
	for _, src := range p.Files {
		file, err := c.parse(source.Chunk{Source: src, End: len(src.Text), Kind: source.PackageClause})
		if err != nil {
			return nil, err
		}
		u.Files = append(u.Files, file)
		if file.Name.Name != u.Files[0].Name.Name {
			return nil, c.Errorf(file.Name.Pos(), "found packages %s (%s) and %s in one folder", u.Files[0].Name.Name, p.Files[0].Name, file.Name.Name)
		}
		offset := func(pos token.Pos) int { return int(pos - c.origins[c.Fset.File(pos)].start) }
		for _, decl := range file.Decls {
			chunk := source.Chunk{Source: src, Start: offset(decl.Pos()), End: offset(decl.End()), Kind: source.Declaration}
			u.Items = append(u.Items, &Item{Chunk: chunk, Node: decl})
		}
	}
	if name := u.Files[0].Name; p.Path == "" && name.Name != "main" { // it is checked as the session's package
		for _, file := range u.Files {
			file.Name = &ast.Ident{NamePos: file.Name.Pos(), Name: "main"}
		}
		u.library = name.Name
	}
	return u, nil
}
