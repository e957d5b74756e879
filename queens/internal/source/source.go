// Package source hands the text of package queens to package draw, which cannot
// embed files from the folder above its own.
package source

import "embed"

// Files holds the .go files of package queens, once that is initialised.
var Files embed.FS
