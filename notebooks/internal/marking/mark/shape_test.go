package mark

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var original = []string{
	"type cell struct{ row, col int }",
	"type pair[T any] struct{ row T }",
	"func (p pair[T]) get() T { return p.row }",
	"func (c cell) hits(o cell) bool { d := c.row - o.row; return d == 0 || d == c.col-o.col }",
	"var calls = map[int]int{}",
	`func safe(b []cell, c cell) bool {
		for i := range b { if b[i].hits(c) { return false } }
		for i, row := range b { calls[i] += row.row }
		return true
	}`,
	`func solve(b []cell, n int) []cell {
	rows:
		for row := range n {
			c := cell{row: row, col: len(b)}
			if !safe(b, c) { continue rows }
			switch x := any(c).(type) { case cell: c = x }
			next := func(n int) []cell { return solve(append(b, c), n) }
			if b := next(n); b != nil { return b }
		}
		return nil
	}`,
}

// renamed gives a new name to everything that go/types says the code declares, and shuffles the declarations.
func renamed(t *testing.T, random *rand.Rand) string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", "package p\n"+strings.Join(original, "\n"), parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	if _, err := new(types.Config).Check("p", files, []*ast.File{file}, info); err != nil {
		t.Fatal(err)
	}
	names := map[token.Pos]string{}
	for n := range ast.Preorder(file) {
		id, isName := n.(*ast.Ident)
		if !isName || id == file.Name {
			continue
		}
		declared := id.Pos()
		if object := info.Uses[id]; object != nil {
			declared = object.Pos()
		}
		if declared.IsValid() {
			names[declared] = cmp.Or(names[declared], []string{id.Name, fmt.Sprint("n", random.Uint32())}[random.IntN(2)])
			id.Name = names[declared]
		}
	}
	var code strings.Builder
	for _, i := range random.Perm(len(file.Decls)) {
		if err := format.Node(&code, files, file.Decls[i]); err != nil {
			t.Fatal(err)
		}
		code.WriteString(" // mine\n")
	}
	return code.String()
}

func TestAnyConsistentRenamingKeepsTheShape(t *testing.T) {
	code := strings.Join(original, "\n")
	for seed := range uint64(100) {
		if copied := renamed(t, rand.New(rand.NewPCG(seed, 28))); !slices.Equal(shapeOf(copied), shapeOf(code)) {
			t.Fatalf("seed %d: this has another shape:\n%s\n%s\n%s", seed, copied, shapeOf(copied), shapeOf(code))
		}
	}
	for old, edit := range map[string]string{"b[i].hits(c)": "c.hits(c)", "calls[i] += row.row": "calls[i] += c.row", "len(b)": "cap(b)"} {
		if slices.Equal(shapeOf(strings.Replace(code, old, edit, 1)), shapeOf(code)) {
			t.Errorf("%s in place of %s makes no difference", edit, old)
		}
	}
}
