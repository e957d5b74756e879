package process

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A Folder is a temporary folder that does not long outlive its owner. The system
// frees the lock of a process that is killed, and the next to make one sweeps it up.
type Folder struct {
	Dir  string
	lock *flock.Flock
}

const (
	folderPrefix = "queenslab-"
	lockName     = ".lock"
	markName     = ".locked" // made once the lock is held, so that a new folder is not swept
)

// TempFolder makes a folder in base, or if that is empty, among the system's temporary files.
func TempFolder(base string) (*Folder, error) {
	base = cmp.Or(base, os.TempDir())
	sweep(base)
	dir, err := os.MkdirTemp(base, folderPrefix)
	if err != nil {
		return nil, err
	}
	f := &Folder{dir, flock.New(filepath.Join(dir, lockName))}
	if locked, _ := f.lock.TryLock(); locked { // on a disk without locks it is never swept
		_ = os.WriteFile(filepath.Join(dir, markName), nil, 0o600)
	}
	return f, nil
}

// Remove deletes the folder with all that it holds.
func (f *Folder) Remove() error { return errors.Join(f.lock.Close(), os.RemoveAll(f.Dir)) }

func sweep(base string) {
	entries, _ := os.ReadDir(base)
	for _, entry := range entries {
		dir := filepath.Join(base, entry.Name())
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, markName)); err == nil {
			f := Folder{dir, flock.New(filepath.Join(dir, lockName))}
			if orphaned, _ := f.lock.TryLock(); orphaned {
				_ = f.Remove()
			}
		}
	}
}
