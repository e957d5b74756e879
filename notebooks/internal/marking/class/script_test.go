package class_test

import (
	"testing"

	"queenslab/notebooks/internal/marking/marktest"
)

func TestScripts(t *testing.T) { marktest.Scripts(t) }
