package client

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/go-zeromq/zmq4"
)

// On the wire, a message is routing frames, this delimiter, a signature, and four
// JSON frames: header, parent's header, metadata and content. See
// https://jupyter-client.readthedocs.io/en/latest/messaging.html.
const delimiter = "<IDS|MSG>"

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// A message is one from the kernel.
type message struct {
	kind    string
	parent  string // the ID of the request that it answers
	content []byte
}

// A signer frames and checks the messages of one session.
type signer struct{ key, session string }

func (s signer) sign(frames [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(s.key))
	for _, frame := range frames {
		mac.Write(frame)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (s signer) request(kind string, content map[string]any) (id string, msg zmq4.Msg, err error) {
	id = rand.Text()
	head, headErr := json.Marshal(header{id, kind, s.session, "queenslab", time.Now().UTC().Format(time.RFC3339), "5.3"})
	body, bodyErr := json.Marshal(content)
	frames := [][]byte{head, []byte("{}"), []byte("{}"), body}
	return id, zmq4.NewMsgFrom(append([][]byte{[]byte(delimiter), s.sign(frames)}, frames...)...), errors.Join(headErr, bodyErr)
}

// parse reports false for anything but a well-formed message signed with our key.
func (s signer) parse(msg zmq4.Msg) (message, bool) {
	i := slices.IndexFunc(msg.Frames, func(frame []byte) bool { return string(frame) == delimiter })
	if i < 0 || len(msg.Frames) < i+6 {
		return message{}, false
	}
	signature, frames := msg.Frames[i+1], msg.Frames[i+2:i+6]
	var head, parent header
	ok := hmac.Equal(signature, s.sign(frames)) && json.Unmarshal(frames[0], &head) == nil && json.Unmarshal(frames[1], &parent) == nil
	return message{head.Type, parent.ID, frames[3]}, ok
}
