package setup

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"queenslab/internal/cachedir"

	"golang.org/x/mod/modfile"
)

// cellFolders are the folders whose packages cells may import, with all that is
// below them. The embed line in main.go must carry them.
var cellFolders = []string{
	"queens", "repl/source", "repl/diagnostic", "repl/scope", "repl/step", "notebooks/show", "notebooks/internal/turns",
	"internal/clone", "internal/csvfield", "internal/gocmd", "internal/lexer", "internal/literal", "internal/process",
}

// A module is the part of queenslab that cells import.
type module struct {
	files     cachedir.Tree
	packages  []string // the import paths open to cells
	goVersion string   // the oldest Go that builds it, as "go1.26.0"
}

// cellModule cuts the module for cells out of the repository's files. Its go.mod
// requires only what those packages import, since the go command reads the whole
// module graph again for every cell.
func cellModule(repo fs.FS) (module, error) {
	files, err := cachedir.ReadSource(repo, cellFolders)
	if err != nil {
		return module{}, err
	}
	m := module{files: files}
	var imports []string
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, m.files[name], parser.ImportsOnly)
		if err != nil {
			return module{}, err
		}
		if file.Name.Name == "main" {
			continue // a generator
		}
		for _, spec := range file.Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, `"`))
		}
		if pkg := "queenslab/" + path.Dir(name); !strings.Contains("/"+name, "/internal/") && !slices.Contains(m.packages, pkg) {
			m.packages = append(m.packages, pkg)
		}
	}
	err = m.addModuleFiles(repo, imports)
	return m, err
}

func (m *module) addModuleFiles(repo fs.FS, imports []string) error {
	mod, modErr := fs.ReadFile(repo, "go.mod")
	sum, sumErr := fs.ReadFile(repo, "go.sum")
	if err := errors.Join(modErr, sumErr); err != nil {
		return err
	}
	full, err := modfile.Parse("go.mod", mod, nil)
	if err != nil {
		return err
	}
	m.goVersion = "go" + full.Go.Version
	m.files["go.sum"] = string(sum)
	m.files["go.mod"] = fmt.Sprintf("module queenslab\n\ngo %s\n", full.Go.Version)
	for _, r := range full.Require {
		if slices.ContainsFunc(imports, func(p string) bool { return strings.HasPrefix(p+"/", r.Mod.Path+"/") }) {
			m.files["go.mod"] += fmt.Sprintf("\nrequire %s %s\n", r.Mod.Path, r.Mod.Version)
		}
	}
	return nil
}
