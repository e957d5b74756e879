package queens

import (
	"embed"

	"queenslab/queens/internal/source"
)

// The package carries its own text, so that a lesson can show the code that it runs.
//
//go:embed *.go
var files embed.FS

func init() { source.Files = files }
