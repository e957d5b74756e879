// Package e2e follows a few whole journeys through the real binary, kernels and
// browsers. Whatever a single package can show is tested in that package instead.
package e2e

import (
	"log"
	"os"
	"testing"
)

// The tests run in the folder of the lessons, and name them as a student would.
func TestMain(m *testing.M) {
	if err := os.Chdir("../.."); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
