// Package drill makes short, fresh Go programs about scope, and knows what a student who
// holds each of thirteen misconceptions would say that they print.
//
// A misconception is a rewrite of a program into the one that the student thinks they read. Every
// rewrite is tried on every program, and all are really run. A program is kept only if its true
// output and all its mistaken outputs differ from each other, so that an answer points to one
// belief. The method is the SMoL Tutor's (Lu and Krishnamurthi, 2024), on generated programs.
package drill

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/repl/step"
)

// MaxLines is the length of the longest program.
const MaxLines = 32

// A Drill is a whole program, and what it prints.
type Drill struct {
	Program  string    `json:"program"`
	Output   string    `json:"output"`
	Mistakes []Mistake `json:"mistakes"`
}

// A Mistake is what a drill would print if a misconception were true.
type Mistake struct {
	Name     string `json:"name"`
	Output   string `json:"output"`
	Sentence string `json:"sentence"`
}

// Tests reports whether the misconception with that name would give a wrong answer.
func (d Drill) Tests(name string) bool {
	return slices.ContainsFunc(d.Mistakes, func(m Mistake) bool { return m.Name == name })
}

// Judge reports whether an answer is right and, if it is not, returns any mistake that it matches.
func (d Drill) Judge(answer string) (isRight bool, matched *Mistake) {
	for i, m := range d.Mistakes {
		if figure.SameAnswer(answer, m.Output) {
			return false, &d.Mistakes[i]
		}
	}
	return figure.SameAnswer(answer, d.Output), nil
}

// A Maker makes drills. The same seed gives the same ones on every machine.
type Maker struct {
	runner step.Runner
	random *rand.Rand
	made   map[string]bool
	round  []int // the order in which a series now goes through the misconceptions
	turn   int   // how far it has come in that
}

// NewMaker returns one whose programs are run by the runner.
func NewMaker(runner step.Runner, seed uint64) *Maker {
	return &Maker{runner: runner, random: rand.New(rand.NewPCG(seed, 8)), made: map[string]bool{}}
}

// Series returns so many drills, which go round all the misconceptions in turn, each time in a new order.
func (m *Maker) Series(ctx context.Context, count int) (drills []Drill, err error) {
	for range count {
		if m.turn == 0 {
			m.round = m.random.Perm(len(misconceptions))
		}
		aims := []*misconception{misconceptions[m.round[m.turn]]}
		if m.random.IntN(4) > 0 {
			// The second idea is from the far side of the round, so that neighbours on a sheet share none.
			opposite := (m.turn + len(m.round)/2) % len(m.round)
			aims = append(aims, misconceptions[m.round[opposite]])
		}
		m.turn = (m.turn + 1) % len(m.round)
		d, err := m.about(ctx, aims)
		if err != nil {
			return nil, err
		}
		drills = append(drills, d)
	}
	return drills, nil
}

// Next returns a drill about what the student most needs to practise.
func (m *Maker) Next(ctx context.Context, p Progress) (Drill, error) {
	needs := map[*misconception]float64{}
	for _, idea := range misconceptions {
		needs[idea] = p[idea.name].need() + 2*m.random.Float64()
	}
	ideas := slices.Clone(misconceptions)
	slices.SortStableFunc(ideas, func(a, b *misconception) int { return int(1e6 * (needs[b] - needs[a])) })
	return m.about(ctx, ideas[:2])
}

// about returns a drill with a scene for each of the ideas, or for the first if they will not go together.
func (m *Maker) about(ctx context.Context, aims []*misconception) (Drill, error) {
	const triesTogether, triesInAll = 40, 400
	for try := range triesInAll {
		if try == triesTogether {
			aims = aims[:1]
		}
		program := compose(m.random, aims)
		if strings.Count(program, "\n") > MaxLines || m.made[program] {
			continue
		}
		d, isClear, err := m.examine(ctx, program)
		if err != nil {
			return Drill{}, err
		}
		if isClear && !slices.ContainsFunc(aims, func(aim *misconception) bool { return !d.Tests(aim.name) }) {
			m.made[program] = true
			return d, nil
		}
	}
	return Drill{}, errors.New("there are no more drills about this: " + aims[0].name)
}

// examine runs a program and each of its rewrites. It is clear if no two beliefs give one wrong answer.
func (m *Maker) examine(ctx context.Context, program string) (d Drill, isClear bool, err error) {
	d.Program = program
	d.Output, err = m.run(ctx, program)
	if err != nil {
		return d, false, err
	}
	parsed := parse(program)
	for _, idea := range misconceptions {
		believed := parsed.rewritten(idea.rewrite)
		if believed == program {
			continue
		}
		output, err := m.run(ctx, believed)
		if err != nil {
			return d, false, err
		}
		isRight, sameAsOther := d.Judge(output)
		if sameAsOther != nil {
			return d, false, nil
		}
		if !isRight {
			d.Mistakes = append(d.Mistakes, Mistake{idea.name, output, idea.sentence})
		}
	}
	return d, true, nil
}

func (m *Maker) run(ctx context.Context, program string) (output string, err error) {
	o, err := m.runner.Run(ctx, program)
	if err == nil && (o.Refused != nil || o.Crash != nil || o.Exit != nil || o.TimedOut) {
		err = fmt.Errorf("a drill does not run, which is a fault in queenslab: %v %v\n%s", o.Refused, o.Crash, program)
	}
	return o.Output, err
}
