// Package client starts a kernel and executes cells and notebooks on it, speaking
// Jupyter's protocol itself, so that no Python is needed. Our own kernel uses it
// in turn to drive GoNB.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/go-zeromq/zmq4"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/jupyter/wire"
)

// A Launcher gives the command that starts a kernel on a connection file.
type Launcher func(connectionFile string) *exec.Cmd

// A Session is a running kernel. It answers one request at a time.
type Session struct {
	Process               *process.Process
	Scratch               *process.Folder // the sockets, and every temporary file of the kernel and its cells
	Shell, Stdin, Control *wire.Socket

	iopub  *wire.Socket
	inbox  chan wire.Message // from all sockets
	hangUp context.CancelFunc
}

// Start starts a kernel whose cells run in dir. The caller must Close it.
func Start(ctx context.Context, launch Launcher, dir string) (*Session, error) {
	return StartAs(ctx, launch, dir, "")
}

// StartAs is Start with a name for the connection file, from which a kernel learns what Jupyter calls it.
func StartAs(ctx context.Context, launch Launcher, dir, name string) (*Session, error) {
	base, err := filepath.Abs(os.TempDir())
	if runtime.GOOS != "windows" && (err != nil || len(base) > 50) {
		base = "/tmp" // a socket's path is limited to about 100 bytes
	}
	s := &Session{inbox: make(chan wire.Message, 64)}
	s.Scratch, err = process.TempFolder(base)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("it did not answer within a minute"))
	defer cancel()
	err = s.start(ctx, launch, dir, filepath.Join(s.Scratch.Dir, cmp.Or(name, "connection.json")))
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("the kernel did not start: %w", err)
	}
	return s, nil
}

// newConnection prefers Unix sockets, whose "port" is a suffix of the path. Unlike
// real ports, they cannot be taken by another program or listened to by another user.
func newConnection(dir string) (wire.Connection, error) {
	c := wire.Connection{Transport: "ipc", IP: filepath.Join(dir, "socket"), Scheme: "hmac-sha256", Key: rand.Text()}
	for i, port := range []*int{&c.Shell, &c.IOPub, &c.Stdin, &c.Control, &c.Heartbeat} {
		*port = i + 1
		if runtime.GOOS == "windows" {
			c.Transport, c.IP = "tcp", "127.0.0.1"
			l, err := net.Listen("tcp", c.IP+":0")
			if err != nil {
				return c, err
			}
			defer func() { _ = l.Close() }() // only at the end, so that the five differ
			*port = l.Addr().(*net.TCPAddr).Port
		}
	}
	return c, nil
}

func (s *Session) start(ctx context.Context, launch Launcher, dir, file string) error {
	c, err := newConnection(s.Scratch.Dir)
	if err := errors.Join(err, os.WriteFile(file, wire.Encode(c), 0o600)); err != nil {
		return err
	}
	cmd := launch(file)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "TMPDIR="+s.Scratch.Dir)
	s.Process, err = process.Start(cmd)
	if err != nil {
		return err
	}
	s.Process.Guard()
	return s.connect(ctx, c)
}

func (s *Session) connect(ctx context.Context, c wire.Connection) error {
	var open context.Context
	open, s.hangUp = context.WithCancel(context.Background())
	s.Shell, s.Stdin, s.Control = c.Open(open, zmq4.NewDealer), c.Open(open, zmq4.NewDealer), c.Open(open, zmq4.NewDealer)
	s.iopub = c.Open(open, zmq4.NewSub)
	for socket, port := range map[*wire.Socket]int{s.Shell: c.Shell, s.Stdin: c.Stdin, s.Control: c.Control, s.iopub: c.IOPub} {
		context.AfterFunc(open, func() { _ = socket.Close() })
		for socket.Dial(c.Address(port)) != nil {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-s.Process.Done():
				return s.diedStarting()
			case <-time.After(10 * time.Millisecond):
			}
		}
		go s.listen(open, socket)
	}
	if err := s.iopub.SetOption(zmq4.OptionSubscribe, ""); err != nil {
		return err
	}
	// Output is dropped until the subscription has arrived, so ask until a
	// request is echoed there by a status message.
	for {
		brief, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
		_, err := s.Ask(brief, wire.New("kernel_info_request", wire.Fields{}), func(wire.Message) error { return nil })
		cancel()
		switch {
		case err == nil || ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, ErrDied):
			return s.diedStarting()
		}
	}
}

func (s *Session) diedStarting() error {
	return fmt.Errorf("it ended with %s%s", s.Process.Status(), s.Process.LastWords())
}

func (s *Session) listen(ctx context.Context, socket *wire.Socket) {
	for m, err := socket.Next(); err == nil; m, err = socket.Next() {
		select {
		case s.inbox <- m:
		case <-ctx.Done():
			return
		}
	}
}

// ErrDied is the failure of a request whose kernel ended.
var ErrDied = errors.New("the kernel died")

// Ask sends a request and returns its reply, once the kernel is idle again. All else
// that comes meanwhile goes to each, whichever request it answers.
func (s *Session) Ask(ctx context.Context, request wire.Message, each func(wire.Message) error) (reply wire.Message, err error) {
	_ = s.Shell.Post(request) // if this fails, the kernel's end is reported below
	// The reply and the outputs come by different sockets, in either order.
	for idle := false; err == nil && (reply.ID == "" || !idle); {
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-s.Process.Done():
			err = fmt.Errorf("%w (%s)", ErrDied, s.Process.Status())
		case m := <-s.inbox:
			switch ours := m.Parent == request.ID; {
			case ours && m.Kind == "status":
				idle = bytes.Contains(m.Content, []byte(`"idle"`))
			case ours && strings.HasSuffix(m.Kind, "_reply"):
				reply = m
			default:
				err = each(m)
			}
		}
	}
	return reply, err
}

// Close kills the kernel and whatever its cells started, and removes its files.
// It has nothing to save, and a cell may ignore a politer request.
func (s *Session) Close() {
	if s.Process != nil {
		s.Process.Stop(0)
	}
	if s.hangUp != nil {
		s.hangUp()
	}
	_ = s.Scratch.Remove()
}
