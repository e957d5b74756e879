// Package property runs property tests with the same inputs every time.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Left alone, rapid picks a new seed for every run. The flag -rapid.seed still chooses another.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Check fails the test if rapid finds an input for which the property does.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
