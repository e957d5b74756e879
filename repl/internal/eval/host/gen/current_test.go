package main

import (
	"bytes"
	"compress/gzip"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"queenslab/repl/internal/eval/host/catalog"
	typed "queenslab/repl/source"
)

// The standard packages are left out: their types may change with a patch release of Go.
func TestPluginTypesAndDocsAreCurrent(t *testing.T) {
	ours := slices.DeleteFunc(slices.Clone(catalog.Packages), func(e catalog.Entry) bool { return !e.Ours() })
	files, err := generate(ours)
	if err != nil {
		t.Fatal(err)
	}
	if want := 2*len(ours) + 2; len(files) != want {
		t.Fatalf("generated %d files, want %d", len(files), want)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(name, ".gz") {
			got, want = unzip(t, got), unzip(t, want)
		}
		// The types of our packages take in those of the standard ones that they use.
		if !bytes.Equal(got, want) && (version.Lang(runtime.Version()) == typed.GoVersion || !strings.HasSuffix(name, ".types")) {
			t.Errorf("%s is stale: run go generate ./repl/...", name)
		}
	}
}

func unzip(t *testing.T, zipped []byte) []byte {
	r, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
