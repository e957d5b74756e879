package prompt

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

func (p *Prompt) doc(_ context.Context, argument *source.Source) error {
	page, err := p.Document(strings.TrimSuffix(strings.Trim(argument.Text, `"`), "()"))
	if err == nil {
		p.front.Say(page)
	}
	return err
}

// Document takes what Go code would say, such as b.Attacks or strings.Builder, or an import path.
func (p *Prompt) Document(name string) (string, error) {
	if entry, ok := catalog.ByPath(name); ok && !p.Declares(name) {
		return docPage(entry, "")
	}
	value, obj, err := p.expression(name)
	if dot := strings.LastIndexByte(name, '.'); err != nil && dot > 0 {
		// Go wants (*T).Method for what people write as T.Method.
		if _, method, pointerErr := p.expression("(*" + name[:dot] + ")" + name[dot:]); pointerErr == nil {
			obj, err = method, nil
		}
	}
	if pkg, ok := obj.(*types.PkgName); ok {
		entry, _ := catalog.ByPath(pkg.Imported().Path())
		return docPage(entry, "")
	}
	switch {
	case err != nil:
		if page, ok := searchDocs(name); ok {
			return page, nil
		}
		return "", err
	case obj == nil:
		return types.TypeString(value.Type, qualifier), nil
	case obj.Pkg() == nil:
		return docPage(host.Builtin, obj.Name())
	case obj.Pkg().Path() == "main":
		if text := p.Definition(name); text != "" {
			return text, nil
		}
	default:
		key := obj.Name()
		if receiver := typecheck.Receiver(obj); receiver != nil {
			key = receiver.Obj().Name() + "." + key
		}
		entry, _ := catalog.ByPath(obj.Pkg().Path())
		if page, err := docPage(entry, key); err == nil && (key != obj.Name() || obj.Parent() != nil) {
			return page, nil
		}
	}
	return types.ObjectString(obj, qualifier), nil
}

// DocumentLast explains the name with which some code ends. The code may be an unfinished block, with variables of its own.
func (p *Prompt) DocumentLast(code string) (string, error) {
	start := operandStart(code)
	name := code[start:]
	dot := strings.LastIndexByte(name, '.')
	if !token.IsIdentifier(name[dot+1:]) {
		return "", errors.New("there is no name here")
	}
	page, err := p.Document(name)
	if err == nil || dot < 0 {
		return page, err
	}
	var receiver types.Type
	p.evaluator.Inspect(func(c *typecheck.Checker) { receiver = c.TypeWithin(code[:start+dot], start) })
	if receiver == nil {
		return "", err
	}
	return p.Document(strings.TrimPrefix(types.TypeString(receiver, qualifier), "*") + name[dot:])
}

// searchDocs finds what is no expression: a generic function, or one of ours without its package.
func searchDocs(name string) (string, bool) {
	packageName, member, _ := strings.Cut(name, ".")
	for _, entry := range catalog.Packages {
		key := name
		if entry.Name() == packageName {
			key = member
		} else if !entry.Ours() {
			continue
		}
		if page, err := docPage(entry, key); err == nil {
			return page, true
		}
	}
	page, err := docPage(host.Builtin, name)
	return page, err == nil
}

func docPage(entry catalog.Entry, key string) (string, error) {
	docs, err := host.Docs(entry)
	if err != nil {
		return "", err
	}
	if page, ok := docs[key]; ok {
		return page, nil
	}
	if near := typecheck.Nearest(key, slices.Collect(maps.Keys(docs))); near != "" {
		return "", fmt.Errorf("package %s has no %s; did you mean %s?", entry.Name(), key, near)
	}
	return "", fmt.Errorf("package %s has no %s", entry.Name(), key)
}

// Definition returns the text of the user's function, type or Type.Method, or "".
func (p *Prompt) Definition(name string) string {
	if chunk := p.Declaration(name); chunk.Source != nil {
		return chunk.Text()
	}
	return ""
}

// Declaration is Definition, with where the text came from. It returns the zero Chunk if there is none.
func (p *Prompt) Declaration(name string) (chunk source.Chunk) {
	p.evaluator.Inspect(func(c *typecheck.Checker) { chunk = c.Declaration(name) })
	return chunk
}

// FunctionName returns the name of the function or Type.Method that a chunk declares, and otherwise "", as for init.
// One that has a syntax error has its first line for a name.
func (p *Prompt) FunctionName(chunk source.Chunk) (name string) {
	if chunk.Kind != source.Declaration || !strings.HasPrefix(chunk.Text(), "func") || strings.HasPrefix(chunk.Text(), "func init(") {
		return ""
	}
	name, _, _ = strings.Cut(chunk.Text(), "\n")
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		if names := c.Declares(&source.Source{Text: chunk.Text()}); names != nil {
			name = names[0]
		}
	})
	return name
}
