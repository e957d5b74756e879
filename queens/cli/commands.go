package cli

import "github.com/alecthomas/kong"

// Commands returns this package's part of the queenslab command line.
func Commands() []kong.Option { return nil }
