// Package queens solves the N-queens puzzle: put n queens on an n×n board so
// that no two share a row, a column or a diagonal. It is written to be read.
//
// Start with plain_backtracking.go and plain_evolution.go. Each holds a whole
// algorithm on one screen, and is tested to give what the tuned one gives.
//
// A [Board] holds one row number for each column. [RandomGenotype], [Mutate],
// [Crossover] and [MeasureFitness] are the four operators of an evolutionary
// algorithm. [Solve], [Solutions] and [Steps] search by backtracking.
//
// [Evolution] is the whole evolutionary algorithm, with parts that can be
// swapped. Its rivals are [RandomSearch], [HillClimbing], [Annealing] and
// [MinConflicts], and an [Experiment] compares them over many seeds. [Count]
// counts solutions, [Repair] solves huge boards, and [Parse] reads boards.
//
// # Mistakes
//
// Text from a person gives an error. A programmer's slip, such as parents of
// different lengths or a negative size, panics with a sentence that holds the
// bad value. A method that has settings returns an error for bad ones.
//
// # Stopping long work
//
// Whatever can run long has a twin whose name ends in Context. A twin that
// returns an iterator ends it early when the context is cancelled, so check
// ctx.Err() after the loop before trusting that you saw everything.
package queens
