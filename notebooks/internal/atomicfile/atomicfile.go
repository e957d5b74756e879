// Package atomicfile writes files so that a reader, or a crash, finds either
// the whole new content or none of it.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a file. An existing file keeps its permissions, and
// a symbolic link keeps pointing at it. A read-only file is refused.
func Write(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		info, err := os.Stat(target)
		if err != nil {
			return err
		}
		path, mode = target, info.Mode().Perm()
		if mode&0o200 == 0 {
			return fmt.Errorf("cannot write %s: it is read-only", path)
		}
	}
	return stage(path, data, mode, os.Rename)
}

// Create writes a new file. If the name is taken, even by a broken link, it
// changes nothing and returns an error that matches [fs.ErrExist].
func Create(path string, data []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return stage(path, data, 0o644, func(staged, path string) error {
		// Unlike a rename, a link fails if the name was taken meanwhile.
		err := os.Link(staged, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		return os.Rename(staged, path) // FAT and some shared drives have no links
	})
}

// stage writes data beside path, and has publish give it its name.
func stage(path string, data []byte, mode fs.FileMode, publish func(staged, path string) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".queenslab-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_ = f.Chmod(mode) // some file systems have no permissions
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = publish(f.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
