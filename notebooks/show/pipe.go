//go:build !js

package show

import (
	"encoding/gob"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"queenslab/notebooks/internal/turns"
)

// GoNB gives a cell's program a named pipe in each direction. Its own client for
// them, gonbui, would add over a third to the time of every cell.

func underGoNB() bool { return os.Getenv(protocol.GONB_PIPE_ENV) != "" }

// A display is protocol.DisplayData under types of our own, which gob tells apart.
// The kernel stops listening if a type is described to it twice, as would happen
// in a cell that also uses gonbui.
type (
	display struct {
		Data      forms
		DisplayID string // if not empty, it replaces the last display with this ID
	}
	forms map[string]any // by MIME type
)

var kernel struct {
	sync.Mutex
	out *gob.Encoder
	in  *gob.Decoder // nil when gonbui is the one that reads
}

// These are the streams that the program started with, whatever it does to the variables.
var stdout, stderr = os.Stdout, os.Stderr

// takesTurns reports whether our own kernel is in front of GoNB, and takes pictures from standard output.
var takesTurns = sync.OnceValue(func() bool {
	_, absent := os.Stat(filepath.Join(os.Getenv(protocol.GONB_TMP_DIR_ENV), turns.File))
	return absent == nil
})

func send(id string, picture forms) error {
	kernel.Lock()
	defer kernel.Unlock()
	if takesTurns() {
		if _, err := stdout.WriteString(turns.Picture{ID: id, Forms: picture}.Encode()); err == nil {
			mark := turns.Start + turns.End
			if usesGonbui() && writeToPipe(display{Data: forms{turns.InPipe: ""}}) == nil {
				mark = turns.Start + turns.InPipe + turns.End
			}
			_, _ = stderr.WriteString(mark) // if the program has closed it, the kernel shows the picture at the end
			return nil
		}
	}
	if err := writeToPipe(display{picture, id}); err != nil {
		return err
	}
	// The kernel drops what it has not read when the program ends.
	if kernel.in == nil {
		time.Sleep(50 * time.Millisecond)
		return nil
	}
	ping := protocol.CommValue{Address: protocol.GonbuiSyncAddress, Value: 0}
	if err := writeToPipe(display{Data: forms{string(protocol.MIMECommValue): ping}}); err != nil {
		return err
	}
	for {
		var reply protocol.CommValue
		if err := kernel.in.Decode(&reply); err != nil || reply.Address == protocol.GonbuiSyncAckAddress {
			return err
		}
	}
}

func writeToPipe(d display) error {
	if kernel.out == nil {
		if err := connect(); err != nil {
			return err
		}
	}
	return kernel.out.Encode(d)
}

// connect opens the pipes for the rest of the program's life.
func connect() error {
	out, err := os.OpenFile(os.Getenv(protocol.GONB_PIPE_ENV), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if !usesGonbui() {
		in, err := os.Open(os.Getenv(protocol.GONB_PIPE_BACK_ENV))
		if err != nil {
			return err
		}
		kernel.in = gob.NewDecoder(in)
	}
	kernel.out = gob.NewEncoder(out)
	return nil
}

// usesGonbui recognises gonbui by its logger, since a program lists its modules
// but not its packages. The pipe from the kernel can have only one reader.
var usesGonbui = sync.OnceValue(func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Path == "k8s.io/klog/v2" })
})
