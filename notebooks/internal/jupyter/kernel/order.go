package kernel

import (
	"strings"

	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
)

// A merger puts a program's standard output, standard error and pictures back in their order.
//
// The two streams reach us separately, and either may be ahead. Package show marks the place of each
// picture in both, as package turns describes. So each stream is passed on up to its next mark, and
// waits there. When both have reached theirs, the picture is shown, and both go on.
type merger struct {
	stdout, stderr stream
	display        func(runner.Event)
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

// advance passes on all that need not wait. Once the program has ended nothing does, since it may have closed a stream, or died between two marks.
func (m *merger) advance(hasEnded bool) {
	for {
		outAtMark, errAtMark := m.stdout.advance(), m.stderr.advance()
		canGoOn := outAtMark && errAtMark || hasEnded && (outAtMark || errAtMark)
		if !canGoOn {
			return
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
