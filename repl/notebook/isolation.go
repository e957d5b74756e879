package notebook

import "slices"

// An Isolation keeps a notebook from changing what a cell means. It is for a check,
// which must not be fooled by a student's own len, or by chance.
type Isolation struct {
	// Sees names what the cell asks of the notebook. Any other of Go's own names, such as len, is Go's to it.
	Sees []string
	// First is the variable of the cell's that is initialised before any other.
	First string
	// Substitute returns a name of the cell's to stand in for a package's member anywhere in the program, or "".
	Substitute func(Reference) string
}

// Isolate sets the isolation with which c is run.
func (c *Cell) Isolate(i Isolation) { c.isolation = &i }

func (i *Isolation) substitute(r Reference) string {
	if i == nil {
		return ""
	}
	return i.Substitute(r)
}

// keepsPredeclared reports whether a name in d is one of Go's own, whatever the notebook declares.
func (d *declaration) keepsPredeclared(name string) bool {
	i := d.cell.isolation
	return i != nil && isPredeclared(name) && !slices.Contains(i.Sees, name) && !slices.Contains(d.cell.Names(), name)
}

// shadowsPredeclared reports whether d must be renamed, to leave one of Go's own names to the isolated cell.
func (w *writer) shadowsPredeclared(d *declaration) bool {
	return d.cell != w.Cell && slices.ContainsFunc(d.names, func(n name) bool {
		return isPredeclared(n.text) && !slices.Contains(w.isolation.Sees, n.text)
	})
}
