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

// OnYaegi returns an engine that interprets each program in this process, in a new session that shows no pictures.
// If folder is not nil, programs can reach nothing of the machine outside it. A process can run one program at a time.
func OnYaegi(folder *os.Root) Engine {
	return func(ctx context.Context, p *notebook.Program, stdin string, stdout io.Writer) error {
		s := session.New(session.Options{
			Stdin: strings.NewReader(stdin), Stdout: stdout, Stderr: io.Discard, Seal: folder,
			Note: func(string) {}, Display: func(string, show.Picture) {},
		})
		defer s.Stop()
		return s.Run(ctx, p)
	}
}
