package step

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"sync/atomic"

	"queenslab/internal/lexer"
	"queenslab/repl/source"
	"queenslab/repl/step/probe"
)

// A Plan is some code that has been prepared for stepping.
type Plan struct {
	// Edits insert the probes. They add no line, so a panic still names the user's own.
	Edits []source.Edit

	names     []*name
	functions []*function
	sites     []site
}

// Options say how a program is to be stepped.
type Options struct {
	// Path is where a compiled program writes its recording.
	Path string
	// FromMain leaves out what runs before main.
	FromMain bool
	// The program is stopped past these. With none, the limit is MaxSteps, and output has no limit.
	MaxSteps, MaxOutput int
}

// MaxSteps is how many steps a program may take, unless its options say otherwise.
const MaxSteps = 50_000_000

// SeveralGoroutines is why a program that has them is refused.
const SeveralGoroutines = "the stepper follows one goroutine, and this program runs on more"

// A name is the declaration of a variable.
type name struct {
	id       int // its index in Plan.names
	text     string
	at       source.Position
	owner    *function // nil at package level
	hides    *name
	isHidden bool // somewhere
	captured bool
	uses     []source.Position
}

func (n *name) line() int { return lineOf(n.at) }

// lineOf returns 0 for no position.
func lineOf(at source.Position) int {
	if at.Source == nil {
		return 0
	}
	line, _ := at.Place()
	return line
}

// A function is a declared function, a method or a literal.
type function struct {
	id         int // its index in Plan.functions
	title      string
	isNamed    bool // its title can stand in front of arguments
	start, end source.Position
	outermost  *function // the declaration that it is, or is part of
	captures   []*name
}

// A site is a place where the running program takes a step.
type site struct {
	pos      token.Pos
	at       source.Position
	in       *function
	guards   *ast.BlockStmt // the block that runs next if the condition here holds
	closing  bool           // at the brace that ends a block
	header   bool           // partway through the first line of an if or a loop
	isReturn bool
	hidden   []*name // the variables in scope that another declaration hides
}

// runs tells plans apart, since a closure that one has instrumented can outlive it at the prompt.
var runs atomic.Int64

// ForProgram prepares a whole program, which must compile. It refuses one that starts a goroutine, with a [*source.Error].
func ForProgram(program *source.Source, options Options) (*Plan, error) {
	x, err := newInstrumenter(program, 0)
	if err != nil {
		return nil, err
	}
	if err := x.refuseGoroutines(x.file); err != nil {
		return nil, err
	}
	x.declarations()
	first := -1
	if options.FromMain {
		first = slices.IndexFunc(x.functions, func(f *function) bool { return f.outermost == f && f.title == "main" })
	}
	// A variable that depends on nothing, and is declared first, is initialised first.
	afterImports := x.file.Name.End()
	for _, decl := range x.file.Decls {
		if imports, ok := decl.(*ast.GenDecl); ok && imports.Tok == token.IMPORT {
			afterImports = decl.End()
		}
	}
	x.insert(x.file.Name.End(), "; import %s %q", ProbeName, probe.Path)
	x.insert(afterImports, "; var _ = %s", x.start(options, first))
	return &x.Plan, nil
}

func (x *instrumenter) start(options Options, first int) string {
	return fmt.Sprintf("%s.Start(%q, %d, %d, %d, %d)", ProbeName, options.Path, x.run, first, cmp.Or(options.MaxSteps, MaxSteps), options.MaxOutput)
}

// ForPrompt prepares an input, which must compile, together with the functions that the prompt already has.
// It returns the input to run in their place. Variables are the prompt's; those that the code can reach are shown.
func ForPrompt(input *source.Source, functions []source.Chunk, variables []string) (*Plan, *source.Source, error) {
	// They are read as one program, whose main holds the input's statements.
	var statements []source.Chunk
	earlier, own := functions, source.Split(input)
	for _, chunk := range own {
		switch {
		case chunk.Kind == source.PackageClause:
			return nil, nil, &source.Error{Position: chunk.At(0), Message: "a whole file cannot be stepped", Hint: "enter or load it first, and then step main()"}
		case chunk.Kind == source.Import:
		case chunk.Kind == source.Declaration && strings.HasPrefix(chunk.Text(), "func"):
			functions = append(slices.Clip(functions), chunk)
		default:
			statements = append(statements, chunk)
		}
	}
	reached := wordsReached(input.Text, functions)
	variables = slices.DeleteFunc(slices.Clone(variables), func(v string) bool { return !reached[v] })
	var whole source.Builder
	whole.Add("package main\n")
	for _, v := range variables {
		whole.Add("var " + v + " any\n")
	}
	ends := map[source.Chunk]int{} // in the whole
	for i, chunk := range slices.Concat(functions, statements) {
		if i == len(functions) {
			whole.Add("func _() {\n")
		}
		whole.Copy(chunk)
		ends[chunk] = whole.Len()
		whole.Add("\n")
	}
	if statements == nil {
		whole.Add("func _() {\n")
	}
	whole.Add("}")
	x, err := newInstrumenter(whole.Source(input), int(runs.Add(1)))
	if err != nil {
		return nil, nil, err
	}
	for _, decl := range x.file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && (reached[f.Name.Name] || f.Name.Name == "_") {
			if err := x.refuseGoroutines(f); err != nil {
				return nil, nil, err
			}
		}
	}
	x.input = x.file.Decls[len(x.file.Decls)-1].(*ast.FuncDecl)
	x.declarations()

	// Each chunk now takes its share of the edits, and the probes of the input's own call go around them.
	var edited source.Builder
	edited.Add(fmt.Sprintf("import %s %q\n", ProbeName, probe.Path))
	copyAll := func(chunks []source.Chunk) {
		for _, chunk := range chunks {
			start := ends[chunk] - len(chunk.Text())
			var share []source.Edit
			for _, e := range x.Edits {
				if ends[chunk] > 0 && start <= e.Start && e.End <= ends[chunk] {
					share = append(share, source.Edit{Start: e.Start - start, End: e.End - start, Text: e.Text})
				}
			}
			edited.Copy(chunk, share...)
			edited.Add("\n")
		}
	}
	copyAll(earlier)
	edited.Add(fmt.Sprintf("_ = %s\n_ = %s.Global(%s)\n%s\n", x.start(Options{}, -1), ProbeName, strings.TrimPrefix(pairs(x.globals, nil), ", "), x.inputPrologue))
	copyAll(own)
	edited.Add(x.inputEpilogue)
	return &x.Plan, edited.Source(input), nil
}

// wordsReached returns the identifiers in some code, and in the functions that it names, and so on.
func wordsReached(code string, functions []source.Chunk) map[string]bool {
	bodies := map[string][]string{}
	for _, chunk := range functions {
		if file, _, err := chunk.Parse(token.NewFileSet()); err == nil {
			name := file.Decls[0].(*ast.FuncDecl).Name.Name
			bodies[name] = append(bodies[name], lexer.Words(chunk.Text())...)
		}
	}
	reached := map[string]bool{}
	for queue := lexer.Words(code); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]], queue = true, append(queue, bodies[queue[0]]...)
		}
	}
	return reached
}
