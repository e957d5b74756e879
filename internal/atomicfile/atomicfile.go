// Package atomicfile says which files may be replaced. Package atomicwriter does
// the writing, so that a reader, or a crash, never finds a part of the content.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Write creates or replaces a file. An existing file keeps its permissions, and
// a symbolic link keeps pointing at it. A read-only file is refused.
func Write(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if mode&0o200 == 0 {
			return fmt.Errorf("cannot write %s: it is read-only", path)
		}
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	return failure(path, atomicwriter.WriteFile(path, data, mode))
}

// Create writes a new file. If the name is taken, even by a broken link, it
// changes nothing and returns an error that matches [fs.ErrExist].
func Create(path string, data []byte) error {
	claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if err != nil {
		return failure(path, err)
	}
	err = errors.Join(claim.Close(), Write(path, data))
	if err != nil {
		_ = os.Remove(path) // it is our own empty claim
	}
	return err
}

// failure names the user's file, and not the temporary one.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
