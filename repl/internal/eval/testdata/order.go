package main

import "fmt"

type Point struct{ X, Y int }

var global Point

// If the compiler could inline it, some of the compiler's own answers would change.
var change func() int

func moveGlobal() int { global.X++; return 0 }

func both(n *int) (int, int) { return *n, func() int { *n++; return *n }() }

// Go leaves open whether these variables are read before the calls beside them.
func main() {
	n, text, flag, small, real, point, list, table := 1, "a", false, byte(1), 0.5, Point{}, []int{1}, map[int]int{}
	var anything any = 1
	change = func() int {
		n, text, flag, small, real, anything = n+1, text+"a", !flag, small+1, real+1, n
		point.X, list[0], table[0] = point.X+1, list[0]+1, table[0]+1
		return n
	}
	fmt.Println(n, text, real, anything, change())
	fmt.Println(flag, small, change())
	fmt.Println(point, change())
	fmt.Println(global, moveGlobal())
	fmt.Println(point.X, list[0], table[0], n+1, len(text), change())
	fmt.Println(n+change(), n)
	fmt.Println(n > 5, change(), n > 5, change(), n > 7, change())
	fmt.Println([]int{n, change()}, Point{n, change()})
	a, b := n, change()
	var c, d = n, change()
	n += change()
	fmt.Println(a, b, c, d, n)
	fmt.Println(both(&n))
	fmt.Println(Point{n, n}, !flag, change())
	was, _ := point, change()
	fmt.Println(was)
	fmt.Println(text+fmt.Sprint(change()), map[int]int{n: change()})
	fmt.Println(n, flag || change() > 0, n)
	fmt.Println(n, flag || change() > 0, n)
}
