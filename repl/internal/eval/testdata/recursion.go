// A function that calls itself stays in one frame, and small methods are written out
// where an interface calls them. None of it may show.
package main

import (
	"fmt"
	"strings"
)

func gcd(a, b int) int {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

func hanoi(n int, from, to, via string, moves *[]string) {
	if n > 0 {
		hanoi(n-1, from, via, to, moves)
		*moves = append(*moves, from+to)
		hanoi(n-1, via, to, from, moves)
	}
}

func ackermann(m, n uint8) uint8 {
	switch {
	case m == 0:
		return n + 1
	case n == 0:
		return ackermann(m-1, 1)
	}
	return ackermann(m-1, ackermann(m, n-1))
}

func spread(s []float32) (low, high float32, depth int) {
	if len(s) == 1 {
		return s[0], s[0], 0
	}
	a, b, c := spread(s[:len(s)/2])
	d, e, f := spread(s[len(s)/2:])
	return min(a, d), max(b, e), max(c, f) + 1
}

type point struct{ x, y int }

func walk(p point, trail [3]int, n int) (point, [3]int) {
	if n == 0 {
		return p, trail
	}
	var own [2]point
	own[n%2] = p
	trail[n%3] += p.x
	q, rest := walk(point{p.y, p.x + p.y}, trail, n-1)
	return point{q.x + own[0].x, q.y - own[1].y + trail[0]}, rest
}

func subsets(chosen string, rest []string, visit func(string)) {
	for i, s := range rest {
		mine := chosen + s
		defer func() {}()
		subsets(mine, rest[i+1:], visit)
		visit(mine)
	}
}

func counters(n int) []func() int {
	if n == 0 {
		return nil
	}
	count := n
	return append(counters(n-1), func() int { count += n; return count })
}

func letters(m map[int]string, n int) (out string) {
	for _, r := range m[n] {
		out += string(r) + letters(m, n+1)
	}
	return out
}

func fall(s []int, n int) int {
	first := s[n]
	return first + fall(s, n-1) + 1
}

func rescue(n int) {
	if n > 0 {
		rescue(n - 1) // only the deferred call itself can recover
	}
	fmt.Println(n, recover())
}

type tree struct {
	left, right *tree
	value       any
}

func (t *tree) String() string {
	if t == nil {
		return "."
	}
	return "(" + t.left.String() + fmt.Sprint(t.value) + t.right.String() + ")"
}

type (
	shape  interface{ grow(by int) int }
	square struct{ side int }
	circle struct{ radius int }
	line   int
	framed struct {
		square
		*circle
	}
	wrapped struct{ square }
)

func (s square) grow(by int) int  { s.side += by; return s.side * s.side }
func (c *circle) grow(by int) int { c.radius += by; return 3*c.radius - by*2 }
func (l line) grow(by int) int    { return int(l) / by }
func (f framed) grow(by int) int  { return f.square.side - f.circle.radius }

func total(shapes []shape, by int) (sum int) {
	defer func() { fmt.Println(sum, recover()) }()
	for _, s := range shapes {
		sum += s.grow(by)
	}
	return sum
}

// sieve tests elements where they lie, in a slice, an array and an array behind a pointer.
func sieve(struck []bool, odd *[30]bool) (primes []int) {
	var seen [30]bool
	for n := 2; n < len(struck); n++ {
		was := struck[n]
		struck[n] = true
		if was {
			continue
		}
		for k := n; k < len(struck); k += n {
			if struck[k] && !seen[k] {
				seen[k], odd[k] = true, k%2 == 1
			}
			struck[k] = true
		}
		if odd[n] || seen[n-1] {
			primes = append(primes, n)
		}
	}
	return primes
}

func main() {
	fmt.Println(sieve(make([]bool, 30), new([30]bool)))
	var moves []string
	hanoi(4, "a", "b", "c", &moves)
	fmt.Println(gcd(1071, 462), strings.Join(moves, " "), ackermann(2, 3), ackermann(3, 4))
	fmt.Println(spread([]float32{3, 1.5, 4, 1, 5.25, 9, 2}))
	fmt.Println(walk(point{1, 2}, [3]int{}, 9))
	subsets("", []string{"a", "b", "c"}, func(s string) { fmt.Print(s, " ") })
	for _, count := range counters(5) {
		fmt.Print(count(), count(), " ")
	}
	fmt.Println(letters(map[int]string{0: "aé", 1: "bc", 2: "d", 3: "ef"}, 0))
	for range 20 { // the frames are used again after each panic
		func() {
			defer rescue(4)
			fall(make([]int, 9), 8)
		}()
	}
	fmt.Println(&tree{&tree{nil, &tree{value: 1.5}, "x"}, &tree{value: 2}, 3})

	c := &circle{2}
	shapes := []shape{square{2}, c, line(12), &square{3}, framed{square{9}, c}, wrapped{square{1}}, c}
	total(shapes, 2)
	total(shapes, 0)
	total(append(shapes, (*circle)(nil)), 1)
	total(append(shapes, nil), 1)
	total(append(shapes, framed{}), 1)
}
