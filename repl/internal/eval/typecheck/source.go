package typecheck

import (
	"fmt"
	"go/ast"
	"go/token"

	"queenslab/repl/source"
)

// origin ties a parsed file to the chunk that is its text, which starts at a position of the file.
type origin struct {
	source.Chunk
	start token.Pos
}

// Position finds a position of the checker's file set in the user's own text.
func (c *Checker) Position(pos token.Pos) source.Position {
	from, ok := c.origins[c.Fset.File(pos)]
	if !ok {
		return source.Position{}
	}
	return from.At(int(pos - from.start))
}

// Errorf returns an error that points at pos.
func (c *Checker) Errorf(pos token.Pos, format string, args ...any) *source.Error {
	return &source.Error{Position: c.Position(pos), Message: fmt.Sprintf(format, args...)}
}

func (c *Checker) parse(chunk source.Chunk) (*ast.File, error) {
	file, start, err := chunk.Parse(c.Fset)
	c.origins[c.Fset.File(start)] = origin{chunk, start}
	return file, err
}
