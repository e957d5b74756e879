// Package wire is Jupyter's messaging protocol, for both of its ends. See
// https://jupyter-client.readthedocs.io/en/latest/messaging.html.
package wire

import (
	"context"
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"log"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// Version is that of the protocol.
const Version = "5.3"

// On the wire, a message is routing frames, this delimiter, a signature, and four
// JSON frames: header, parent's header, metadata and content.
const delimiter = "<IDS|MSG>"

// A Connection is the file that tells a kernel where to listen.
type Connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Scheme    string `json:"signature_scheme"`
	Key       string `json:"key"`
	Shell     int    `json:"shell_port"`
	IOPub     int    `json:"iopub_port"`
	Stdin     int    `json:"stdin_port"`
	Control   int    `json:"control_port"`
	Heartbeat int    `json:"hb_port"`
}

var hashes = map[string]func() hash.Hash{
	"": sha256.New, "hmac-md5": md5.New, "hmac-sha1": sha1.New, "hmac-sha224": sha256.New224,
	"hmac-sha256": sha256.New, "hmac-sha384": sha512.New384, "hmac-sha512": sha512.New,
}

// Check says why messages could not be signed as the file asks, if so.
func (c Connection) Check() error {
	if c.Key != "" && hashes[c.Scheme] == nil {
		return fmt.Errorf("its signature_scheme is %q, and this kernel knows only hmac with md5, sha1, sha224, sha256, sha384 or sha512", c.Scheme)
	}
	return nil
}

// Address returns one of its ports as ZeroMQ names it.
func (c Connection) Address(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

// Fields are a JSON object to send.
type Fields = map[string]any

// A Message goes either way.
type Message struct {
	ID, Kind          string
	Parent            string    // the ID of the message that it answers
	Sent              time.Time // by the sender's clock; set only in one that was received
	Metadata, Content json.RawMessage

	route                [][]byte
	header, parentHeader []byte
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

var session = rand.Text()

// New returns a message that answers none.
func New(kind string, content any) Message {
	return Message{header: []byte("{}")}.Answer(kind, content)
}

// Answer returns a message for whoever sent m, or about what m asked.
func (m Message) Answer(kind string, content any) Message {
	id := rand.Text()
	return Message{
		ID: id, Kind: kind, Parent: m.ID, Metadata: []byte("{}"), Content: Encode(content), route: m.route, parentHeader: m.header,
		header: Encode(header{id, kind, session, "queenslab", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), Version}),
	}
}

// Unrouted returns the message as it is passed on to another socket.
func (m Message) Unrouted() Message { m.route = nil; return m }

// Encode returns a value as JSON.
func Encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // messages hold only text, numbers and what was decoded from JSON
	}
	return data
}

// A Socket signs what it sends, and drops what is not signed.
type Socket struct {
	zmq4.Socket
	key     string
	hash    func() hash.Hash
	sending sync.Mutex
}

// Open makes a socket, with a function such as zmq4.NewDealer. It lasts as long as ctx.
func (c Connection) Open(ctx context.Context, kind func(context.Context, ...zmq4.Option) zmq4.Socket) *Socket {
	// A kernel asks for input at the identity that the request came from, so all of ours share one.
	return &Socket{key: c.Key, hash: hashes[c.Scheme], Socket: kind(ctx,
		zmq4.WithID(zmq4.SocketIdentity(session)), zmq4.WithLogger(log.New(io.Discard, "", 0)), zmq4.WithDialerMaxRetries(0))}
}

func (s *Socket) sign(frames [][]byte) []byte {
	if s.key == "" {
		return nil
	}
	mac := hmac.New(s.hash, []byte(s.key))
	for _, frame := range frames {
		mac.Write(frame)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// Post sends a message.
func (s *Socket) Post(m Message) error {
	frames := [][]byte{m.header, m.parentHeader, m.Metadata, m.Content}
	raw := zmq4.NewMsgFrom(slices.Concat(m.route, [][]byte{[]byte(delimiter), s.sign(frames)}, frames)...)
	s.sending.Lock()
	defer s.sending.Unlock()
	return s.SendMulti(raw)
}

// Next waits for a message. A socket that listens gets an error whenever one of its peers leaves, and can go on.
func (s *Socket) Next() (Message, error) {
	for {
		raw, err := s.Recv()
		if err != nil {
			return Message{}, err
		}
		i := slices.IndexFunc(raw.Frames, func(frame []byte) bool { return string(frame) == delimiter })
		if i < 0 || len(raw.Frames) < i+6 {
			continue
		}
		signature, frames := raw.Frames[i+1], raw.Frames[i+2:i+6]
		var head, parent header
		if hmac.Equal(signature, s.sign(frames)) && json.Unmarshal(frames[0], &head) == nil && json.Unmarshal(frames[1], &parent) == nil {
			sent, _ := time.Parse(time.RFC3339, head.Date)
			return Message{head.ID, head.Type, parent.ID, sent, frames[2], frames[3], raw.Frames[:i], frames[0], frames[1]}, nil
		}
	}
}
