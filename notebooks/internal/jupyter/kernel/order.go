package kernel

import (
	"strings"

	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
)

// A sorter puts a program's output back in the order that package turns has marked in it.
// What follows a mark waits until all three ways have come as far, and the picture has been shown.
type sorter struct {
	stdout, stderr lane
	displays       []runner.Event // the first is a picture of package show, and the rest wait behind it
	display        func(runner.Event)
}

// A lane is one stream of text.
type lane struct {
	waiting string
	write   func(string)
}

// advance writes the text up to the next mark, and reports whether there is one. What may be the start of a mark waits.
func (l *lane) advance() (atMark bool) {
	end := strings.Index(l.waiting, turns.Mark)
	atMark = end >= 0
	if !atMark {
		end = max(0, len(l.waiting)-len(turns.Mark))
		for !strings.HasPrefix(turns.Mark, l.waiting[end:]) {
			end++
		}
	}
	if end > 0 {
		l.write(l.waiting[:end])
	}
	l.waiting = l.waiting[end:]
	return atMark
}

func (s *sorter) print(stream, text string) {
	if stream == "stderr" {
		s.stderr.waiting += text
	} else {
		s.stdout.waiting += text
	}
	s.advance(false)
}

func (s *sorter) show(e runner.Event) {
	s.displays = append(s.displays, e)
	s.advance(false)
}

// advance passes on all that need not wait. At the end nothing does, since a program can close a stream, or die between its marks.
func (s *sorter) advance(end bool) {
	for {
		outReady, errReady := s.stdout.advance(), s.stderr.advance()
		if len(s.displays) == 0 {
			return
		}
		next := s.displays[0]
		if _, marked := next.Data[turns.MIMEType]; marked {
			if !end && (!outReady || !errReady) {
				return
			}
			delete(next.Data, turns.MIMEType)
			s.stdout.waiting = strings.TrimPrefix(s.stdout.waiting, turns.Mark)
			s.stderr.waiting = strings.TrimPrefix(s.stderr.waiting, turns.Mark)
		}
		s.displays = s.displays[1:]
		s.display(next)
	}
}

// end passes on whatever is left.
func (s *sorter) end() {
	s.advance(true)
	for _, l := range []*lane{&s.stdout, &s.stderr} {
		if rest := strings.ReplaceAll(l.waiting, turns.Mark, ""); rest != "" {
			l.write(rest)
		}
	}
}
