// Package turns is how package show and our kernel keep a cell's output in order on GoNB, where
// standard output, standard error and pictures travel by three ways and overtake each other.
//
// Before each picture, show writes [Mark] to both streams, and it gives the picture a form of [MIMEType].
// The kernel takes those out, and shows the picture at that place.
package turns

const (
	// File is in GoNB's folder while the kernel that is listening will take the marks out.
	File = "queenslab-takes-turns"
	// Keyboard is the socket in GoNB's folder at which a program asks the kernel for a line of input.
	Keyboard = "keyboard"
	// Mark is an escape sequence that terminals ignore.
	Mark = "\x1b_queenslab picture\x1b\\"
	// MIMEType tells a picture that has marks from what other packages display.
	MIMEType = "application/vnd.queenslab.turn"
)
