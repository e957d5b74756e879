package lesson

import (
	"fmt"
	"slices"

	"queenslab/queens"
)

// An Item is a thing that may be packed.
type Item struct{ Weight, Value int }

// A Knapsack is one problem: to pack the most value that weighs no more than the capacity.
// A packing is a list of indexes of Items, in any order.
type Knapsack struct {
	Items    []Item
	Capacity int
}

// NewKnapsack returns a problem of n items, always the same for one seed. Heavier items tend to
// be worth more, and about a third of the whole weight fits.
func NewKnapsack(n int, seed uint64) Knapsack {
	dice := queens.NewRand(seed)
	var k Knapsack
	for range n {
		weight := 5 + dice.IntN(36)
		k.Items = append(k.Items, Item{weight, weight/2 + 1 + dice.IntN(40)})
		k.Capacity += weight
	}
	k.Capacity /= 3
	return k
}

// Total returns the weight and the value of a packing.
func (k Knapsack) Total(packing []int) (weight, value int) {
	for _, i := range packing {
		if i < 0 || i >= len(k.Items) {
			panic(fmt.Sprintf("Knapsack.Total: there is no item %d among %d, which count from 0", i, len(k.Items)))
		}
		weight += k.Items[i].Weight
		value += k.Items[i].Value
	}
	return weight, value
}

// Worth is the value of a packing, or 0 if it is too heavy or packs an item twice.
func (k Knapsack) Worth(packing []int) int {
	weight, value := k.Total(packing)
	if weight > k.Capacity || differentAmong(packing) < len(packing) {
		return 0
	}
	return value
}

// Best returns the exact answer, by dynamic programming: it finds the best packing for
// every capacity up to the real one, first of one item, then of two, and so on.
func (k Knapsack) Best() []int {
	packings, values := make([][]int, k.Capacity+1), make([]int, k.Capacity+1)
	for i, item := range k.Items {
		for room := k.Capacity; room >= item.Weight; room-- { // downwards, so that no item is packed twice
			if value := values[room-item.Weight] + item.Value; value > values[room] {
				values[room] = value
				packings[room] = append(slices.Clone(packings[room-item.Weight]), i)
			}
		}
	}
	return packings[k.Capacity]
}

func (k Knapsack) clone() Knapsack { return Knapsack{slices.Clone(k.Items), k.Capacity} }
