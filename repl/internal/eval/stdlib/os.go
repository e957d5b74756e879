package stdlib

import (
	"io"
	"os"

	"queenslab/repl/internal/eval/rt"
)

func stdin(c rt.Call) io.Reader  { return c.Machine().Stream(library(c).files.Stdin) }
func stdout(c rt.Call) io.Writer { return c.Machine().Stream(library(c).files.Stdout) }

func osReplacement(name string) any {
	switch name {
	case "os.Exit":
		return rt.Call.Exit
	case "os.File.Write":
		return func(c rt.Call, f *os.File, p []byte) (int, error) { return c.Machine().Stream(f).Write(p) }
	case "os.File.WriteString":
		return func(c rt.Call, f *os.File, s string) (int, error) { return write(c, c.Machine().Stream(f), s) }
	case "os.File.Read":
		return func(c rt.Call, f *os.File, p []byte) (int, error) { return c.Machine().Stream(f).Read(p) }
	case "os.File.Close":
		return func(c rt.Call, f *os.File) error {
			if own := c.Machine().Files; f == own.Stdin || f == own.Stdout || f == own.Stderr {
				return nil // the prompt still needs them
			}
			return f.Close()
		}
	}
	return nil
}
