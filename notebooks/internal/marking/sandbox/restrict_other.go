//go:build !linux

package sandbox

func restrict(string) error { return nil }

// ContainsCompiled reports whether this system can hold a compiled program in its folder.
func ContainsCompiled() bool { return false }
