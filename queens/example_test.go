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

func ExampleParse() {
	fmt.Println(queens.Parse("[1, 3, 0, 2]"))
	fmt.Println(queens.Parse("a3 b1 c4 d2"))
	// Output:
	// [2 4 1 3] <nil>
	// [2 4 1 3] <nil>
}

func ExampleComplete() {
	fmt.Println(queens.Complete(queens.Board{0, 0, 4, 0}))
	fmt.Println(queens.Complete(queens.Board{1, 0, 0, 0}))
	// Output:
	// [3 1 4 2] true
	// [] false
}

func ExampleCount() {
	distinct, _ := queens.Counter{Distinct: true}.Count(8)
	fmt.Println(queens.Count(8), distinct)
	// Output: 92 12
}

func ExampleCrossfillSteps() {
	for _, step := range queens.CrossfillSteps(queens.Board{1, 2, 3, 4}, queens.Board{3, 1, 2, 4}, 2) {
		fmt.Println(step.Child, step)
	}
	// Output:
	// [1 _ _ _] Copy 1 from the first parent into column 1.
	// [1 2 _ _] Copy 2 from the first parent into column 2.
	// [1 2 _ _] Skip 2: the child already has it, in column 2.
	// [1 2 4 _] The child lacks 4, so it goes into column 3.
	// [1 2 4 3] Wrap round to the start. The child lacks 3, so it goes into column 4.
}

func ExampleRepair() {
	board, _ := queens.Repair(100_000, 1)
	fmt.Println(len(board), board.IsSolution())
	// Output: 100000 true
}

func ExampleEvolution() {
	fmt.Println(queens.Evolution{}.Run(10, 1))
	// Output:
	// solved after 6083 evaluations: [2 9 6 3 10 4 1 8 5 7], fitness 45 <nil>
}

func ExampleEvolution_Births() {
	for birth := range (queens.Evolution{}).Births(10, 1) {
		fmt.Println(birth)
		break
	}
	// Output:
	// Parent 1 is [9 6 1 4 8 7 2 10 5 3], fitness 41.
	// Parent 2 is [5 1 6 9 4 10 8 3 2 7], fitness 41.
	// They are cut after gene 5.
	// Child 1 is [9 6 1 4 8 10 3 2 7 5] and mutates to [9 6 1 4 8 5 3 2 7 10], fitness 39.
	// It replaces [10 6 8 7 2 5 4 3 1 9], fitness 28.
	// Child 2 is [5 1 6 9 4 7 2 10 3 8] and mutates to [5 1 6 8 4 7 2 10 3 9], fitness 37.
	// It replaces [1 6 10 9 8 3 2 5 4 7], fitness 30.
}

func ExampleExperiment() {
	for _, method := range []queens.Method{
		queens.Evolution{Crossover: queens.RandomSegment(queens.PMX)},
		queens.RandomSearch{},
		queens.Annealing{},
	} {
		summary, _ := queens.Experiment{Runs: 50}.Run(10, method)
		fmt.Println(summary)
	}
	// Output:
	// solved 50 of 50 (100.0%, 95% interval 92.8% to 100.0%); evaluations when solved: median 787, quartiles 486 and 1305
	// solved 42 of 50 (84.0%, 95% interval 71.4% to 91.7%); evaluations when solved: median 2425, quartiles 1264 and 4280
	// solved 50 of 50 (100.0%, 95% interval 92.8% to 100.0%); evaluations when solved: median 293, quartiles 106 and 409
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
