package source

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// packageList has a line for each package that needs no import: its path and,
// if another has the same name, its members. The preferred namesake comes first.
//
//go:embed packages.txt
var packageList string

type guessable struct {
	path    string
	members []string
}

var packagesByName = sync.OnceValue(func() map[string][]guessable {
	byName := map[string][]guessable{}
	for line := range strings.Lines(packageList) {
		words := strings.Fields(line)
		name := PackageName(words[0])
		byName[name] = append(byName[name], guessable{words[0], words[1:]})
	}
	return byName
})

// Guess returns the paths that a package's name may mean where it has no import,
// the likeliest first: any standard package, or one of Queens Lab's. Of those
// with one name, one that has more of the members is likelier, so rand.Intn is
// the older rand.
func Guess(name string, members ...string) (paths []string) {
	candidates := slices.Clone(packagesByName()[name])
	slices.SortStableFunc(candidates, func(a, b guessable) int { return a.lacks(members) - b.lacks(members) })
	for _, g := range candidates {
		paths = append(paths, g.path)
	}
	return paths
}

func (g guessable) lacks(members []string) (count int) {
	for _, member := range members {
		if len(g.members) > 0 && !slices.Contains(g.members, member) {
			count++
		}
	}
	return count
}

// MayHold is false if the package is known to lack one of the members.
func MayHold(importPath string, members []string) bool {
	return !slices.ContainsFunc(packagesByName()[PackageName(importPath)], func(g guessable) bool {
		return g.path == importPath && g.lacks(members) > 0
	})
}

// PackageName guesses the name of a package from its path. It goes by custom, as in math/rand/v2, gopkg.in/yaml.v3 and go-isatty.
func PackageName(importPath string) string {
	dir, name := path.Split(importPath)
	if dir != "" && len(name) > 1 && strings.TrimRight(name, "0123456789") == "v" {
		name = path.Base(dir)
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		return name[:end]
	}
	return name
}
