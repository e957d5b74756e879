//go:build !amd64 || purego

package count

func fastestExpander() expander { return expandPortable }
