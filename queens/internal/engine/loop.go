// Package engine is the part of an evolutionary algorithm that does not care what a genome is:
// the loop of births, selection and replacement. The queens' Evolution runs on it with
// boards and whole numbers, and package ga with any genome and fractions.
//
// Here more fitness is always better. A caller that minimises negates its values.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Fitness is what a genome's score can be.
type Fitness interface{ int | float64 }

// Dice are a run's random choices.
type Dice interface {
	IntN(n int) int
	Float64() float64
}

// A Breeder makes and scores genomes of type G. It ends the run through the loop's [Status].
// A genome that it returns need only last until the next call.
type Breeder[G any, F Fitness] interface {
	// Founder returns a member of the first population.
	Founder() (G, F)
	// Mate prepares two children of members i and j: crossed, or else plain copies.
	Mate(i, j int, cross bool)
	// Child mutates and scores child 0 or 1 of the last mating.
	Child(k int) (G, F)
	// Keep stores g in a form that lasts. It may reuse the memory of the genome in that place, which is leaving or zero.
	Keep(place *G, g G)
	Equal(a, b G) bool
}

// A Witness is told what becomes of each child.
type Witness interface {
	Rejected()
	Replaces(member int) // before it happens
	BirthEnded()
}

// A Status says whether a run has ended, and whether that was by a failure.
type Status struct {
	Over bool
	Err  error
}

// Fail ends the run. The first failure is the one that is kept.
func (s *Status) Fail(err error) { s.Err, s.Over = cmp.Or(s.Err, err), true }

// MaxPopulation is the most members that a population may have.
const MaxPopulation = 100_000

// Settings are the choices that every evolutionary algorithm has.
type Settings[F Fitness] struct {
	Generational     bool // otherwise steady-state
	Size, Elite      int
	CrossoverRate    float64
	RejectDuplicates bool

	// Select and Replace may be nil for the defaults. They get a copy of the fitness, and their answers are checked.
	Select  func(fitness []F) (int, int)
	Replace func(fitness []F) int
}

// Check refuses settings that make no sense.
func (s Settings[F]) Check() error {
	switch {
	case s.Size < 2 || s.Size > MaxPopulation:
		return fmt.Errorf("the population must be from 2 to %d, not %d", MaxPopulation, s.Size)
	case s.Elite < 0 || s.Elite >= s.Size:
		return fmt.Errorf("the elite must be from 0 to %d, not %d", s.Size-1, s.Elite)
	case s.Generational && s.Replace != nil:
		return errors.New("the generational model replaces everyone, so it has no use for Replace")
	}
	return CheckRate("crossover", s.CrossoverRate)
}

// CheckRate refuses the rate of an operator unless it is a probability.
func CheckRate(operator string, rate float64) error {
	if !(rate >= 0 && rate <= 1) { // written so that NaN fails too
		return fmt.Errorf("the %s rate must be from 0 to 1, not %v", operator, rate)
	}
	return nil
}

// A Population is genomes and their fitness.
type Population[G any, F Fitness] struct {
	Members []G
	Fitness []F
}

// A Loop is one evolution in progress. Call Start, and then Advance until it is Over.
type Loop[G any, F Fitness] struct {
	Settings[F]
	*Status
	Dice    Dice
	Breeder Breeder[G, F]
	Witness Witness // may be nil

	Now     Population[G, F]
	next    Population[G, F] // used by the generational model only
	ranking []int            // scratch for finding the elite
	lent    []F              // a copy of the fitness, for a function of the settings
}

// Start makes the first population.
func (l *Loop[G, F]) Start() {
	l.Now = Population[G, F]{make([]G, 0, l.Size), make([]F, 0, l.Size)}
	if l.Generational {
		l.next = Population[G, F]{make([]G, 0, l.Size), make([]F, 0, l.Size)}
	}
	for !l.Over && len(l.Now.Members) < l.Size {
		if g, fitness := l.Breeder.Founder(); l.Err == nil {
			l.add(&l.Now, g, fitness)
		}
	}
}

// Advance breeds one generation.
func (l *Loop[G, F]) Advance() {
	if l.Generational {
		l.generational()
	} else {
		l.steadyState()
	}
}

// steadyState breeds a population's worth of children, each of which takes a member's place at once.
func (l *Loop[G, F]) steadyState() {
	for born := 0; !l.Over && born < l.Size; {
		born += l.breed(l.Size - born)
	}
}

