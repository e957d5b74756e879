package check

import (
	"encoding/json"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"queenslab/queens/internal/dice"
)

// A Sitting is one run of one check cell by the marker, on any engine. Only the marker needs one.
//
// The marked code shares its program, and can print what it likes. So the sitting takes
// a key before any of that code runs, and seals its one line of results with it.
type Sitting struct {
	key  Key
	out  io.Writer
	dice *Dice

	mu      sync.Mutex
	reports []Report
}

// A Tally is the sum of the reports that a check cell made.
type Tally struct {
	Marks, OutOf int
	Feedback     []string
	Mistakes     []string // by name
	Notes        []string // for the teacher
	Panic        *Panic   // nil if the cell ran to its end
}

// underway is the sitting that is being marked. A process has one at a time.
var underway atomic.Pointer[Sitting]

// NewSitting reads a line with a [Key] from in, and fixes the library's own dice.
func NewSitting(in io.Reader, out io.Writer) *Sitting {
	s := &Sitting{out: out, dice: new(Dice)}
	if _, err := fmt.Fscanln(in, &s.key.point, &s.key.pad); err != nil {
		panic(fmt.Sprint("check.NewSitting: there is no key: ", err))
	}
	s.dice.source.Seed(8, 92)
	dice.Fix(s.dice)
	return s
}

// Dice returns the sitting's, which lead to nothing else of it.
func (s *Sitting) Dice() *Dice { return s.dice }

// Mark runs the check, and writes its [Tally].
func (s *Sitting) Mark(body func()) {
	underway.Store(s)
	defer underway.Store(nil)
	defer dice.Release()
	var sum Tally
	sum.Panic = catch(body)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.reports {
		sum.Marks += r.Marks
		sum.OutOf += r.OutOf
		sum.Feedback = append(sum.Feedback, r.text())
		for _, f := range r.findings() {
			if f.cost > 0 {
				sum.Mistakes = append(sum.Mistakes, f.name)
			}
			if note := forTeacher[f.name]; note != "" {
				sum.Notes = append(sum.Notes, note)
			}
		}
	}
	line, _ := json.Marshal(sum) // strings and numbers always encode
	fmt.Fprintf(s.out, "\n%s%s %s\n", tallyStart, s.key.seal(string(line)), line)
}

// tallied passes on a report, which counts if work is being marked. If the check cell
// changes one that it was given, and then prints it, it counts as printed.
func tallied(r Report) Report {
	s := underway.Load()
	if s == nil {
		return r
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.reports, func(earlier Report) bool { return r.account != nil && earlier.account == r.account }); i >= 0 {
		s.reports[i] = r
	} else {
		s.reports = append(s.reports, r)
	}
	return r
}

const tallyStart = "tally "

// A Key seals one tally, and is then spent.
type Key struct{ point, pad uint64 }

const prime = 1<<61 - 1

// NewKey returns a key that no program can foresee.
func NewKey() Key { return Key{rand.Uint64N(prime), rand.Uint64N(prime)} }

// String is the line that [NewSitting] reads.
func (k Key) String() string { return fmt.Sprintln(k.point, k.pad) }

// seal is Wegman and Carter's one-time code: the text as a polynomial, at a secret point, plus
// a secret pad. An HMAC would do as well, but would be linked into every cell that checks anything.
func (k Key) seal(text string) string {
	var sum uint64
	for _, b := range []byte(text) {
		high, low := bits.Mul64(sum+uint64(b)+1, k.point)
		sum = bits.Rem64(high, low, prime)
	}
	return fmt.Sprintf("%x", (sum+k.pad)%prime)
}

// Open finds the tally that was sealed with this key among all that a program printed.
func (k Key) Open(output string) (t Tally, found bool) {
	for line := range strings.Lines(output) {
		rest, _ := strings.CutPrefix(strings.TrimSpace(line), tallyStart)
		if seal, text, ok := strings.Cut(rest, " "); ok && seal == k.seal(text) {
			return t, json.Unmarshal([]byte(text), &t) == nil
		}
	}
	return Tally{}, false
}
