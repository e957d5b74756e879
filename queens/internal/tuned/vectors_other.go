//go:build !amd64 || purego

package tuned

const vectors = false

func crossfillVectors(_, _, _, _ []int) {}

func attacksVectors([]int) int { return 0 }
