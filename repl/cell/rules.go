package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// The lines of a check that limit how its question may be answered.
const (
	ForbidLine = "// FORBID"
	ByHandLine = "// BY HAND"
	WithinWord = "IN" // as in // FORBID slices.Max IN Largest
)

// Rules limit how a question may be answered. They are judged by reading the
// code, before any of it runs, so they hold alike on every engine.
type Rules struct {
	// Forbidden has names such as max, sort, slices.Max and queens.Board.Attacks.
	Forbidden []string `json:"forbidden,omitempty"`
	// ByHand has the declarations whose values must be literals.
	ByHand []string `json:"byHand,omitempty"`
	// Within has the answers to which Forbidden applies. With none, it applies to all but the check's own cell.
	Within []string `json:"-"`
}

// ReadRules reads the lines that give them.
func ReadRules(text string) (r Rules) {
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimSpace(line), ",", " ")
		if names, ok := strings.CutPrefix(line, ForbidLine+" "); ok {
			names, answers, _ := strings.Cut(names, " "+WithinWord+" ")
			r.Forbidden = append(r.Forbidden, strings.Fields(names)...)
			r.Within = append(r.Within, strings.Fields(answers)...)
		}
		if names, ok := strings.CutPrefix(line, ByHandLine+" "); ok {
			r.ByHand = append(r.ByHand, strings.Fields(names)...)
		}
	}
	return r
}

// Any reports whether there is a rule.
func (r Rules) Any() bool { return len(r.Forbidden)+len(r.ByHand) > 0 }

// A Breach is an answer that breaks a rule.
type Breach struct {
	Position
	// Forbidden is the name that it reaches. If that is empty, ByHand is the one that is not a literal.
	Forbidden, ByHand string
}

func (b *Breach) Error() string {
	reason := fmt.Sprintf("it uses %s, which this question asks you to do without", b.Forbidden)
	if b.Forbidden == "" {
		reason = fmt.Sprintf("%s is to be worked out by hand. Write the value itself, with no names, calls or arithmetic", b.ByHand)
	}
	return fmt.Sprintf("This answer earns nothing, since %s:\n    %s: %s", reason, b.Line(), b.Code())
}

// Breach returns the first breach in what the program took from other cells than its own, or nil.
func (p *Program) Breach(r Rules, importer types.Importer) *Breach {
	if !r.Any() || p.gathered == nil {
		return nil
	}
	answer := p.answer(r.Within)
	for _, name := range r.Forbidden {
		if at, found := p.useOf(name, answer, importer); found {
			return &Breach{Position: at, Forbidden: name}
		}
	}
	for _, name := range r.ByHand {
		for _, d := range p.gathered.needed {
			if d.cell != p.Cell && p.gathered.gives(d, name) && !d.isLiteral() {
				return &Breach{Position: d.At(0), ByHand: name}
			}
		}
	}
	return nil
}

// calledByPackages are the methods that run though the answer never names them.
var calledByPackages = []string{"String", "Error", "Len", "Less", "Swap", "Push", "Pop"}

