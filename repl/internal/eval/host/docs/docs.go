// Package docs turns a package's comments into pages of plain text.
package docs

import (
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/printer"
	"go/token"
	"strings"
)

// Read returns the pages of the package that has the given files, in the form of host.Docs.
func Read(path string, names []string) (map[string]string, error) {
	w := docWriter{fset: token.NewFileSet(), pages: map[string]string{}}
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(w.fset, name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	var mode doc.Mode
	if path == "builtin" {
		mode = doc.AllDecls // its names are in lower case
	}
	var err error
	w.pkg, err = doc.NewFromFiles(w.fset, files, path, mode)
	if err != nil {
		return nil, err
	}
	w.writePackage()
	return w.pages, nil
}

type docWriter struct {
	fset  *token.FileSet
	pkg   *doc.Package
	pages map[string]string
}

func (w *docWriter) writePackage() {
	index := w.members("", w.pkg.Funcs, w.pkg.Consts, w.pkg.Vars)
	for _, t := range w.pkg.Types {
		makers := w.members("", t.Funcs, t.Consts, t.Vars)
		methods := w.members(t.Name+".", t.Methods)
		w.pages[t.Name] = strings.TrimSpace(w.page(t.Decl, t.Doc) + "\n\n" + makers + methods)
		index += "type " + t.Name + "\n" + makers
	}
	w.pages[""] = strings.TrimSpace(`import "` + w.pkg.ImportPath + "\"\n\n" + string(w.pkg.Text(w.pkg.Doc)) + "\n" + index)
}

// members writes a page for each function and value, and returns the functions' signatures, a line each.
func (w *docWriter) members(prefix string, funcs []*doc.Func, values ...[]*doc.Value) (index string) {
	for _, f := range funcs {
		w.pages[prefix+f.Name] = w.page(f.Decl, f.Doc)
		index += w.code(f.Decl) + "\n"
	}
	for _, group := range values {
		for _, v := range group {
			for _, name := range v.Names {
				w.pages[name] = w.page(alone(v.Decl, name), v.Doc)
			}
		}
	}
	return index
}

// alone cuts a long group of values down to the one with the given name.
func alone(decl *ast.GenDecl, name string) *ast.GenDecl {
	for _, spec := range decl.Specs {
		if spec.(*ast.ValueSpec).Names[0].Name == name && len(decl.Specs) > 20 {
			return &ast.GenDecl{Tok: decl.Tok, Specs: []ast.Spec{spec}}
		}
	}
	return decl
}

func (w *docWriter) page(decl ast.Decl, comment string) string {
	text := w.pkg.Printer()
	text.TextPrefix, text.TextCodePrefix, text.TextWidth = "    ", "        ", 74
	return strings.TrimSpace(w.code(decl) + "\n" + string(text.Text(w.pkg.Parser().Parse(comment))))
}

func (w *docWriter) code(decl ast.Decl) string {
	var out strings.Builder
	if err := format.Node(&out, w.fset, &printer.CommentedNode{Node: decl}); err != nil {
		panic(err) // it was parsed a moment ago
	}
	return out.String()
}
