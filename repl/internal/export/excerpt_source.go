package export

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// Source writes the program. The user's code in it keeps its own line numbers.
func (e *Excerpt) Source() (*source.Source, error) {
	var b source.Builder
	body := func() {
		for _, i := range slices.Sorted(maps.Keys(e.chosen)) {
			e.copy(&b, e.all[i].Node, e.text(e.all[i].unit, e.all[i].Node, nil))
		}
		for _, literal := range e.literals {
			e.copy(&b, literal.node, "var "+literal.name+" = "+e.text(literal.unit, literal.node, nil))
		}
		e.writeMain(&b)
	}
	clear(e.imported)
	body() // to learn the imports
	b = source.Builder{}
	b.Add("package main\n" + e.imports())
	body()
	return b.Source(new(source.Source)), e.err
}

func (e *Excerpt) copy(b *source.Builder, node ast.Node, text string) {
	if at := e.checker.Position(node.Pos()); at.Source != nil {
		b.AddAt(at, text+"\n")
	} else {
		b.Add(text + "\n")
	}
}

func (e *Excerpt) writeInput(b *source.Builder, u *typecheck.Unit) {
	if u.Body == nil {
		for _, initialiser := range u.Info.InitOrder {
			e.copy(b, initialiser.Rhs, e.list(initialiser.Lhs)+" = "+e.text(u, initialiser.Rhs, nil))
		}
		return
	}
	last := e.input[len(e.input)-1].Items
	for _, item := range u.Items {
		edits := respelling{}
		if define, _ := assigned(u, item); define != nil {
			edits[define.TokPos] = "="
		}
		text := e.text(u, item.Node, edits)
		switch {
		case item == last[len(last)-1] && e.Shown != nil:
			text = e.list(e.Shown) + " = " + text
			if item.Result != nil {
				text += "; " + e.of(item.Result) + " = " + e.Shown[0].Name()
			}
		case item.Result != nil:
			text = e.printAndKeep(u, item, text)
		case item.Shown:
			text = e.importName("fmt", "fmt") + ".Println(" + text + ")"
		}
		e.copy(b, item.Node, text)
	}
}

// printAndKeep is for the input's last expression, where other statements follow it.
func (e *Excerpt) printAndKeep(u *typecheck.Unit, item *typecheck.Item, expr string) string {
	values := []string{e.unused("value")}
	if tuple, ok := u.Info.TypeOf(item.Node.(*ast.ExprStmt).X).(*types.Tuple); ok {
		for range tuple.Len() - 1 {
			values = append(values, e.unused("value"))
		}
	}
	return fmt.Sprintf("{ %[1]s := %[2]s; %[3]s = %[4]s; %[5]s.Println(%[1]s) }", strings.Join(values, ", "), expr, e.of(item.Result), values[0], e.importName("fmt", "fmt"))
}

func (e *Excerpt) list(variables []*types.Var) string {
	var names []string
	for _, v := range variables {
		names = append(names, e.of(v))
	}
	return strings.Join(names, ", ")
}

// writeMain declares the variables, lists the tables of package transfer, and runs the input.
// Each of its units is a function literal, at whose end its deferred calls run.
func (e *Excerpt) writeMain(b *source.Builder) {
	transfer := e.importName("queenslab/repl/transfer", "transfer")
	var variables, dynamic, functions, sentinels strings.Builder
	for _, v := range e.Variables {
		spelling, _ := e.spell(v.Type())
		b.Add(fmt.Sprintf("var %s %s\n", e.of(v), spelling))
		fmt.Fprintf(&variables, "%s.Var(%q, &%s), ", transfer, e.Name(v), e.of(v))
	}
	for _, t := range e.Types {
		spelling, _ := e.spell(t)
		fmt.Fprintf(&dynamic, "%s.For[%s](), ", transfer, spelling)
	}
	for _, fn := range e.Functions {
		functions.WriteString(e.of(fn) + ", ")
	}
	for _, literal := range e.literals {
		functions.WriteString(literal.name + ", ")
	}
	for _, v := range e.Sentinels {
		sentinels.WriteString(e.of(v) + ", ")
	}
	b.AddLines(fmt.Sprintf(`func main() {
	(&%[1]s.Link{
		Variables: []%[1]s.Variable{%[2]s},
		Types: []*%[1]s.Type{%[3]s},
		Functions: %[1]s.Functions(%[4]s),
		Sentinels: []error{%[5]s},
	}).Run(
`, transfer, &variables, &dynamic, &functions, &sentinels))
	for _, u := range e.input {
		b.Add("func() {\n")
		e.writeInput(b, u)
		b.AddLines("},\n")
	}
	b.Add(")\n}\n")
}
