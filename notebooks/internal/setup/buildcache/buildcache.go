// Package buildcache lays a user's own cache of compiled packages over one that all users share and
// none can write, which the go command cannot do by itself. It is the program that GOCACHEPROG
// names: see "go doc cmd/go/internal/cacheprog" for the protocol.
package buildcache

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/cache"
)

type request struct {
	ID       int64
	Command  string
	ActionID []byte
	BodySize int64
}

type response struct {
	ID            int64
	Err           string    `json:",omitempty"`
	KnownCommands []string  `json:",omitempty"`
	Miss          bool      `json:",omitempty"`
	OutputID      []byte    `json:",omitempty"`
	Size          int64     `json:",omitempty"`
	Time          time.Time `json:",omitzero"`
	DiskPath      string    `json:",omitempty"`
}

// Serve answers the go command until that closes the cache. It writes only in ownDir.
func Serve(in io.Reader, out io.Writer, sharedDir, ownDir string) error {
	if err := os.MkdirAll(ownDir, 0o755); err != nil {
		return err
	}
	own, err := cache.Open(ownDir)
	if err != nil {
		return err
	}
	shared, err := cache.Open(sharedDir)
	if err != nil {
		return fmt.Errorf("%w; run queenslab install --prefix again", err)
	}
	requests, responses := json.NewDecoder(in), json.NewEncoder(out)
	for answer := (response{KnownCommands: []string{"get", "put", "close"}}); ; {
		if err := responses.Encode(answer); err != nil {
			return err
		}
		var r request
		if err := requests.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch r.Command {
		case "get":
			answer = get(cache.ActionID(r.ActionID), shared, own)
		case "put":
			answer = put(r, requests, own)
		default:
			_ = own.Trim() // the next go command tries again
			return responses.Encode(response{ID: r.ID})
		}
		answer.ID = r.ID
	}
}

func get(id cache.ActionID, layers ...*cache.Cache) response {
	for _, layer := range layers {
		if file, entry, err := layer.GetFile(id); err == nil {
			return response{OutputID: entry.OutputID[:], Size: entry.Size, Time: entry.Time, DiskPath: file}
		}
	}
	return response{Miss: true}
}

// put stores the body that follows a request, unless it is empty.
func put(r request, requests *json.Decoder, own *cache.Cache) response {
	var body []byte
	if r.BodySize > 0 {
		if err := requests.Decode(&body); err != nil {
			return response{Err: err.Error()}
		}
	}
	output, _, err := own.Put(cache.ActionID(r.ActionID), bytes.NewReader(body))
	if err != nil {
		return response{Err: err.Error()}
	}
	return response{DiskPath: own.OutputFile(output)}
}
