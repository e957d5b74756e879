// Package kernel is our Jupyter kernel. It speaks Jupyter's protocol, keeps the notebook's
// cells in a [runner.Runner], and has GoNB or yaegi run the program for each.
//
// Requests that need the runner wait in one queue, and the rest are answered at once (kernel.go).
// Before each cell the kernel drops the cells that were deleted (deletions.go) and catches up with the
// saved file (saved.go, follow.go, location.go). GoNB is a second, unmodified kernel in a child process,
// to which we are the client (gonb.go). It is only ever given a call of our finished program (program.go).
package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"

	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/jupyter/wire"
	"queenslab/notebooks/internal/runner"
)

type kernel struct {
	runner                       *runner.Runner
	gonb                         *gonb // nil on yaegi
	shell, control, stdin, iopub *wire.Socket
	queue                        chan request // what needs the runner waits here
	shutDown                     context.CancelFunc
	count                        int // Jupyter's execution count
	burst                        burst
	file                         follower

	mu      sync.Mutex
	running request
	// untilStop is cancelled by the next Stop. Each queued request has it, so Stop ends those too.
	untilStop context.Context
	stop      context.CancelFunc
}

// A request has the fields of all the kinds that need the runner.
type request struct {
	wire.Message `json:"-"`
	client.Edit
	Code        string
	Cursor      int `json:"cursor_pos"` // in characters
	Silent      bool
	Interactive bool              `json:"allow_stdin"`
	Counted     bool              `json:"store_history"`
	StopOnError bool              `json:"stop_on_error"`
	Expressions map[string]string `json:"user_expressions"`

	ctx     context.Context
	arrived time.Time
}

// Serve answers Jupyter until it is told to shut down. With no launcher for GoNB, the engine is yaegi.
func Serve(ctx context.Context, connectionFile string, launchGoNB client.Launcher) error {
	var c wire.Connection
	data, err := os.ReadFile(connectionFile)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err == nil {
		err = c.Check()
	}
	if err != nil {
		return fmt.Errorf("reading the connection file: %w", err)
	}
	k := &kernel{queue: make(chan request, 10_000), file: follower{locator: newLocator(connectionFile)}}
	ctx, k.shutDown = context.WithCancel(ctx)
	defer k.shutDown()
	k.untilStop, k.stop = context.WithCancel(context.Background())
	k.runner = runner.New(func() bool { return k.prompt(wire.Fields{"prompt": "", "password": false}) })
	k.runner.HandIn = k.handIn
	if err := k.listen(c); err != nil {
		return err
	}
	if launchGoNB != nil {
		k.gonb = startGoNB(k, launchGoNB, filepath.Base(connectionFile))
		k.runner.Engine = k.gonb
		defer k.gonb.close()
	}
	go receive(k.shell, func(m wire.Message) { k.dispatch(k.shell, m) })
	go receive(k.control, func(m wire.Message) { k.dispatch(k.control, m) })
	go receive(k.stdin, k.takeAnswer)
	go k.work()
	awaitEnd(ctx)
	return nil
}

// listen opens the sockets, for the rest of the process's life.
func (k *kernel) listen(c wire.Connection) error {
	ctx := context.Background()
	k.shell, k.control, k.stdin = c.Open(ctx, zmq4.NewRouter), c.Open(ctx, zmq4.NewRouter), c.Open(ctx, zmq4.NewRouter)
	k.iopub = c.Open(ctx, zmq4.NewPub)
	heart := c.Open(ctx, zmq4.NewRouter)
	for socket, port := range map[*wire.Socket]int{k.shell: c.Shell, k.control: c.Control, k.stdin: c.Stdin, k.iopub: c.IOPub, heart: c.Heartbeat} {
		if err := socket.Listen(c.Address(port)); err != nil {
			return err
		}
	}
	go func() {
		for {
			if beat, err := heart.Recv(); err == nil {
				_ = heart.SendMulti(beat)
			}
		}
	}()
	return nil
}

func receive(socket *wire.Socket, handle func(wire.Message)) {
	for {
		if m, err := socket.Next(); err == nil {
			handle(m)
		}
	}
}

