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

	"golang.org/x/mod/modfile"
)

// cellFolders are the folders whose packages cells may import, with all that is
// below them. The embed line in main.go must carry them.
var cellFolders = []string{"queens", "repl/source", "repl/diagnostic", "repl/scope", "internal/gocmd", "internal/lexer", "internal/process", "internal/literal", "repl/step", "notebooks/show", "notebooks/internal/turns"}

// A module is the part of queenslab that cells import.
type module struct {
	files     tree
	packages  []string // the import paths open to cells
	goVersion string   // the oldest Go that builds it, as "go1.26.0"
}

// cellModule cuts the module for cells out of the repository's files. Its go.mod
// requires only what those packages import, since the go command reads the whole
// module graph again for every cell.
func cellModule(repo fs.FS) (module, error) {
	files, err := sourceIn(repo, cellFolders)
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

// sourceIn returns the files at and below some paths, without tests and commands.
func sourceIn(repo fs.FS, paths []string) (tree, error) {
	files := tree{}
	for _, root := range paths {
		err := fs.WalkDir(repo, root, func(name string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case d.IsDir() && (d.Name() == "testdata" || name == "queens/cli"):
				return fs.SkipDir
			case d.IsDir() || strings.HasSuffix(name, "_test.go"):
				return nil
			}
			data, err := fs.ReadFile(repo, name)
			files[name] = string(data)
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, nil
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