// generational fills a new population with the elite and then with children.
func (l *Loop[G, F]) generational() {
	now, next := &l.Now, &l.next
	next.Members, next.Fitness = next.Members[:0], next.Fitness[:0]
	for _, i := range l.elite() {
		l.add(next, now.Members[i], now.Fitness[i])
	}
	for !l.Over && len(next.Members) < l.Size {
		l.breed(l.Size - len(next.Members))
	}
	if l.Err != nil {
		return
	}
	// If the run ended part way, old members keep the places that are left.
	for i := len(next.Members); i < l.Size; i++ {
		l.add(next, now.Members[i], now.Fitness[i])
	}
	*now, *next = *next, *now
}

// breed is one birth: select, cross, mutate, evaluate. It admits two children,
// or one if there is room for no more, and returns how many.
func (l *Loop[G, F]) breed(room int) (born int) {
	i, j := l.parents()
	if l.Over {
		return 0
	}
	l.Breeder.Mate(i, j, l.CrossoverRate == 1 || l.Dice.Float64() < l.CrossoverRate)
	for ; born < min(2, room) && !l.Over; born++ {
		if child, fitness := l.Breeder.Child(born); l.Err == nil {
			l.admit(child, fitness)
		}
	}
	if l.Witness != nil && l.Err == nil {
		l.Witness.BirthEnded()
	}
	return born
}

func (l *Loop[G, F]) parents() (i, j int) {
	fitness := l.Now.Fitness
	switch {
	case l.Select != nil:
		i, j = l.Select(l.fitnessCopy())
		if min(i, j) < 0 || max(i, j) >= len(fitness) {
			l.Fail(fmt.Errorf("the function Select returned %d and %d, but the members are 0 to %d", i, j, len(fitness)-1))
		}
		return i, j
	case l.Generational:
		return Tournament(l.Dice, fitness, 3), Tournament(l.Dice, fitness, 3)
	}
	return BestTwoOfFive(l.Dice, fitness)
}

// admit gives a child its place, unless it is a duplicate that the settings reject.
func (l *Loop[G, F]) admit(child G, fitness F) {
	home := &l.Now
	if l.Generational {
		home = &l.next
	}
	switch {
	case l.RejectDuplicates && l.holds(home, child, fitness):
		if l.Witness != nil {
			l.Witness.Rejected()
		}
	case l.Generational:
		l.add(home, child, fitness)
	default:
		i := l.loser()
		if l.Witness != nil {
			l.Witness.Replaces(i)
		}
		l.Breeder.Keep(&home.Members[i], child)
		home.Fitness[i] = fitness
	}
}

// add appends a member. The one that last had its place is still in the slice's spare capacity.
func (l *Loop[G, F]) add(p *Population[G, F], g G, fitness F) {
	i := len(p.Members)
	p.Members = p.Members[:i+1]
	p.Fitness = append(p.Fitness, fitness)
	l.Breeder.Keep(&p.Members[i], g)
}

func (l *Loop[G, F]) holds(p *Population[G, F], g G, fitness F) bool {
	for i, f := range p.Fitness {
		if f == fitness && l.Breeder.Equal(p.Members[i], g) {
			return true
		}
	}
	return false
}

// loser picks the member whose place a steady-state child takes.
func (l *Loop[G, F]) loser() int {
	fitness := l.Now.Fitness
	if l.Replace != nil {
		i := l.Replace(l.fitnessCopy())
		if i < 0 || i >= len(fitness) {
			l.Fail(fmt.Errorf("the function Replace returned %d, but the members are 0 to %d", i, len(fitness)-1))
		} else if !slices.Contains(l.elite(), i) {
			return i
		}
	}
	worst, least := 0, fitness[0]
	for i, f := range fitness {
		if f < least {
			worst, least = i, f
		}
	}
	return worst
}

// elite returns the indexes of the members that must survive, the fittest first.
func (l *Loop[G, F]) elite() []int {
	if l.Elite == 0 {
		return nil
	}
	fitness := l.Now.Fitness
	l.ranking = l.ranking[:0]
	for i := range fitness {
		l.ranking = append(l.ranking, i)
	}
	slices.SortFunc(l.ranking, func(i, j int) int { return cmp.Or(cmp.Compare(fitness[j], fitness[i]), i-j) })
	return l.ranking[:l.Elite]
}

func (l *Loop[G, F]) fitnessCopy() []F {
	l.lent = append(l.lent[:0], l.Now.Fitness...)
	return l.lent
}
