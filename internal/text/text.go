// Package text turns the bytes of a file that a person saved into text, and measures slips of the hand.
package text

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder reads UTF-8, or whatever a byte order mark announces, and drops the mark.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode returns a file's content in UTF-8.
func Decode(data []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(decoder(), data)
	return decoded, err
}

// NewReader is [Decode] for a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }
