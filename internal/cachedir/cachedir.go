// Package cachedir is the folder in which Queens Lab keeps what it builds once.
//
// Each part has a folder named by a hash of what it is made from, so versions
// live side by side. A part is made under a lock and gets its name only when
// whole, so a set-up may be interrupted, or run twice at once.
package cachedir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/term"
)

// A Cache is the folder that holds everything set up.
type Cache struct {
	Dir   string    // absolute
	Notes io.Writer // told of whatever takes time; must allow concurrent writes
}

// User returns the user's cache, which it does not create.
func User(notes io.Writer) (Cache, error) {
	dir := os.Getenv("QUEENSLAB_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, fmt.Errorf("cannot find a cache folder (%w); set QUEENSLAB_CACHE to one", err)
		}
		dir = filepath.Join(base, "queenslab")
	}
	return At(dir, notes)
}

// At returns the cache in dir, if the kernel can run from there.
func At(dir string, notes io.Writer) (Cache, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Cache{}, err
	}
	// PATH is split at colons, and GoNB's list of modules at commas.
	if runtime.GOOS != "windows" && strings.ContainsAny(dir, ",:") {
		return Cache{}, fmt.Errorf("the kernel cannot run from %s, since the path holds a comma or a colon; choose another folder with QUEENSLAB_CACHE or --prefix", dir)
	}
	return Cache{dir, notes}, nil
}

// Lock takes the cache's lock of that name, waiting for any other holder. The
// system releases the locks of a process that dies.
func (c Cache) Lock(ctx context.Context, name string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(c.Dir, name+".lock"))
	err = os.MkdirAll(c.Dir, 0o755)
	if err == nil {
		err = c.Step("Waiting for another queenslab to finish setting up", func() error {
			_, err := lock.TryLockContext(ctx, 100*time.Millisecond)
			return err
		})
	}
	if ctx.Err() == nil && err != nil {
		err = fmt.Errorf("cannot use the cache: %w; set QUEENSLAB_CACHE to a folder that you can write", err)
	}
	return func() { _ = lock.Close() }, err
}

// Step runs work. If that takes a noticeable time it says what is going on, and
// on a terminal it repeats itself now and then, to show that nothing is stuck.
func (c Cache) Step(doing string, work func() error) error {
	var narrator sync.WaitGroup
	done, start := make(chan struct{}), time.Now()
	defer narrator.Wait()
	defer close(done)
	narrator.Go(func() {
		note := doing + "..."
		for delay := time.Second; ; delay = 20 * time.Second {
			select {
			case <-done:
				return
			case <-time.After(delay):
			}
			if delay > time.Second {
				note = fmt.Sprintf("  still at it after %.0f s: %s", time.Since(start).Seconds(), doing)
			}
			fmt.Fprintln(c.Notes, note)
			if f, ok := c.Notes.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
				return
			}
		}
	})
	return work()
}

// Ensure has fill make the folder dir, unless it is already whole.
func (c Cache) Ensure(ctx context.Context, dir string, whole func() bool, fill func(staging string) error) error {
	if whole() {
		return nil
	}
	unlock, err := c.Lock(ctx, filepath.Base(dir))
	if err != nil {
		return err
	}
	defer unlock()
	if whole() {
		return nil
	}
	staging := dir + ".partial"
	defer func() { _ = os.RemoveAll(staging) }()
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o755)); err != nil {
		return err
	}
	if err := fill(staging); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(staging, dir)
}

// Unpack writes the files to a folder of their own, unless they are already there, and returns it.
func (c Cache) Unpack(ctx context.Context, kind string, files Tree) (dir string, err error) {
	dir = filepath.Join(c.Dir, kind+"-"+files.Hash())
	return dir, c.Ensure(ctx, dir, func() bool { return files.IsIn(dir) }, files.WriteIn)
}
