package assignment

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/cell"
)

// A declaration is one at the top level of a cell or a file.
type declaration struct {
	text  string
	names []string
}

func read(text string) *cell.Cell { return cell.Read(&cell.Source{Text: text}) }

// declared returns what stands above a cell's %% line, with its imports one to a line.
func declared(c *cell.Cell) (list []declaration, imports []string) {
	above := c.Source.Text
	if i := slices.IndexFunc(c.Commands, cell.Command.StartsMain); i >= 0 {
		above = above[:c.Commands[i].Start]
	}
	for _, chunk := range cell.Split(&cell.Source{Text: above}) {
		switch chunk.Kind {
		case cell.Declaration:
			list = append(list, declaration{chunk.Text(), read(chunk.Text()).Names()})
		case cell.Import:
			if group, text := parse(chunk.Text()); group != nil {
				for _, spec := range group.(*ast.GenDecl).Specs {
					imports = append(imports, "import "+text(spec))
				}
			}
		}
	}
	return list, imports
}

// parse returns the one declaration in code, or nil, and a way to get the text of any part of it.
func parse(code string) (ast.Decl, func(ast.Node) string) {
	return parseChunk(cell.Chunk{Source: &cell.Source{Text: code}, End: len(code), Kind: cell.Declaration})
}

// parseChunk is parse, but wraps a statement in a function.
func parseChunk(chunk cell.Chunk) (ast.Decl, func(ast.Node) string) {
	file, start, err := chunk.Parse(token.NewFileSet())
	if err != nil || len(file.Decls) != 1 {
		return nil, nil
	}
	return file.Decls[0], func(n ast.Node) string { return chunk.Text()[n.Pos()-start : n.End()-start] }
}

// tokens returns what the compiler would see of some code.
func tokens(text string) (list []string) {
	all, _ := cell.Tokens(text)
	for _, t := range all {
		if t.Token != token.COMMENT && t.Token != token.SEMICOLON {
			list = append(list, text[t.Start:t.End])
		}
	}
	return list
}

func sameCode(a, b string) bool { return slices.Equal(tokens(a), tokens(b)) }

// unselected returns the tokens that follow no dot, so that check.Mutate is not taken for Mutate.
func unselected(code string) (list []string) {
	previous := ""
	for _, t := range tokens(code) {
		if previous != "." {
			list = append(list, t)
		}
		previous = t
	}
	return list
}

// mentions reports whether words lead to a name. A type leads to its methods.
func mentions(words []string, name string) bool {
	owner, _, _ := strings.Cut(name, ".")
	return slices.Contains(words, owner)
}

// reached returns the declarations that some code leads to, nearest first. Of two with one name, it takes the later.
func reached(code string, among []declaration) (list []declaration) {
	taken := map[string]bool{}
	for texts := []string{code}; len(texts) > 0; texts = texts[1:] {
		words := unselected(texts[0])
		for _, d := range slices.Backward(among) {
			if slices.ContainsFunc(d.names, func(name string) bool { return !taken[name] && mentions(words, name) }) {
				for _, name := range d.names {
					taken[name] = true
				}
				list, texts = append(list, d), append(texts, d.text)
			}
		}
	}
	return list
}

// fingerprint is the same for answers that differ only in names, comments, layout
// and order. It is empty for those so short that honest work may be alike.
func (a *Assignment) fingerprint(among []declaration) string {
	const fewest, most = 100, 2000 // tokens, and declarations
	if len(among) > most {
		return ""
	}
	var all []string
	for _, p := range a.Parts {
		numbers := map[string]string{}
		for _, d := range reached(p.Name, among) {
			if a.isStub(d) {
				continue
			}
			for _, t := range tokens(d.text) {
				if token.IsIdentifier(t) && (len(all) == 0 || all[len(all)-1] != ".") {
					if numbers[t] == "" {
						numbers[t] = fmt.Sprint("#", len(numbers))
					}
					t = numbers[t]
				}
				all = append(all, t)
			}
		}
	}
	if len(all) < fewest {
		return ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(all, " "))))
}

// isStub reports whether a declaration is still as the worksheet gave it.
func (a *Assignment) isStub(d declaration) bool {
	return slices.ContainsFunc(d.names, func(name string) bool { return a.part(name).Stub != "" && sameCode(a.part(name).Stub, d.text) })
}

// textOf returns the last string, other than "", that a name was declared as.
func textOf(name string, among []declaration) string {
	for _, d := range slices.Backward(among) {
		if !slices.Contains(d.names, name) {
			continue
		}
		node, _ := parse(d.text)
		group, ok := node.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			v, ok := spec.(*ast.ValueSpec)
			if !ok || v.Names[0].Name != name || len(v.Values) == 0 {
				continue
			}
			text := ""
			for part := range ast.Preorder(v.Values[0]) { // pieces may be joined by +
				if literal, ok := part.(*ast.BasicLit); ok {
					piece, err := strconv.Unquote(literal.Value)
					if err != nil {
						piece = literal.Value // a student's number
					}
					text += piece
				}
			}
			if text = strings.TrimSpace(text); text != "" {
				return text
			}
		}
	}
	return ""
}

// form is a part's declaration without its body.
func (p Part) form() string {
	if node, text := parse(p.Stub); node != nil {
		if f, ok := node.(*ast.FuncDecl); ok && f.Body != nil {
			return strings.TrimSpace(strings.TrimSuffix(p.Stub, text(f.Body)))
		}
	}
	if line := firstLine(p.Stub); line != p.Stub {
		return line + "...}"
	}
	return p.Stub
}

// adapter shadows a function of boards with one of the master's type, so that a
// student's board may be any slice of ints. It is empty for other parts.
func (p Part) adapter() string {
	const board = "queens.Board"
	node, text := parse(p.Stub)
	f, ok := node.(*ast.FuncDecl)
	if !ok || f.Recv != nil || f.Type.TypeParams != nil || !strings.Contains(text(f.Type), board) {
		return ""
	}
	list := func(fields *ast.FieldList, stem, convert string) (names, typed, converted []string) {
		for i := 0; fields != nil && i < len(fields.List); i++ {
			for range max(1, len(fields.List[i].Names)) {
				name, kind := fmt.Sprint(stem, len(names)), text(fields.List[i].Type)
				names, typed = append(names, name), append(typed, name+"_ "+kind)
				if stem == "in" {
					name += "_"
				}
				if kind == board {
					name = convert + "(" + name + ")"
				} else if strings.HasPrefix(kind, "...") {
					name += "..."
				}
				converted = append(converted, name)
			}
		}
		return names, typed, converted
	}
	join := func(items []string) string { return strings.Join(items, ", ") }
	_, params, args := list(f.Type.Params, "in", "[]int")
	outs, results, returned := list(f.Type.Results, "out", board)
	body := fmt.Sprintf("%s(%s)", p.Name, join(args))
	if outs != nil {
		body = fmt.Sprintf("%s := %s; return %s", join(outs), body, join(returned))
	}
	return fmt.Sprintf("%s := func(%s) (%s) { %s }; _ = %[1]s\n", p.Name, join(params), join(results), body)
}
