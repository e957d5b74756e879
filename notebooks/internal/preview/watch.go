package preview

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// We look at the files, and do not ask the system for events, since editors
// save in many ways and events do not cross network drives or WSL.
const lookEvery = 20 * time.Millisecond

// Watch calls build now and after each change, until ctx is done. Build returns the files that it used besides
// the notebooks. A save of a notebook cancels the build that is under way, so an endless loop can simply be mended.
func Watch(ctx context.Context, notebooks []string, build func(context.Context) (used []string)) {
	for ctx.Err() == nil {
		saved := stamp(notebooks)
		building, cancel := context.WithCancel(ctx)
		go func() {
			awaitChange(building, notebooks, saved)
			cancel()
		}()
		used := build(building)
		// These count only from now, since the cells themselves may have written them.
		awaitChange(building, used, stamp(used))
		cancel()
		awaitCalm(ctx, notebooks)
	}
}

// stamp returns text that changes when any of the files does.
func stamp(paths []string) string {
	var text strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			fmt.Fprintln(&text, path, info.ModTime().UnixNano(), info.Size())
		}
	}
	return text.String()
}

func awaitChange(ctx context.Context, paths []string, before string) {
	for ctx.Err() == nil && stamp(paths) == before {
		time.Sleep(lookEvery)
	}
}

// awaitCalm lets an editor finish its save. For a moment the file may be gone, empty or still growing.
func awaitCalm(ctx context.Context, paths []string) {
	isHalfSaved := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.Size() == 0
	}
	for deadline := time.Now().Add(time.Second / 2); ctx.Err() == nil && time.Now().Before(deadline); {
		before := stamp(paths)
		time.Sleep(lookEvery)
		if stamp(paths) == before && !slices.ContainsFunc(paths, isHalfSaved) {
			return
		}
	}
}
