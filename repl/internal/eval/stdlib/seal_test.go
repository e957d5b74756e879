package stdlib

import (
	"go/types"
	"os"
	"strings"
	"testing"

	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/host/catalog"
)

// bindings lists the package's functions, variables and methods that have a compiled form.
func bindings(pkg *types.Package) (names []string) {
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		if _, bound := host.Value(obj); !bound {
			continue
		}
		if _, isType := obj.(*types.TypeName); !isType {
			names = append(names, name)
			continue
		}
		if _, isAlias := obj.Type().(*types.Alias); isAlias {
			continue
		}
		for method := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
			if method.Obj().Exported() {
				names = append(names, name+"."+method.Obj().Name())
			}
		}
	}
	return names
}

// What seal.txt does not name is refused. This only makes sure that someone has decided.
func TestEveryBindingIsAllowedOrRefusedInASealedSession(t *testing.T) {
	sealed := Library{folder: &folder{new(os.Root)}}
	importer := host.NewImporter()
	for _, entry := range catalog.Packages {
		pkg, err := importer.Import(entry.Path)
		if err != nil {
			t.Fatal(err)
		}
		var undecided []string
		for _, name := range bindings(pkg) {
			_, listed := sealRules()[entry.Path+"."+name]
			if !listed && sealed.sealedReplacement(entry.Path+"."+name) == nil && isOffered(entry.Path, name) {
				undecided = append(undecided, name)
			}
		}
		if undecided != nil {
			t.Errorf("add these to seal.txt, with a minus before any that can reach the host:\n%s: %s", entry.Path, strings.Join(undecided, " "))
		}
	}
}
