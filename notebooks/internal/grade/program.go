package grade

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"
)

// A program is the declarations that one part needs.
type program struct {
	*submission
	byName map[string]*decl // the declaration in force for each name
	needed []*decl          // the part's own first; empty if there is none
}

// implicitMethods are those that the standard library calls through an interface.
var implicitMethods = []string{"String", "Error", "Format", "Len", "Less", "Swap", "Push", "Pop", "Read", "Write", "Uint64", "Int63", "Seed"}

// program gathers what a name needs. As in a notebook, a later declaration
// replaces an earlier one, unless it is rejected. A stub replaces nothing.
func (s *submission) program(name string, rejected map[*decl]bool) program {
	p := program{submission: s, byName: map[string]*decl{}}
	var inits []*decl
	for _, d := range s.decls {
		for _, name := range d.names {
			switch {
			case rejected[d] || name == "main":
			case name == "init" || s.notebook && strings.HasPrefix(name, "init_"):
				inits = append(inits, d)
			case p.byName[name] == nil || !d.isStub():
				p.byName[name] = d
			}
		}
	}
	names := slices.Sorted(maps.Keys(p.byName))
	has, members := map[*decl]bool{}, map[string]bool{}
	var need func(*decl)
	need = func(d *decl) {
		if d == nil || has[d] {
			return
		}
		has[d], p.needed = true, append(p.needed, d)
		maps.Copy(members, d.members)
		for _, name := range slices.Sorted(maps.Keys(d.free)) {
			need(p.byName[name])
		}
	}
	need(p.byName[name])
	for before := 0; before < len(p.needed); {
		before = len(p.needed)
		for _, name := range names {
			if owner, method, ok := strings.Cut(name, "."); ok && has[p.byName[owner]] && (members[method] || slices.Contains(implicitMethods, method)) {
				need(p.byName[name])
			}
		}
		for _, d := range inits {
			if p.reachesVariable(d, has, map[*decl]bool{}) {
				need(d)
			}
		}
	}
	return p
}

// reachesVariable reports whether d, or anything it calls, names one of the variables in among.
func (p program) reachesVariable(d *decl, among, seen map[*decl]bool) bool {
	if d == nil || seen[d] {
		return false
	}
	if seen[d] = true; among[d] && strings.HasPrefix(d.source, "var") {
		return true
	}
	for name := range d.free {
		if p.reachesVariable(p.byName[name], among, seen) {
			return true
		}
	}
	return false
}

// files returns the program's source. Each declaration has a file, since cells
// may mean different packages by one name, and keeps its own cell and lines.
func (p program) files(part part) map[string]string {
	inits := ""
	files := map[string]string{}
	for _, d := range p.needed {
		at := fmt.Sprintf("//line cell%d:%d\n", d.cell, d.line)
		text := "package main\n"
		for _, imp := range p.importsOf(d) {
			text += fmt.Sprintf("%simport %s %q\n", at, imp.name, imp.path)
		}
		files[fmt.Sprintf("d%07d.go", slices.Index(p.decls, d))] = text + at + d.source + "\n"
		if f, ok := d.syntax.(*ast.FuncDecl); ok && p.notebook && f.Recv == nil && strings.HasPrefix(f.Name.Name, "init_") {
			inits += f.Name.Name + "(); "
		}
	}
	files["main.go"] = fmt.Sprintf("package main\nimport queenslabMarker %q\nfunc main() { %squeenslabMarker.%s(%[3]s) }\n", markerPath, inits, part.name)
	return files
}

// guesses stand in for the imports that GoNB adds to a cell by itself.
var guesses = []string{
	"bufio", "bytes", "cmp", "container/heap", "container/list", "context", "errors", "fmt", "io", "iter", "log", "maps",
	"math", "math/big", "math/bits", "math/rand/v2", "math/rand", "crypto/rand", "os", "reflect", "runtime", "slices", "sort",
	"strconv", "strings", "sync", "sync/atomic", "time", "unicode",
	library, library + "/check", library + "/draw", "queenslab/notebooks/show",
}

// importsOf returns the imports that a declaration uses. It prefers those in its
// own cell, then the nearest above, then any below, and then a guess.
func (p program) importsOf(d *decl) (used []imported) {
	below := slices.IndexFunc(p.imports, func(imp imported) bool { return imp.cell > d.cell })
	if below < 0 {
		below = len(p.imports)
	}
	offered := slices.Clone(p.imports)
	slices.Reverse(offered[:below])
	if p.notebook {
		for _, path := range guesses {
			offered = append(offered, imported{name: packageName(path), path: path})
		}
	}
	dotted := false
	for _, name := range slices.Sorted(maps.Keys(d.free)) {
		if p.byName[name] != nil {
			continue
		}
		dotted = dotted || ast.IsExported(name)
		i := slices.IndexFunc(offered, func(imp imported) bool { return imp.name == name && mayHold(imp.path, d.free[name]) })
		if i < 0 { // let the compiler say what the package lacks
			i = slices.IndexFunc(offered, func(imp imported) bool { return imp.name == name })
		}
		if i >= 0 && d.free[name] != nil {
			used = append(used, offered[i])
		}
	}
	for _, imp := range offered {
		if dotted && imp.name == "." && !slices.ContainsFunc(used, func(u imported) bool { return u.name == "." && u.path == imp.path }) {
			used = append(used, imp)
		}
	}
	return used
}

// mayHold tells apart the three standard packages that are called rand.
func mayHold(path string, names []string) bool {
	secure := []string{"Reader", "Prime", "Text"}
	older := []string{"Intn", "Int31", "Int31n", "Int63", "Int63n", "Seed", "NewSource"}
	newer := []string{"IntN", "N", "Int32", "Int32N", "Int64", "Int64N", "Uint", "UintN", "Uint32N", "Uint64N", "NewPCG", "NewChaCha8"}
	return !slices.ContainsFunc(names, func(name string) bool {
		switch path {
		case "crypto/rand":
			return name != "Int" && name != "Read" && !slices.Contains(secure, name)
		case "math/rand":
			return slices.Contains(secure, name) || slices.Contains(newer, name)
		case "math/rand/v2":
			return slices.Contains(secure, name) || slices.Contains(older, name) || name == "Read"
		}
		return false
	})
}
