package kernel

import (
	"strings"

	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
)

// A merger puts a program's standard output, standard error and pictures back in their order.
//
// The two streams and GoNB's pipe for displays reach us separately, and any may be ahead. Package show
// marks the place of each picture in them, as package turns describes. So each is passed on up to its
// next mark, and waits there. When all have reached theirs, the picture is shown, and all go on.
type merger struct {
	stdout, stderr stream
	pipe           pipe
	display        func(runner.Event)
}

// A pipe holds the messages from gonbui that cannot be passed on yet, each as the function that does so. Nil is a mark.
type pipe []func()

// advance passes on the messages up to the next mark, and reports whether there is one.
func (p *pipe) advance() (atMark bool) {
	for len(*p) > 0 && (*p)[0] != nil {
		(*p)[0]()
		*p = (*p)[1:]
	}
	return len(*p) > 0
}

// A stream holds the text that has arrived and cannot be passed on yet.
type stream struct {
	pending string
	write   func(string)
}

// advance passes on the text up to the next mark, and reports whether all of that mark has arrived.
func (s *stream) advance() (atMark bool) {
	end := strings.Index(s.pending, turns.Start)
	if end < 0 { // the last few bytes wait, if they could be the start of one
		end = max(0, len(s.pending)-len(turns.Start))
		for !strings.HasPrefix(turns.Start, s.pending[end:]) {
			end++
		}
	}
	if end > 0 {
		s.write(s.pending[:end])
	}
	s.pending = s.pending[end:]
	return strings.Contains(s.pending, turns.End)
}

// takeMark removes the mark at which the stream stands, and returns what that holds.
func (s *stream) takeMark() (content string) {
	content, s.pending, _ = strings.Cut(strings.TrimPrefix(s.pending, turns.Start), turns.End)
	return content
}

func (m *merger) print(name, text string) {
	if name == "stderr" {
		m.stderr.pending += text
	} else {
		m.stdout.pending += text
	}
	m.advance(false)
}

// fromPipe takes the next message of GoNB's pipe, or nil for a mark.
func (m *merger) fromPipe(passOn func()) {
	m.pipe = append(m.pipe, passOn)
	m.advance(false)
}

// advance passes on all that need not wait. Once the program has ended nothing does, since it may have
// closed a stream or died between two marks, and GoNB drops what it had not read from the pipe.
func (m *merger) advance(hasEnded bool) {
	for {
		outAtMark, errAtMark, pipeAtMark := m.stdout.advance(), m.stderr.advance(), m.pipe.advance()
		pipeIsBehind := !pipeAtMark && strings.HasPrefix(m.stderr.pending, turns.Start+turns.InPipe)
		canGoOn := outAtMark && errAtMark && !pipeIsBehind || hasEnded && (outAtMark || errAtMark || pipeAtMark)
		if !canGoOn {
			return
		}
		if pipeAtMark {
			m.pipe = m.pipe[1:]
		}
		if errAtMark {
			m.stderr.takeMark()
		}
		if outAtMark {
			if picture, err := turns.Decode(m.stdout.takeMark()); err == nil {
				m.display(runner.Event{ID: picture.ID, Data: picture.Forms})
			}
		}
	}
}

// end passes on whatever is left, but for a picture that was cut short.
func (m *merger) end() {
	m.advance(true)
	for _, s := range []*stream{&m.stdout, &m.stderr} {
		if s.pending != "" && !strings.HasPrefix(s.pending, turns.Start) {
			s.write(s.pending)
		}
	}
}
