// Package turns is how package show hands pictures to our kernel on GoNB, in their turn among the cell's output.
//
// GoNB's own pipe for displays will not do. It is overtaken by standard output, and it loses what is
// unread when the program ends. A program can ask GoNB to catch up, but if Stop ends the program
// meanwhile, GoNB panics. So a picture travels inside standard output instead, as an escape
// sequence, and an empty one marks the same place in standard error. The kernel takes both out.
//
// A program that uses gonbui has displays in GoNB's pipe as well. It marks the place there too, and
// says so in its mark in standard error, so that the kernel knows to wait for a third mark.
package turns

import (
	"encoding/base64"
	"encoding/json"
)

const (
	// File is in GoNB's folder while a kernel is listening that takes pictures so.
	File = "queenslab-takes-turns"
	// Keyboard is the socket in GoNB's folder at which a program asks the kernel for a line of input.
	Keyboard = "keyboard"
	// Start and End surround a picture. Terminals ignore such a sequence.
	Start, End = "\x1b_queenslab picture ", "\x1b\\"
	// InPipe is the MIME type of a mark in GoNB's pipe, and the content of the mark in standard error that announces one.
	InPipe = "application/vnd.queenslab.mark"
)

// A Picture is a display's forms, by MIME type. One with an ID replaces the last with the same.
type Picture struct {
	ID    string
	Forms map[string]any
}

// Encode returns the picture's escape sequence. It is all ASCII, since GoNB may cut the stream inside a character.
func (p Picture) Encode() string {
	data, _ := json.Marshal(p) // the forms are strings
	return Start + base64.StdEncoding.EncodeToString(data) + End
}

// Decode reads what stood between Start and End.
func Decode(text string) (p Picture, err error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	return p, err
}
