package mark

import (
	"context"
	"io"
	"os"
	"strings"

	"queenslab/notebooks/show"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
)

// OnYaegi returns the engine that runs each program in this process, in a session of its own, with no
// pictures. Given a folder, programs reach nothing else of the machine. A process can run one at a time.
func OnYaegi(seal *os.Root) Engine {
	return func(ctx context.Context, p *notebook.Program, stdin string, stdout io.Writer) error {
		s := session.New(session.Options{
			Stdin: strings.NewReader(stdin), Stdout: stdout, Stderr: io.Discard, Seal: seal,
			Note: func(string) {}, Display: func(string, show.Picture) {},
		})
		defer s.Stop()
		return s.Run(ctx, p)
	}
}
