package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// The lines of a check that limit how its question may be answered.
const (
	ForbidLine = "// FORBID"
	ByHandLine = "// BY HAND"
)

// Rules limit how a question may be answered. They are judged by reading the
// code, before any of it runs, so they hold alike on every engine.
type Rules struct {
	// Forbidden has names such as max, sort, slices.Max and queens.Board.Attacks.
	Forbidden []string `json:"forbidden,omitempty"`
	// ByHand has the declarations whose values must be literals.
	ByHand []string `json:"byHand,omitempty"`
}

// ReadRules reads the lines that give them.
func ReadRules(text string) (r Rules) {
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimSpace(line), ",", " ")
		if names, ok := strings.CutPrefix(line, ForbidLine+" "); ok {
			r.Forbidden = append(r.Forbidden, strings.Fields(names)...)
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
func (p *Program) Breach(r Rules) *Breach {
	for _, name := range r.Forbidden {
		if at, found := p.useOf(name); found {
			return &Breach{Position: at, Forbidden: name}
		}
	}
	for _, name := range r.ByHand {
		for _, d := range p.declared {
			gives := Definition{d}.Declares(name) || slices.Contains(p.setters[name], d)
			if gives && d.cell != p.Cell && !d.isLiteral() {
				return &Breach{Position: d.At(0), ByHand: name}
			}
		}
	}
	return nil
}

func (p *Program) useOf(name string) (at Position, found bool) {
	for _, r := range p.References() {
		if r.String() == name || r.Path != "" && packageName(r.Path) == name {
			return r.Position, true
		}
	}
	parts := strings.Split(name, ".")
	if len(parts) != 3 {
		return Position{}, false
	}
	// Without types, a method is known by its name, unless the student has one of that name too.
	method := parts[2]
	if slices.ContainsFunc(p.declared, func(d *declaration) bool {
		_, own, _ := d.receiver()
		return d.cell != p.Cell && (own == method || slices.Contains(d.fields, method))
	}) {
		return Position{}, false
	}
	for _, d := range p.declared {
		if d.cell != p.Cell && slices.Contains(d.members, method) {
			return d.At(strings.Index(d.Text(), "."+method)), true
		}
	}
	return Position{}, false
}

// IsLiteral reports whether all the values that a definition gives are written out.
func (def Definition) IsLiteral() bool { return def.d.isLiteral() }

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
