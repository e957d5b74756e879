// Gen writes the data and bindings of package host, and the plugin in
// package symbols. Run it with go generate after changing an exported name or
// its comment in queens, draw, check, show or scope.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/internal/eval/host/docs"
)

func main() {
	files, err := generate(catalog.Packages)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.RemoveAll("data"); err != nil {
		log.Fatal(err)
	}
	if err := os.Mkdir("data", 0o777); err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(name, content, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the files for the given packages, by their paths from package host.
func generate(entries []catalog.Entry) (map[string][]byte, error) {
	loaded, err := load(entries)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	var plugged, ours, standard []bound
	for _, entry := range entries {
		pkg := loaded[entry.Path]
		if entry.Ours() {
			files["data/"+entry.File(".doc.gz")], err = documentation(pkg)
			if err != nil {
				return nil, err
			}
		}
		files["data/"+entry.File(".types")], err = exportData(pkg.Types)
		if err != nil {
			return nil, err
		}
		switch b := (bound{entry, pkg.Types}); {
		case entry.InPlugin():
			plugged = append(plugged, b)
		case entry.Ours():
			ours = append(ours, b)
		default:
			standard = append(standard, b)
		}
	}
	files["../../../symbols/symbols.go"], err = plugin(plugged)
	if err != nil {
		return nil, err
	}
	files["ours.go"], err = bindings("ours", ours)
	if err != nil || len(standard) == 0 {
		return files, err
	}
	files["../../project/inits.txt"], err = initGraph(loaded)
	if err != nil {
		return nil, err
	}
	files["standard.go"], err = bindings("standard", standard)
	return files, err
}

// initGraph lists the standard packages, and ours, for which the compiler made an initialisation task, each with its imports.
func initGraph(loaded map[string]*packages.Package) ([]byte, error) {
	var lines []string
	for pkg := range packages.Postorder(slices.Collect(maps.Values(loaded))) {
		if first, _, _ := strings.Cut(pkg.PkgPath, "/"); pkg.ExportFile == "" || strings.Contains(first, ".") {
			continue
		}
		archive, err := os.ReadFile(pkg.ExportFile)
		if err != nil {
			return nil, err
		}
		if bytes.Contains(archive, []byte(pkg.PkgPath+"..inittask")) {
			lines = append(lines, strings.Join(append([]string{pkg.PkgPath}, slices.Sorted(maps.Keys(pkg.Imports))...), " ")+"\n")
		}
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, "")), nil
}

func documentation(pkg *packages.Package) ([]byte, error) {
	pages, err := docs.Read(pkg.PkgPath, pkg.GoFiles)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	err = errors.Join(json.NewEncoder(zip).Encode(pages), zip.Close())
	return out.Bytes(), err
}

func load(entries []catalog.Entry) (map[string]*packages.Package, error) {
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	// One platform for all, so that the output is the same on every machine.
	config := &packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes | packages.NeedImports | packages.NeedDeps | packages.NeedExportFile,
		Env:  append(os.Environ(), "GOOS=linux", "GOARCH=amd64"),
	}
	typed, err := packages.Load(config, paths...)
	if err != nil {
		return nil, err
	}
	loaded := map[string]*packages.Package{}
	for _, pkg := range typed {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("%s: %w", pkg.PkgPath, pkg.Errors[0])
		}
		loaded[pkg.PkgPath] = pkg
	}
	return loaded, nil
}

func exportData(pkg *types.Package) ([]byte, error) {
	var out bytes.Buffer
	err := gcexportdata.Write(&out, nil, pkg) // no positions: they would hold this machine's paths
	return out.Bytes(), err
}
