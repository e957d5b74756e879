package kernel

import (
	"context"
	"errors"
)

func (k *kernel) handIn(context.Context) error { return errors.New("this notebook is no worksheet") }
