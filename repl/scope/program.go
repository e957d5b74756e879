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
	"path"
	"slices"
	"strings"
)

const (
	maxLines    = 2_000
	maxBytes    = 200_000
	maxProblems = 10
	fileName    = "program.go" // of the user's lines; ours are given another
)

// A program is the user's source, made whole and type-checked.
type program struct {
	source string // as the user wrote it
	code   string // a whole Go file; empty if the source was refused
	loose  bool   // code was put together from the source, with line directives

	fset     *token.FileSet
	file     *ast.File // nil if it does not parse
	pkg      *types.Package
	info     *types.Info
	problems []problem
	trusted  bool // an import was taken on trust

	names     []*name // in source order
	byObject  map[types.Object]*name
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

func read(source string, importer types.Importer) *program {
	source = strings.TrimPrefix(source, "\ufeff")
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	if len(source) > maxBytes || strings.Count(strings.TrimSuffix(source, "\n"), "\n") >= maxLines {
		return &program{problems: []problem{{0, "the program is longer than the limit of 2,000 lines or 200,000 bytes"}}}
	}
	p := &program{source: source, code: source}
	if chunks := split(source); len(chunks) == 0 || chunks[0].tokens[0] != token.PACKAGE {
		p.loose, p.code = true, assemble(chunks, nil)
		if p.check(importer); p.file != nil {
			missing := p.missingImports()
			if missing != nil {
				p.code = assemble(chunks, missing)
				p.check(importer)
			}
			if p.markUnused(chunks) {
				p.code = assemble(chunks, missing)
				p.check(importer)
			}
		}
	} else {
		p.check(importer)
	}
	if p.file != nil {
		p.resolve()
	}
	slices.SortStableFunc(p.problems, func(a, b problem) int { return a.line - b.line })
	p.problems = p.problems[:min(len(p.problems), maxProblems)]
	return p
}

// markUnused finds the calls that only a prompt would accept alone. It takes their types to tell.
func (p *program) markUnused(chunks []chunk) (found bool) {
	for node := range ast.Preorder(p.file) {
		if statement, ok := node.(*ast.ExprStmt); ok && p.hasOnlyAValue(statement.X) {
			if i := slices.IndexFunc(chunks, func(c chunk) bool { return c.at == p.place(node.Pos()) }); i >= 0 {
				chunks[i].unused, found = true, true
			}
		}
	}
	return found
}

func (p *program) hasOnlyAValue(x ast.Expr) bool {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return false
	}
	name, _ := call.Fun.(*ast.Ident)
	builtin, _ := p.info.Uses[name].(*types.Builtin)
	return p.info.Types[call.Fun].IsType() ||
		builtin != nil && slices.Contains(strings.Fields("append cap complex imag len make max min new real"), builtin.Name())
}

func (p *program) check(importer types.Importer) {
	p.fset, p.file, p.problems, p.trusted = token.NewFileSet(), nil, nil, false
	file, err := parser.ParseFile(p.fset, fileName, p.code, parser.SkipObjectResolution|parser.ParseComments)
	if list := scanner.ErrorList(nil); errors.As(err, &list) {
		// Later syntax errors mostly follow from the first.
		first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
		line := first.Pos.Line
		if first.Pos.Filename != fileName {
			line = p.lastLine()
		}
		p.problems = []problem{{min(line, p.lastLine()), "syntax error: " + first.Msg}}
		return
	}
	p.file = file
	p.info = &types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
		Types: map[ast.Expr]types.TypeAndValue{},
	}
	config := types.Config{Importer: trusting{importer}, Error: func(err error) {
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

// forgives lets pass what we cannot know, and what is no mistake at a prompt.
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
	return types.NewPackage(importPath, packageName(importPath)), errors.New("taken on trust")
}

func packageName(importPath string) string { return path.Base(strings.TrimSuffix(importPath, "/v2")) }

// commonPackages need no import in loose source.
const commonPackages = `bufio bytes cmp container/heap container/list context errors fmt io iter maps math math/big
	math/bits math/rand/v2 os regexp runtime slices sort strconv strings sync sync/atomic text/tabwriter time unicode
	unicode/utf8 queenslab/queens queenslab/queens/check queenslab/queens/draw`

func (p *program) missingImports() (paths []string) {
	undefined := map[string]bool{}
	for node := range ast.Preorder(p.file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok && p.info.Uses[id] == nil && p.pkg.Scope().Lookup(id.Name) == nil {
				undefined[id.Name] = true
			}
		}
	}
	for importPath := range strings.FieldsSeq(commonPackages) {
		if undefined[packageName(importPath)] {
			paths = append(paths, importPath)
		}
	}
	return paths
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
