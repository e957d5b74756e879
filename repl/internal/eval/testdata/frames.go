// Frames are used again once a function is busy, variables are shared between
// values, and large arrays are reached by their addresses. None of it may show.
package main

import (
	"fmt"
	"slices"
	"sync"
)

type big struct {
	id    int
	cells [40][50]int
	rows  [3]struct{ tail [100]int8 }
	next  *big
}

var (
	grid   big
	counts [1000]uint8
)

func fresh(n int) (total int) {
	var small [4]int
	var large [400]int
	var pair struct{ a, b int }
	small[n%4] += n
	large[n%400] += n
	pair.a += n
	defer func() { total += pair.a + pair.b }()
	for i := range small {
		total += small[i]
	}
	for _, x := range large {
		total += x
	}
	return total
}

func decidedEarly(x []int) string {
	less := x[0] < x[1]
	x[0] = 99
	if less {
		return "less"
	}
	return "not less"
}

func rotate(n int) (int, int, int, int) {
	a, b, c, before := 1, 2, 3, 0
	for i := 0; i < n; i++ {
		before = a
		if a++; i%3 == 0 {
			a, b, c = b, c, a
		} else if old := c; i%3 == 1 {
			c += 2
			b += old
		}
	}
	return a, b, c, before
}

func byValue(b big, depth int) int {
	if b.cells[1][2]++; depth == 0 {
		return b.cells[1][2]
	}
	return byValue(b, depth-1) + b.cells[1][2]
}

func deep(n int) int {
	if n == 0 {
		return 0
	}
	here := n * n
	return deep(n-1) + here
}

func mayPanic(x []int, i int) (result int, err any) {
	defer func() { err = recover() }()
	return x[i] + x[i-1], nil
}

func main() {
	total := 0
	for n := range 100 {
		total += fresh(n)
	}
	fmt.Println(total, decidedEarly([]int{1, 2}), deep(3000), deep(3000))
	fmt.Println(rotate(20))

	row, cell := &grid.cells[3], &grid.rows[2].tail[99]
	row[4], *cell, grid.next = 7, -1, &grid
	grid.next.cells[5] = grid.cells[3]
	grid.cells[3] = [50]int{}
	counts[999]--
	fmt.Println(grid.cells[5][4], row[4], grid.next.rows[2].tail[99], counts[998:], byValue(grid, 30), grid.cells[1][2], grid == *grid.next)
	many := append([]big{}, grid, big{id: 2})
	many[1].cells[39][49]++
	fmt.Println(many[0].cells[5][4], many[1].id, many[1].cells[39][48:], slices.Index(many[0].cells[5][:], 7))

	for i := range 40 {
		if result, err := mayPanic([]int{1, 2, 3}, i%5); i >= 35 {
			fmt.Println(result, err)
		}
	}

	var later []func() int
	var wg sync.WaitGroup
	sums := make([]int, 50)
	for i := range sums {
		for k := range map[int]bool{i: true} {
			later = append(later, func() int { return k })
		}
		wg.Add(1)
		go func(i, n int) { defer wg.Done(); sums[i] = deep(n) }(i, i*i)
	}
	wg.Wait()
	fmt.Println(later[20](), later[49](), sums[47:])
}
