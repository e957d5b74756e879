package queens_test

import (
	"fmt"

	"queenslab/queens"
)

func ExampleSolve() {
	board, ok := queens.Solve(4)
	fmt.Println(board, ok)
	fmt.Println(board.Diagram())
	// Output:
	// [2 4 1 3] true
	// 0 0 1 0
	// 1 0 0 0
	// 0 0 0 1
	// 0 1 0 0
}

func ExampleSolutions() {
	for board := range queens.Solutions(4) {
		fmt.Println(board)
	}
	// Output:
	// [2 4 1 3]
	// [3 1 4 2]
}

func ExampleSteps() {
	for step := range queens.Steps(4) {
		fmt.Println(step.Board, step)
		if step.Attacked() {
			break
		}
	}
	// Output:
	// [_ _ _ _] Try column 1, row 1: safe.
	// [1 _ _ _] Place a queen at column 1, row 1.
	// [1 _ _ _] Try column 2, row 1: attacked by the queen at column 1, row 1.
}

func ExampleRandomGenotype() {
	fmt.Println(queens.RandomGenotype(10).IsPermutation())
	// Output: true
}

func ExampleMutate() {
	g := queens.Board{1, 2}
	fmt.Println(queens.Mutate(g, 0), queens.Mutate(g, 1), g)
	// Output: [1 2] [2 1] [1 2]
}

func ExampleCrossover() {
	fmt.Println(queens.Crossover(
		queens.Board{5, 4, 2, 6, 8, 9, 3, 1, 7, 10},
		queens.Board{6, 2, 5, 7, 3, 1, 4, 10, 8, 9},
	))
	// Output: [5 4 2 6 8 1 10 9 7 3] [6 2 5 7 3 9 1 10 4 8]
}

func ExampleMeasureFitness() {
	g := queens.Board{10, 6, 4, 2, 8, 5, 9, 1, 3, 7}
	fmt.Println(queens.MeasureFitness(g), "of", queens.MaxFitness(len(g)))
	// Output: 44 of 45
}

func ExampleBoard_Attacks() {
	for _, attack := range (queens.Board{1, 2, 0, 1}).Attacks() {
		fmt.Println(attack)
	}
	// Output:
	// (column 1, row 1) and (column 2, row 2) share a diagonal
	// (column 1, row 1) and (column 4, row 1) share a row
}

func ExampleNewRand() {
	r := queens.NewRand(1)
	g := r.RandomGenotype(10)
	fmt.Println(g)
	fmt.Println(r.Mutate(g, 1))
	// Output:
	// [9 6 1 4 8 7 2 10 5 3]
	// [9 6 1 7 8 4 2 10 5 3]
}
