// Package symbols is the Queens Lab plugin for yaegi: it lets any yaegi
// interpreter import the library.
//
//	i := interp.New(interp.Options{})
//	if err := i.Use(symbols.Symbols); err != nil { … }
//	i.Eval(`import "queenslab/queens"`)
//
// Stock yaegi cannot range over an iterator, so call one with a callback, which
// returns false to stop:
//
//	queens.Solutions(6)(func(b queens.Board) bool { println(b.String()); return true })
package symbols
