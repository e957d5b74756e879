package lexer

import (
	"go/types"
	"slices"
	"testing"
)

func TestThePredeclaredNamesAreGos(t *testing.T) {
	ours := slices.Sorted(slices.Values(slices.Concat(constants, builtins)))
	if want := types.Universe.Names(); !slices.Equal(ours, want) {
		t.Errorf("got %s, want %s", ours, want)
	}
}
