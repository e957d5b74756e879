package source

import (
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const nextToolchain = "go1.27.3"

// libraryNames returns the standard library of a toolchain, as newer.txt spells it.
func libraryNames(t *testing.T, toolchain string) map[string]string {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes, Env: append(os.Environ(), "GOTOOLCHAIN="+toolchain)}
	loaded, err := packages.Load(config, "std")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]string{} // by the full name, since packages may share a short one
	for _, pkg := range loaded {
		if strings.Contains(pkg.PkgPath, "internal") || strings.HasPrefix(pkg.PkgPath, "vendor/") {
			continue
		}
		names[pkg.PkgPath] = pkg.PkgPath
		for _, file := range pkg.GoFiles { // this version's go/types cannot hold a generic method
			text, _ := os.ReadFile(file)
			for _, m := range regexp.MustCompile(`(?m)^func \(\w+ \*?([A-Z]\w*)\) ([A-Z]\w*)\[`).FindAllStringSubmatch(string(text), -1) {
				names[pkg.PkgPath+" "+m[1]+"."+m[2]] = pkg.Name + "." + m[1] + "." + m[2]
			}
		}
		add := func(prefix string, obj types.Object) {
			if obj.Exported() {
				names[pkg.PkgPath+" "+prefix+obj.Name()] = pkg.Name + "." + prefix + obj.Name()
			}
		}
		for _, name := range pkg.Types.Scope().Names() {
			obj := pkg.Types.Scope().Lookup(name)
			add("", obj)
			if _, isType := obj.(*types.TypeName); !isType || !obj.Exported() {
				continue
			}
			if named, ok := types.Unalias(obj.Type()).(*types.Named); ok {
				for method := range named.Methods() {
					add(name+".", method)
				}
			}
			if fields, ok := obj.Type().Underlying().(*types.Struct); ok {
				for field := range fields.Fields() {
					add(name+".", field)
				}
			}
		}
	}
	return names
}

func TestUpdateNewerNames(t *testing.T) {
	if !*update {
		t.Skip("it only writes newer.txt, with -update and under " + GoVersion)
	}
	ours, list := libraryNames(t, "local"), map[string]bool{}
	for full, name := range libraryNames(t, nextToolchain) {
		if path, _, isMember := strings.Cut(full, " "); ours[full] == "" && (!isMember || ours[path] != "") {
			list[name] = true
		}
	}
	if err := os.WriteFile("newer.txt", []byte(strings.Join(slices.Sorted(maps.Keys(list)), "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestWhichErrorsAreTheVersions(t *testing.T) {
	for message, want := range map[string]string{
		"undefined: strings.CutLast":                                                      "strings.CutLast",
		"undefined: strings.CutLats":                                                      "",
		"r.N undefined (type *rand.Rand has no field or method N)":                        "rand.Rand.N",
		`r.N undefined (type *"math/rand/v2".Rand has no field or method N)`:              "rand.Rand.N",
		"r.N undefined (type Rand has no field or method N)":                              "",
		"generic method requires go1.27 or later (-lang was set to go1.26; check go.mod)": "generic method",
		"cannot range over 10 (untyped int constant): requires go1.22 or later":           "",
	} {
		e := &Error{Message: message}
		e.CheckVersion()
		if e.NewerGo != (want != "") || e.NewerGo && !strings.HasPrefix(e.Message, want+" needs a newer Go than 1.26") {
			t.Errorf("%s: got %s", message, e.Message)
		}
	}
}
