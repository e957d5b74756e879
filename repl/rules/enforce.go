package rules

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// Enforce is for a worksheet as a Go file, whose main has a block for each check. Where the answers
// break a block's rules, the file that it returns prints the reason in the place of that block. Earlier
// is what was typed before it, and later what has been typed since.
func Enforce(file *source.Source, earlier, later string, importer types.Importer) *source.Source {
	if !Read(file.Text).Any() {
		return file
	}
	n := notebook.New()
	for _, typed := range []*source.Source{{Name: "input", Text: earlier}, file, {Name: "input", Text: later}} {
		cells, _ := notebook.ReadScript(typed) // past its limits, there is nothing to judge
		for _, c := range cells {
			n.Add("", c, notebook.Compiled)
		}
	}
	enforced := *file
	for _, block := range slices.Backward(blocksOfMain(file)) {
		check, r := notebook.Read(&source.Source{Text: "%%\n" + block.Text()}), Read(block.Text())
		check.Skip = func(initialiser notebook.Definition, alone *notebook.Program) bool {
			return initialiser.IsFromMain() || r.Skip(initialiser, alone, importer)
		}
		var breach *Breach
		n.Inspect(check, func(p *notebook.Program) { breach = r.Breach(p, importer) })
		if breach != nil {
			// The block stays, so that its imports are used and its lines keep their numbers.
			refusal := fmt.Sprintf("println(%q); if false ", breach.Error())
			enforced.Text = enforced.Text[:block.Start] + refusal + enforced.Text[block.Start:]
		}
	}
	return &enforced
}

func blocksOfMain(file *source.Source) (blocks []source.Chunk) {
	for _, chunk := range source.Split(file) {
		syntax, start, err := chunk.Parse(token.NewFileSet())
		if err != nil || !strings.HasPrefix(chunk.Text(), "func main(") {
			continue
		}
		main := syntax.Decls[0].(*ast.FuncDecl)
		if main.Body == nil {
			continue
		}
		for _, statement := range main.Body.List {
			if block, ok := statement.(*ast.BlockStmt); ok {
				blocks = append(blocks, source.Chunk{Source: file, Start: chunk.Start + int(block.Pos()-start), End: chunk.Start + int(block.End()-start)})
			}
		}
	}
	return blocks
}
