//go:build !amd64 || purego

package count

func fastestKernel() kernel { return expandPortable }