// awaitEnd also ends with a Jupyter that was killed, which nothing else would tell us.
func awaitEnd(ctx context.Context) {
	parent := os.Getppid()
	for os.Getenv("JPY_PARENT_PID") == "" || os.Getppid() == parent {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

// dispatch answers at once whatever need not wait for a running cell.
func (k *kernel) dispatch(socket *wire.Socket, m wire.Message) {
	switch m.Kind {
	case "execute_request", "complete_request", "inspect_request":
		r := request{Message: m, Counted: true, StopOnError: true, arrived: time.Now()}
		_, _ = json.Unmarshal(m.Content, &r), json.Unmarshal(m.Metadata, &r.Edit) // a field of the wrong type is left out
		k.mu.Lock()
		r.ctx = k.untilStop
		k.mu.Unlock()
		k.queue <- r
	case "comm_open", "comm_msg", "comm_close":
		k.comm(m)
	case "kernel_info_request":
		k.answer(socket, m, k.info)
	case "interrupt_request":
		k.interrupt()
		k.answer(socket, m, func() wire.Fields { return wire.Fields{} })
	case "shutdown_request":
		var asked struct{ Restart bool }
		_ = json.Unmarshal(m.Content, &asked)
		k.answer(socket, m, func() wire.Fields { return wire.Fields{"restart": asked.Restart} })
		k.shutDown()
	case "comm_info_request":
		k.answer(socket, m, func() wire.Fields { return wire.Fields{"comms": wire.Fields{}} })
	case "history_request":
		k.answer(socket, m, func() wire.Fields { return wire.Fields{"history": []any{}} })
	case "is_complete_request":
		k.answer(socket, m, func() wire.Fields { return isComplete(m) })
	}
}

// comm passes a widget's message to GoNB. Any other comm is closed at once, as the protocol asks.
func (k *kernel) comm(m wire.Message) {
	var comm struct {
		ID     string `json:"comm_id"`
		Target string `json:"target_name"`
	}
	_ = json.Unmarshal(m.Content, &comm)
	switch {
	case m.Kind == "comm_open" && (k.gonb == nil || comm.Target != "gonb_comm"):
		k.whileBusy(m, func() { k.publish(m, "comm_close", wire.Fields{"comm_id": comm.ID, "data": wire.Fields{}}) })
	case m.Kind == "comm_close" || k.gonb == nil: // GoNB has nothing to close
		k.whileBusy(m, func() {})
	default:
		k.gonb.forward(m)
	}
}

// interrupt ends the running cell, and those that are waiting.
func (k *kernel) interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.stop()
	k.untilStop, k.stop = context.WithCancel(context.Background())
}

// work takes the requests that need the runner, in order.
func (k *kernel) work() {
	k.runner.Complete("", "queens.", len("queens.")) // so that the first Tab finds the library loaded
	for r := range k.queue {
		k.answer(k.shell, r.Message, func() wire.Fields {
			switch r.Kind {
			case "complete_request":
				return k.complete(r)
			case "inspect_request":
				return k.inspect(r)
			}
			return k.execute(r)
		})
	}
}

func (k *kernel) answer(socket *wire.Socket, m wire.Message, work func() wire.Fields) {
	k.whileBusy(m, func() {
		content := work()
		if content["status"] == nil {
			content["status"] = "ok"
		}
		_ = socket.Post(m.Answer(strings.TrimSuffix(m.Kind, "request")+"reply", content)) // whoever asked may have left
	})
}

// whileBusy does the work for a message, between the two states that clients wait for.
func (k *kernel) whileBusy(m wire.Message, work func()) {
	k.publish(m, "status", wire.Fields{"execution_state": "busy"})
	work()
	k.publish(m, "status", wire.Fields{"execution_state": "idle"})
	// Jupyter shows the last state that it heard, which must not be that of a passing question.
	// The lock keeps the cell from ending first, as it soon does after Stop: it would then be busy for good.
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.running.ID != "" {
		k.publish(k.running.Message, "status", wire.Fields{"execution_state": "busy"})
	}
}

func (k *kernel) publish(about wire.Message, kind string, content any) {
	_ = k.iopub.Post(about.Answer(kind, content).Unrouted())
}

func (k *kernel) info() wire.Fields {
	engine := "yaegi"
	if k.gonb != nil {
		engine = "GoNB"
	}
	return wire.Fields{
		"protocol_version": wire.Version, "implementation": "queenslab", "implementation_version": engine,
		"banner":        "Queens Lab, on " + engine,
		"language_info": wire.Fields{"name": "go", "version": runtime.Version(), "mimetype": "text/x-go", "file_extension": ".go"},
	}
}
