package scope

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/repl/source"
	"queenslab/repl/step"
)

const (
	maxLines    = 2_000
	maxBytes    = 200_000
	maxProblems = 10
	fileName    = step.FileName
)

// A program is the user's source, made whole and type-checked.
type program struct {
	source   string         // as the user wrote it
	code     *source.Source // a whole Go file
	importer types.Importer
	atPrompt bool // the prompt's conventions hold
	loose    bool // code was put together from the source, with line directives

	fset     *token.FileSet
	file     *ast.File // nil if it does not parse
	pkg      *types.Package
	info     *types.Info
	problems []problem
	trusted  bool // an import was taken on trust

	names     []*name // in source order
	byObject  map[types.Object]*name
	byText    map[string][]*name
	functions []*function
}

// A place is a line and a byte column in the user's source.
type place struct{ line, column int }

func (a place) compare(b place) int { return cmp.Or(a.line-b.line, a.column-b.column) }

// place returns the zero place for code that the user did not write.
func (p *program) place(pos token.Pos) place {
	if at := p.fset.PositionFor(pos, p.loose); at.Filename == fileName {
		return place{at.Line, at.Column}
	}
	return place{}
}

func (x Explainer) read(src string) *program {
	src = source.Clean(src)
	if len(src) > maxBytes || strings.Count(strings.TrimSuffix(src, "\n"), "\n") >= maxLines {
		return &program{problems: []problem{{0, "the program is longer than the limit of 2,000 lines or 200,000 bytes"}}}
	}
	text := &source.Source{Name: fileName, Text: src}
	p := &program{source: src, code: text, importer: x.Importer}
	pieces := source.Split(text)
	whole := len(pieces) > 0 && pieces[0].Kind == source.PackageClause
	if whole {
		pieces = []source.Chunk{{Source: text, End: len(src), Kind: source.PackageClause}}
	}
	switch chunks, err := parse(pieces); {
	case err != nil:
		for _, e := range source.Errors(err) {
			line, _ := e.Place()
			p.problems = append(p.problems, problem{min(line, p.lastLine()), strings.TrimSuffix(e.Message+"; "+e.Hint, "; ")})
		}
	case whole:
		p.check()
	default:
		p.atPrompt = x.AtPrompt
		p.readLoose(chunks)
	}
	if p.file != nil {
		p.resolve()
	}
	slices.SortStableFunc(p.problems, func(a, b problem) int { return a.line - b.line })
	p.problems = p.problems[:min(len(p.problems), maxProblems)]
	return p
}

func (p *program) check() {
	p.fset, p.file, p.problems, p.trusted = token.NewFileSet(), nil, nil, false
	file, err := parser.ParseFile(p.fset, fileName, p.code.Text, parser.SkipObjectResolution|parser.ParseComments)
	if list := scanner.ErrorList(nil); errors.As(err, &list) {
		// Each chunk parses alone, so one is out of place, such as a second package clause.
		p.problems = []problem{{min(list[0].Pos.Line, p.lastLine()), "syntax error: " + list[0].Msg}}
		return
	}
	p.file = file
	p.info = &types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
		Types: map[ast.Expr]types.TypeAndValue{},
	}
	config := types.Config{Importer: trusting{p.importer}, Error: func(err error) {
		var e types.Error
		if errors.As(err, &e) && !p.forgives(e) {
			p.problems = append(p.problems, problem{p.place(e.Pos).line, strings.TrimSpace(e.Msg)})
		}
	}}
	p.pkg, _ = config.Check("main", p.fset, []*ast.File{file}, p.info) // Error has had them all
}

func (p *program) lastLine() int {
	return 1 + strings.Count(strings.TrimRight(p.source, " \t\n"), "\n")
}

// forgives lets pass what we cannot know, and what loose source may leave unused.
func (p *program) forgives(e types.Error) bool {
	if strings.HasPrefix(e.Msg, "could not import") {
		p.trusted = true
		return true
	}
	// The results and methods of a package that is taken on trust are unknown.
	for _, sign := range []string{"unknown type", "invalid type", "has no field or method"} {
		if p.trusted && strings.Contains(e.Msg, sign) {
			return true
		}
	}
	if !p.loose {
		return false
	}
	return p.place(e.Pos).line == 0 || strings.Contains(e.Msg, " imported ") && strings.HasSuffix(e.Msg, "and not used")
}

// trusting stands in for a package that cannot be imported. Given a package with
// an error, go/types accepts whatever is selected from it.
type trusting struct{ importer types.Importer }

func (t trusting) Import(importPath string) (*types.Package, error) {
	if t.importer != nil {
		if pkg, err := t.importer.Import(importPath); err == nil {
			return pkg, nil
		}
	}
	return types.NewPackage(importPath, source.PackageName(importPath)), errors.New("taken on trust")
}

// numbered returns the source as plain text, with its line numbers.
func (p *program) numbered() string {
	if strings.TrimSpace(p.source) == "" {
		return ""
	}
	lines := strings.Split(p.source, "\n")[:p.lastLine()]
	for i, line := range lines {
		lines[i] = strings.TrimRight(fmt.Sprintf("%*d  %s", len(fmt.Sprint(len(lines)))+1, i+1, strings.ReplaceAll(line, "\t", "    ")), " ")
	}
	return strings.Join(lines, "\n")
}
