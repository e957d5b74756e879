package queens

import (
	"context"
	"fmt"
	"slices"
)

// A MoveKind says what happened in a [Move].
type MoveKind string

// What a search that keeps one board can do.
const (
	Started  MoveKind = "started"  // took a random board, at first or on a restart
	Uphill   MoveKind = "uphill"   // moved to a fitter board
	Sideways MoveKind = "sideways" // moved to an equally fit board
	Downhill MoveKind = "downhill" // moved to a less fit board
	Stuck    MoveKind = "stuck"    // found no move that it may make
)

// A Move is one action of [HillClimbing], [Annealing] or [MinConflicts].
type Move struct {
	Kind        MoveKind
	From, To    []Square // where each queen that moved was, and is
	Board       Board    // the board afterwards, the caller's to keep
	Fitness     int
	Evaluations int // spent so far
	Solved      bool
}

// String tells the move in a sentence.
func (m Move) String() string {
	var text string
	switch {
	case m.Kind == Started:
		text = fmt.Sprintf("Start from %v: fitness %d.", m.Board, m.Fitness)
	case m.Kind == Stuck:
		text = fmt.Sprintf("Stuck at fitness %d: no single move improves on it.", m.Fitness)
	case len(m.From) == 1 && len(m.To) == 1:
		text = fmt.Sprintf("Move the queen at %v to row %d: %s, fitness %d.", m.From[0], m.To[0].Row, m.Kind, m.Fitness)
	case len(m.From) == 2:
		text = fmt.Sprintf("Swap the rows of columns %d and %d: %s, fitness %d.", m.From[0].Column, m.From[1].Column, m.Kind, m.Fitness)
	default:
		return "No move."
	}
	if m.Solved {
		text += " Solved."
	}
	return text
}

// A walk is a search that keeps one board and changes it a little at a time.
// It keeps the counts of queens on each line up to date, so that scoring a
// neighbouring board does not mean looking at every queen.
type walk struct {
	*tally
	board   Board
	lines   *lines
	fitness int
	listen  func(Move) bool // may be nil
}

// wander sets up a walk and lets search drive it until it is over.
func wander(ctx context.Context, n int, seed uint64, evaluations int, listen func(Move) bool, search func(*walk)) (Result, error) {
	t, err := newTally(ctx, n, seed, evaluations)
	if err != nil {
		return Result{}, err
	}
	search(&walk{tally: t, board: make(Board, n), lines: newLines(n), listen: listen})
	return t.result, t.Err
}

func (w *walk) startWithPermutation() {
	w.rand.fillGenotype(w.board)
	w.start()
}

func (w *walk) startWithAnyRows() {
	for c := range w.board {
		w.board[c] = 1 + w.rand.IntN(len(w.board))
	}
	w.start()
}

func (w *walk) start() {
	w.fitness = w.perfect - w.lines.attacks(w.board)
	w.evaluate()
	w.tell(Started)
}

// evaluate spends one evaluation on the board as it stands.
func (w *walk) evaluate() { w.record(w.board, w.fitness, w.fitness == w.perfect) }

// put moves column c's queen to a row.
func (w *walk) put(c, row int) {
	w.lines.add(c, w.board[c], -1)
	w.fitness += w.lines.through(c, w.board[c]) - w.lines.through(c, row)
	w.lines.add(c, row, 1)
	w.board[c] = row
}

func (w *walk) swap(i, j int) {
	row := w.board[i]
	w.put(i, w.board[j])
	w.put(j, row)
}

// A choice keeps the best of the moves offered, picking fairly among equals.
type choice struct{ c, row, fitness, equals int }

func (best *choice) offer(r *Rand, c, row, fitness int) {
	if best.equals == 0 || fitness > best.fitness {
		*best = choice{c, row, fitness, 1}
	} else if fitness == best.fitness {
		best.equals++
		if r.IntN(best.equals) == 0 {
			best.c, best.row = c, row
		}
	}
}

// tryColumn evaluates column c's queen on each other row, and puts it back.
func (w *walk) tryColumn(c int, best *choice) {
	home := w.board[c]
	for row := 1; row <= len(w.board) && !w.Over; row++ {
		if row != home {
			w.put(c, row)
			w.evaluate()
			best.offer(w.rand, c, row, w.fitness)
		}
	}
	w.put(c, home)
}

// take makes the chosen move.
func (w *walk) take(move choice) {
	from, before := Square{move.c + 1, w.board[move.c]}, w.fitness
	w.put(move.c, move.row)
	w.tell(slope(before, w.fitness), from)
}

func slope(before, after int) MoveKind {
	switch {
	case after > before:
		return Uphill
	case after < before:
		return Downhill
	}
	return Sideways
}

func (w *walk) tell(kind MoveKind, from ...Square) {
	if w.listen == nil {
		return
	}
	m := Move{Kind: kind, Board: slices.Clone(w.board), Fitness: w.fitness, Evaluations: w.result.Evaluations, Solved: w.fitness == w.perfect}
	for _, s := range from {
		m.From, m.To = append(m.From, s), append(m.To, Square{s.Column, w.board[s.Column-1]})
	}
	if !w.listen(m) {
		w.Over, w.listen = true, nil
	}
}