// answer returns what the program needs of other cells. Given some names, it leaves out what serves only the check.
func (p *Program) answer(within []string) []*declaration {
	g := p.gathered
	reached := map[*declaration]bool{}
	isReached := func(d *declaration) bool { return reached[d] }
	for before := -1; before < len(reached); {
		before = len(reached)
		for _, d := range g.needed {
			isAsked := within == nil && d.cell == p.Cell || slices.ContainsFunc(within, Definition{d}.Declares)
			owner, method, _ := d.receiver()
			isCalled := slices.Contains(calledByPackages, method) && slices.ContainsFunc(g.rivals[owner], isReached)
			if isAsked || isCalled || g.prepares(d, isReached) {
				g.reach(d, reached)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(g.needed), func(d *declaration) bool { return d.cell == p.Cell || !reached[d] })
}

// gives reports whether d declares a name, or may set it before main starts.
func (g *gathering) gives(d *declaration, name string) bool {
	declares := func(other *declaration) bool { return Definition{other}.Declares(name) }
	return declares(d) || g.prepares(d, declares)
}

func (p *Program) useOf(name string, answer []*declaration, importer types.Importer) (at Position, found bool) {
	for _, r := range p.References() {
		if slices.Contains(answer, r.In.d) && (r.String() == name || r.Path != "" && packageName(r.Path) == name) {
			return r.Position, true
		}
	}
	return p.useOfMethod(name, answer, importer)
}

func (d *declaration) isLiteral() bool {
	syntax, _ := Definition{d}.Syntax()
	switch syntax := syntax.(type) {
	case *ast.FuncDecl:
		return givesLiterals(syntax.Body)
	case *ast.GenDecl:
		for _, spec := range syntax.Specs {
			if v, ok := spec.(*ast.ValueSpec); ok && !areLiterals(v.Values...) {
				return false
			}
		}
	}
	return true
}

// givesLiterals reports whether a body does nothing but return or assign literals.
func givesLiterals(body *ast.BlockStmt) bool {
	return body != nil && !slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		switch s := s.(type) {
		case *ast.ReturnStmt:
			return !areLiterals(s.Results...)
		case *ast.AssignStmt:
			return s.Tok != token.ASSIGN || !areLiterals(s.Rhs...)
		}
		return true
	})
}

func areLiterals(values ...ast.Expr) bool {
	return !slices.ContainsFunc(values, func(value ast.Expr) bool { return !isLiteral(value) })
}

func isLiteral(value ast.Expr) bool {
	switch v := ast.Unparen(value).(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		return v.Name == "true" || v.Name == "false" || v.Name == "nil"
	case *ast.UnaryExpr:
		return (v.Op == token.SUB || v.Op == token.ADD) && isLiteral(v.X)
	case *ast.CompositeLit:
		return areLiterals(v.Elts...)
	case *ast.KeyValueExpr:
		_, isField := v.Key.(*ast.Ident)
		return (isField || isLiteral(v.Key)) && isLiteral(v.Value)
	case *ast.CallExpr: // a statement of a script, as [ReadScript] wraps it
		f, isFunction := v.Fun.(*ast.FuncLit)
		return isFunction && givesLiterals(f.Body)
	}
	return false
}

// Enforce is for a worksheet as a Go file, whose main has a block for each check. Where the answers
// break a block's rules, the file that it returns prints the reason in the place of that block. Earlier
// is what was typed before it, and later what has been typed since.
func Enforce(file *Source, earlier, later string, importer types.Importer) *Source {
	if !ReadRules(file.Text).Any() {
		return file
	}
	var n Notebook
	for _, source := range []*Source{{Name: "input", Text: earlier}, file, {Name: "input", Text: later}} {
		cells, _ := ReadScript(source) // past its limits, there is nothing to judge
		for _, c := range cells {
			n.Add("", c, Compiled)
		}
	}
	enforced := *file
	for _, block := range slices.Backward(blocksOfMain(file)) {
		check := Read(&Source{Text: "%%\n" + block.Text()})
		if breach := n.gatherOnTrust(check).program(check).Breach(ReadRules(block.Text()), importer); breach != nil {
			// The block stays, so that its imports are used and its lines keep their numbers.
			refusal := fmt.Sprintf("println(%q); if false ", breach.Error())
			enforced.Text = enforced.Text[:block.Start] + refusal + enforced.Text[block.Start:]
		}
	}
	return &enforced
}

func blocksOfMain(file *Source) (blocks []Chunk) {
	for _, chunk := range Split(file) {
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
				blocks = append(blocks, Chunk{file, chunk.Start + int(block.Pos()-start), chunk.Start + int(block.End()-start), Statement})
			}
		}
	}
	return blocks
}
