// Package catalog lists the packages that the prompt offers. It stands apart
// from package host so that its generator can read it.
package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"queenslab/repl/diagnostic"
)

// An Entry describes one package.
type Entry struct {
	Path string
	Only []string // if set, the only functions and variables that are offered
}

// Packages is in order of preference where two share a name.
var Packages = []Entry{
	{Path: "queenslab/queens"},
	{Path: "queenslab/queens/check"},
	{Path: "queenslab/queens/check/lesson"},
	{Path: "queenslab/queens/draw"},
	{Path: "queenslab/queens/draw/figure"},
	{Path: "queenslab/queens/ga"},
	{Path: "queenslab/notebooks/show"},
	{Path: "queenslab/repl/scope"},
	{Path: "bufio"},
	{Path: "bytes"},
	{Path: "cmp"},
	{Path: "container/heap"},
	{Path: "container/list"},
	{Path: "container/ring"},
	{Path: "context"},
	{Path: "crypto/md5"},
	{Path: "crypto/sha1"},
	{Path: "crypto/sha256"},
	{Path: "crypto/sha512"},
	{Path: "encoding/base64"},
	{Path: "encoding/binary", Only: strings.Fields("AppendUvarint AppendVarint BigEndian LittleEndian PutUvarint PutVarint Uvarint Varint")},
	{Path: "encoding/csv"},
	{Path: "encoding/hex"},
	{Path: "encoding/json"},
	{Path: "errors"},
	{Path: "flag"},
	{Path: "fmt"},
	{Path: "hash"},
	{Path: "hash/crc32"},
	{Path: "hash/fnv"},
	{Path: "html"},
	{Path: "io"},
	{Path: "io/fs"},
	{Path: "iter"},
	{Path: "log"},
	{Path: "maps"},
	{Path: "math"},
	{Path: "math/big"},
	{Path: "math/bits"},
	{Path: "math/cmplx"},
	{Path: "math/rand/v2"},
	{Path: "math/rand"},
	{Path: "crypto/rand"},
	{Path: "net/url"},
	{Path: "os"},
	{Path: "path"},
	{Path: "path/filepath"},
	{Path: "reflect", Only: []string{"DeepEqual", "Indirect", "TypeOf", "ValueOf"}},
	{Path: "regexp"},
	{Path: "runtime", Only: []string{"GC", "GOMAXPROCS", "Gosched", "NumCPU", "ReadMemStats", "Version"}},
	{Path: "slices"},
	{Path: "sort"},
	{Path: "strconv"},
	{Path: "strings"},
	{Path: "sync"},
	{Path: "sync/atomic"},
	{Path: "text/tabwriter"},
	{Path: "time"},
	{Path: "unicode"},
	{Path: "unicode/utf16"},
	{Path: "unicode/utf8"},
}

// Name returns the name by which code refers to the package.
func (e Entry) Name() string { return path.Base(strings.TrimSuffix(e.Path, "/v2")) }

// Ours reports whether the package belongs to Queens Lab.
func (e Entry) Ours() bool { return strings.HasPrefix(e.Path, "queenslab/") }

// InPlugin reports whether package symbols offers the package to any yaegi.
func (e Entry) InPlugin() bool { return strings.HasPrefix(e.Path, "queenslab/queens") }

// File returns the name of one of the package's data files.
func (e Entry) File(suffix string) string { return strings.ReplaceAll(e.Path, "/", "-") + suffix }

// ByPath finds a package by its import path.
func ByPath(path string) (Entry, bool) {
	i := slices.IndexFunc(Packages, func(e Entry) bool { return e.Path == path })
	if i < 0 {
		return Entry{}, false
	}
	return Packages[i], true
}

// ByName returns the packages with the given name, the preferred one first.
func ByName(name string) []Entry {
	return slices.DeleteFunc(slices.Clone(Packages), func(e Entry) bool { return e.Name() != name })
}

// Refusal explains that a package is not on offer.
func Refusal(importPath string) error {
	advice := "go run, or a notebook on GoNB, can import it"
	if same := ByName(path.Base(importPath)); len(same) > 0 {
		advice = fmt.Sprintf("did you mean %q?", same[0].Path)
	}
	return fmt.Errorf("package %s %s; %s", importPath, diagnostic.NotSupported, advice)
}
