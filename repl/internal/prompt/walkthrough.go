package prompt

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/notebook"
	"queenslab/repl/notebook/walkthrough"
	"queenslab/repl/source"
)

// A comment is an input with no code, which a walkthrough shows as text.
type comment struct {
	before int // the index of the entry that follows it
	text   string
}

func (p *Prompt) keepComment(text string) {
	if p.front.KeepsDisplays && strings.TrimSpace(text) != "" && !strings.HasPrefix(text, transcriptHeader) {
		p.comments = append(p.comments, comment{len(p.Entries), text})
	}
}

// textBefore returns the comments above an entry as Markdown.
func (p *Prompt) textBefore(entry int) string {
	var lines []string
	for _, c := range p.comments {
		if c.before != entry {
			continue
		}
		for line := range strings.Lines(strings.TrimSpace(c.text)) {
			line, isLineComment := strings.CutPrefix(strings.TrimSpace(line), "//")
			if !isLineComment {
				line = strings.TrimSuffix(strings.TrimPrefix(line, "/*"), "*/")
			}
			lines = append(lines, strings.TrimRight(strings.TrimPrefix(line, " "), " "))
		}
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// Walkthrough returns the session as a notebook's cells, with the outputs that its inputs gave. It
// runs nothing. It also says how the notebook differs from the session, or may when it is run.
func (p *Prompt) Walkthrough() (cells []walkthrough.Cell, differences []string, err error) {
	addText := func(entry int) {
		if text := p.textBefore(entry); text != "" {
			cells = append(cells, walkthrough.Cell{IsText: true, Source: text})
		}
	}
	failed, shortened := 0, 0
	for i, e := range p.Entries {
		addText(i)
		if !e.Exported() {
			failed++
			continue
		}
		code, err := e.asCell()
		if err != nil {
			return nil, nil, err
		}
		cell := walkthrough.Cell{Source: code}
		if e.repeatable() {
			var cut bool
			if cell.Outputs, cut = p.Displays(e); cut {
				shortened++
			}
			if e.Err != nil { // it stays, since later inputs may use what it declared
				cell.Error = e.Err.Error()
			}
		} else {
			failed++
		}
		cells = append(cells, cell)
	}
	addText(len(p.Entries))
	if len(cells) == 0 {
		return nil, nil, errors.New("no input has run yet")
	}
	if failed > 0 {
		differences = append(differences, "leaves out what failed or did not finish in "+Plural(failed, "input"))
	}
	if shortened > 0 {
		differences = append(differences, "has only the start of the output of "+Plural(shortened, "input"))
	}
	for _, name := range p.redeclaredUnderUsers() {
		differences = append(differences, "may give other results when it is run: "+name+" was declared again, and a notebook gives the new one to earlier declarations too")
	}
	if slices.ContainsFunc(p.Entries, (*Entry).callsMain) {
		differences = append(differences, "will not run where it calls main, since in a notebook each main belongs to one cell; give that function another name")
	}
	return cells, differences, nil
}

// callsMain reports whether an input that is no whole program uses a function called main.
func (e *Entry) callsMain() bool {
	isFile := slices.ContainsFunc(source.Split(&source.Source{Text: e.Text}), func(c source.Chunk) bool { return c.Kind == source.PackageClause })
	if !e.Exported() || e.packages != nil || isFile {
		return false
	}
	for _, u := range e.Units {
		for _, obj := range u.Info.Uses {
			if f, ok := obj.(*types.Func); ok && f.Name() == "main" && f.Signature().Recv() == nil {
				return true
			}
		}
	}
	return false
}

// asCell returns the code of a cell that does what the input did.
func (e *Entry) asCell() (string, error) {
	switch {
	case len(e.packages) > 1:
		return "", fmt.Errorf("a notebook cannot hold a program of several packages, as %s ran", e.Text)
	case e.packages != nil:
		return joinFiles(e.packages[0].Files), nil
	case !e.repeatable():
		var finished []string
		for _, u := range e.Units {
			for _, item := range u.Items {
				finished = append(finished, item.Text())
			}
		}
		return strings.Join(finished, "\n"), nil
	case e.stepped:
		return notebook.StepCommand + "\n" + e.Text, nil
	}
	return withValueAtOnce(e.Text), nil
}

// withValueAtOnce turns "var a = f(n)" into "a := f(n)". A notebook would work out the first
// only when a cell needs it, and anew if f changed. The second it does at once, as the prompt did.
func withValueAtOnce(code string) string {
	chunks := source.Split(&source.Source{Text: code})
	if len(chunks) != 1 || chunks[0].Kind != source.Declaration {
		return code
	}
	file, _, err := chunks[0].Parse(token.NewFileSet())
	if err != nil {
		return code
	}
	decl, ok := file.Decls[len(file.Decls)-1].(*ast.GenDecl)
	if !ok || decl.Tok != token.VAR || decl.Lparen.IsValid() {
		return code
	}
	spec := decl.Specs[0].(*ast.ValueSpec)
	if spec.Type != nil || spec.Names[0].Name == "_" || !slices.ContainsFunc(spec.Values, func(value ast.Expr) bool { _, isLiteral := value.(*ast.BasicLit); return !isLiteral }) {
		return code
	}
	declaration := strings.TrimSpace(strings.TrimPrefix(code[chunks[0].Start:], "var"))
	return code[:chunks[0].Start] + strings.Replace(declaration, "=", ":=", 1)
}

// joinFiles makes one cell of a package's files, since each may use the others' names.
func joinFiles(files []*source.Source) string {
	var imports, parts []string
	for _, file := range files {
		for _, spec := range notebook.Read(file).Imports() {
			if line := "import " + spec + "\n"; !slices.Contains(imports, line) {
				imports = append(imports, line)
			}
		}
		start := 0
		for _, chunk := range source.Split(file) {
			if chunk.Kind == source.PackageClause || chunk.Kind == source.Import {
				start = chunk.End
			}
		}
		parts = append(parts, strings.TrimSpace(file.Text[start:]))
	}
	return strings.TrimSpace(strings.Join(imports, "") + "\n" + strings.Join(parts, "\n\n"))
}

// redeclaredUnderUsers returns the variables, constants and types that were declared again after a declaration
// had used them. At the prompt that declaration keeps the old one.
func (p *Prompt) redeclaredUnderUsers() (names []string) {
	declared := map[string]bool{}
	uses := map[string][]string{} // the names that each declaration in force mentions
	for _, e := range p.Entries {
		for _, u := range e.Units {
			for _, item := range u.Items {
				for _, obj := range item.Declares {
					name := obj.Name()
					delete(uses, name)
					if _, isFunction := obj.(*types.Func); !isFunction && declared[name] && isUsed(name, uses) && !slices.Contains(names, name) {
						names = append(names, name)
					}
					if item.Kind == source.Declaration {
						uses[name] = slices.DeleteFunc(lexer.Words(item.Text()), func(word string) bool { return !declared[word] })
					}
					declared[name] = item.Kind != source.Import
				}
			}
		}
	}
	return names
}

func isUsed(name string, uses map[string][]string) bool {
	for _, words := range uses {
		if slices.Contains(words, name) {
			return true
		}
	}
	return false
}
