package queens

import (
	"cmp"
	"context"
	"slices"

	"queenslab/queens/internal/tuned"
)

// A run is one evolution in progress. This file is the tuned algorithm, and parts.go
// holds the operators that it calls.
type run struct {
	*tally
	settings Evolution
	n        int

	now, next population // next is used by the generational model only
	children  [2]Board
	ranking   []int // scratch for finding the elite
	scratch   tuned.Scratch
	seen      []bool // by gene, for checking a permutation
	lent      []int  // a copy of the fitness, for a function of the settings

	birth  *Birth // the story so far, if anyone is listening
	births func(Birth) bool
}

// A population is boards and their fitness. Boards are overwritten in place, so
// that a generation allocates nothing.
type population struct {
	boards  []Board
	fitness []int
	spare   Board // memory for boards still to be added
}

func newPopulation(size int) population {
	return population{boards: make([]Board, 0, size), fitness: make([]int, 0, size)}
}

func (p *population) add(b Board, fitness int) {
	i := len(p.boards)
	p.boards, p.fitness = p.boards[:i+1], append(p.fitness, fitness)
	if n := len(b); len(p.boards[i]) != n { // no board has been here before
		if len(p.spare) == 0 { // in pieces, since one huge allocation cannot be interrupted
			p.spare = make(Board, n*min(cap(p.boards)-i, 1+maxSearch/n))
		}
		p.boards[i], p.spare = p.spare[:n:n], p.spare[n:]
	}
	copy(p.boards[i], b)
}

func (p *population) holds(b Board, fitness int) bool {
	for i, f := range p.fitness {
		if f == fitness && slices.Equal(p.boards[i], b) {
			return true
		}
	}
	return false
}

// evolve is the whole algorithm. The two listeners may be nil.
func (e Evolution) evolve(ctx context.Context, n int, seed uint64, generations func(Generation) bool, births func(Birth) bool) (Result, error) {
	t, err := newTally(ctx, n, seed, e.Evaluations)
	if err != nil {
		return Result{}, err
	}
	e, err = e.withDefaults(n)
	if err != nil {
		return Result{}, err
	}
	r := &run{
		tally: t, settings: e, n: n, births: births, scratch: tuned.New(n), seen: make([]bool, n+1),
		now: newPopulation(e.Population), children: [2]Board{make(Board, n, n+tuned.Slack), make(Board, n, n+tuned.Slack)},
	}
	r.pursue(e.Objective)
	if e.callsOut() {
		t.patience = 0
	}
	advance := r.steadyState
	if e.Model == Generational {
		advance, r.next = r.generational, newPopulation(e.Population)
	}

	for !r.over && len(r.now.boards) < e.Population {
		if b := r.children[0]; r.genotype(b) {
			r.now.add(b, r.evaluate(b))
		}
	}
	for number := 0; r.err == nil; number++ {
		if generations != nil && !generations(r.describe(number)) || r.over {
			break
		}
		advance()
		if e.Progress != nil {
			e.Progress(r.result.Evaluations, r.limit)
		}
	}
	return r.result, r.err
}

// steadyState breeds a population's worth of children, each of which takes a
// member's place at once.
func (r *run) steadyState() {
	for born := 0; !r.over && born < r.settings.Population; {
		born += r.breed(r.settings.Population-born, func(child Board, fitness int) {
			if r.settings.RejectDuplicates && r.now.holds(child, fitness) {
				r.birth.reject()
			} else if loser, ok := r.loser(); ok {
				r.birth.replace(r.now, loser)
				copy(r.now.boards[loser], child)
				r.now.fitness[loser] = fitness
			}
		})
	}
}

// generational fills a new population with the elite and then with children.
func (r *run) generational() {
	size := r.settings.Population
	r.next.boards, r.next.fitness = r.next.boards[:0], r.next.fitness[:0]
	for _, i := range r.fittest(r.settings.Elite) {
		r.next.add(r.now.boards[i], r.now.fitness[i])
	}
	admit := func(child Board, fitness int) {
		if r.settings.RejectDuplicates && r.next.holds(child, fitness) {
			r.birth.reject()
		} else {
			r.next.add(child, fitness)
		}
	}
	for !r.over && len(r.next.boards) < size {
		r.breed(size-len(r.next.boards), admit)
	}
	// If the run ended part way, old members keep the places that are left.
	for i := len(r.next.boards); i < size && r.ctx.Err() == nil; i++ {
		r.next.add(r.now.boards[i], r.now.fitness[i])
	}
	r.now, r.next = r.next, r.now
}

// breed is one birth: select, cross, mutate, evaluate. It hands admit two
// children, or one if there is room for no more, and returns how many.
func (r *run) breed(room int, admit func(child Board, fitness int)) (born int) {
	i, j, ok := r.selectParents()
	if !ok {
		return 0
	}
	if r.births != nil {
		r.birth = newBirth(r.rand, r.settings.Objective, r.now, i, j)
	}
	if rate := *r.settings.CrossoverRate; rate == 1 || r.rand.Float64() < rate {
		r.birth.cross()
		r.crossover(r.now.boards[i], r.now.boards[j])
	} else {
		copy(r.children[0], r.now.boards[i])
		copy(r.children[1], r.now.boards[j])
	}
	for _, child := range r.children[:min(2, room)] {
		if r.over {
			break
		}
		r.birth.begin(child)
		if r.mutate(child) {
			fitness := r.evaluate(child)
			r.birth.finish(child, fitness, r.result.Evaluations)
			admit(child, fitness)
			born++
		}
	}
	if r.birth != nil && r.err == nil && !r.births(*r.birth) {
		r.over = true
	}
	return born
}

// fittest returns the indexes of the count fittest members.
func (r *run) fittest(count int) []int {
	if count == 0 {
		return nil
	}
	r.ranking = r.ranking[:0]
	for i := range r.now.fitness {
		r.ranking = append(r.ranking, i)
	}
	slices.SortFunc(r.ranking, func(i, j int) int {
		return cmp.Or(cmp.Compare(r.now.fitness[j], r.now.fitness[i]), i-j)
	})
	return r.ranking[:count]
}
