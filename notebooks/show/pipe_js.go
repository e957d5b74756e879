package show

import "errors"

// A browser has no GoNB, and so is spared the size of package gob.

func underGoNB() bool { return false }

func send(string, map[string]any) error { return errors.ErrUnsupported }
