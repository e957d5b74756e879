package mark

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/notebook"
)

// stringValue returns the last string, other than "", that a name was declared as.
func (s *submission) stringValue(name string) string {
	for _, def := range slices.Backward(s.definitions()) {
		if text := literalText(def, name); text != "" {
			return text
		}
	}
	return ""
}

func literalText(def notebook.Definition, name string) (text string) {
	if !def.Declares(name) {
		return ""
	}
	syntax, _ := def.Syntax()
	for node := range ast.Preorder(syntax) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		i := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == name })
		if i < 0 || i >= len(spec.Values) {
			continue
		}
		for piece := range ast.Preorder(spec.Values[i]) { // they may be joined by +
			if literal, ok := piece.(*ast.BasicLit); ok {
				unquoted, err := strconv.Unquote(literal.Value)
				if err != nil {
					unquoted = literal.Value // a student's number
				}
				text += unquoted
			}
		}
	}
	return strings.TrimSpace(text)
}
