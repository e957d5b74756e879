//go:build !linux

package contain

func restrict(string) error { return nil }

// Account says, for a teacher, how far marked code is contained on this machine.
func Account() string { return notContained }
