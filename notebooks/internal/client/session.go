// Package client executes cells and notebooks on a real GoNB kernel, speaking
// Jupyter's protocol itself, so that no Python is needed.
package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-zeromq/zmq4"

	"queenslab/notebooks/internal/process"
)

// A Launcher gives the command that starts a kernel on a connection file.
type Launcher func(connectionFile string) *exec.Cmd

// A Session is a running kernel. It executes one cell at a time.
type Session struct {
	signer
	scratch string // the sockets, and every temporary file of the kernel and its cells
	proc    *process.Process
	sockets []zmq4.Socket
	shell   zmq4.Socket
	inbox   chan message // from all sockets
	hangUp  context.CancelFunc
}

// With Unix sockets a "port" is a suffix of the path. Unlike real ports, they
// cannot be taken by another program or listened to by another user.
const (
	shellPort = iota + 1
	iopubPort
	stdinPort
	controlPort
	heartbeatPort
)

// Start starts a kernel whose cells run in dir. The caller must Close it.
func Start(ctx context.Context, launch Launcher, dir string) (*Session, error) {
	base, err := filepath.Abs(os.TempDir())
	if err != nil || len(base) > 50 {
		base = "/tmp" // a socket's path is limited to about 100 bytes
	}
	scratch, err := os.MkdirTemp(base, "queenslab-")
	if err != nil {
		return nil, err
	}
	s := &Session{signer: signer{rand.Text(), rand.Text()}, scratch: scratch, inbox: make(chan message)}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("it did not answer within a minute"))
	defer cancel()
	if err = s.launch(launch, dir); err == nil {
		err = s.connect(ctx)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("the kernel did not start: %w", err)
	}
	return s, nil
}

func (s *Session) launch(launch Launcher, dir string) error {
	connection, err := json.Marshal(map[string]any{
		"transport": "ipc", "ip": filepath.Join(s.scratch, "socket"),
		"signature_scheme": "hmac-sha256", "key": s.key,
		"shell_port": shellPort, "iopub_port": iopubPort, "stdin_port": stdinPort,
		"control_port": controlPort, "hb_port": heartbeatPort,
	})
	file := filepath.Join(s.scratch, "connection.json")
	if err := errors.Join(err, os.WriteFile(file, connection, 0o600)); err != nil {
		return err
	}
	cmd := launch(file)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "TMPDIR="+s.scratch)
	s.proc, err = process.Start(cmd)
	return err
}

func (s *Session) connect(ctx context.Context) error {
	var open context.Context
	open, s.hangUp = context.WithCancel(context.Background())
	options := []zmq4.Option{zmq4.WithLogger(log.New(io.Discard, "", 0)), zmq4.WithDialerMaxRetries(0)}
	s.shell = zmq4.NewDealer(open, append(options, zmq4.WithID(zmq4.SocketIdentity(s.session)))...)
	iopub := zmq4.NewSub(open, options...)
	s.sockets = []zmq4.Socket{s.shell, iopub}
	for socket, port := range map[zmq4.Socket]int{s.shell: shellPort, iopub: iopubPort} {
		for socket.Dial(fmt.Sprintf("ipc://%s/socket-%d", s.scratch, port)) != nil {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-s.proc.Done():
				return s.diedStarting()
			case <-time.After(10 * time.Millisecond):
			}
		}
	}
	if err := iopub.SetOption(zmq4.OptionSubscribe, ""); err != nil {
		return err
	}
	for _, socket := range s.sockets {
		go s.listen(open, socket)
	}
	// Output is dropped until the subscription has arrived, so ask until a
	// request is echoed there by a status message.
	for {
		_, _ = s.send("kernel_info_request", map[string]any{}) // if this fails, the kernel's end is reported below
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.proc.Done():
			return s.diedStarting()
		case m := <-s.inbox:
			if m.kind == "status" {
				return nil
			}
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func (s *Session) diedStarting() error {
	return fmt.Errorf("it ended with %s%s", s.proc.Status(), s.proc.LastWords())
}

func (s *Session) listen(ctx context.Context, socket zmq4.Socket) {
	for {
		raw, err := socket.Recv()
		if err != nil {
			return
		}
		if m, ok := s.parse(raw); ok {
			select {
			case s.inbox <- m:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s *Session) send(kind string, content map[string]any) (id string, err error) {
	id, msg, err := s.request(kind, content)
	if err != nil {
		return "", err
	}
	return id, s.shell.SendMulti(msg)
}

// Close kills the kernel and whatever its cells started, and removes its files.
// It has nothing to save, and a cell may ignore a politer request.
func (s *Session) Close() {
	if s.proc != nil {
		s.proc.Stop(0)
	}
	if s.hangUp != nil {
		s.hangUp()
	}
	for _, socket := range s.sockets {
		_ = socket.Close()
	}
	s.sockets = nil
	_ = os.RemoveAll(s.scratch)
}
