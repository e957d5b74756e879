package setup

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"queenslab/internal/gocmd"
	"queenslab/internal/process"
)

// A kernel that serves many users carries the modules that cells import, and those packages compiled,
// so that a new user needs no network and keeps no copy of either. Users only read them: go.sh
// turns to a user's own modules once a cell imports another, and package buildcache does the like for compiled code.

// BuildCacheCommand is the hidden command of queenslab that serves the compiled packages to the go command.
const BuildCacheCommand = "build-cache"

func (k *Kernel) sharedModules() string { return filepath.Join(k.Dir, "modules") }
func (k *Kernel) sharedBuilds() string  { return filepath.Join(k.Dir, "compiled") }

// asProxy returns the address under which the go command downloads from a module cache.
func asProxy(moduleCache string) string {
	address := url.URL{Scheme: "file", Path: filepath.Join(moduleCache, "cache", "download")}
	return address.String()
}

// Share makes a prepared kernel one for many users. It must come before Register.
func (k *Kernel) Share(ctx context.Context) error {
	if !k.OnGoNB() {
		return nil
	}
	err := k.Step("Compiling the packages that cells import, for all users", func() error {
		return k.Workspace(func(dir string) error {
			var settings strings.Builder
			ask := k.Go(dir, "env", "GOMODCACHE", "GOPROXY")
			ask.Stdout = &settings
			if err := process.Run(ctx, ask); err != nil {
				return err
			}
			ownModules, proxy, _ := strings.Cut(strings.TrimSpace(settings.String()), "\n")
			// Without -modcacherw, even the owner could not simply delete the prefix.
			build := k.Go(dir, append([]string{"build", "-modcacherw"}, k.commonPackages()...)...)
			build.Env = append(build.Env, "GOMODCACHE="+k.sharedModules(), "GOCACHE="+k.sharedBuilds(), "GOCACHEPROG=", "GOPROXY="+asProxy(ownModules)+","+proxy)
			return process.Run(ctx, build)
		})
	})
	if err != nil {
		return fmt.Errorf("compiling the packages that cells import: %w%s", err, Advice(err))
	}
	k.shared = true
	return nil
}

// sharedSettings send the go command of cells to what Share made.
func (k *Kernel) sharedSettings(program string) []gocmd.Setting {
	if !k.shared {
		return nil
	}
	// The go command splits this at spaces outside quotes, and knows no escapes.
	quoted := func(path string) string {
		if strings.Contains(path, "'") {
			return `"` + path + `"`
		}
		return "'" + path + "'"
	}
	return []gocmd.Setting{
		{Name: "QUEENSLAB_MODULES", Value: k.sharedModules()},
		{Name: "QUEENSLAB_PROXY", Value: asProxy(k.sharedModules())},
		{Name: "GOCACHEPROG", Value: quoted(program) + " " + BuildCacheCommand + " " + quoted(k.sharedBuilds())},
	}
}

// Private returns a folder that other users cannot enter, although the kernel needs them to, or "".
func (k *Kernel) Private() string {
	for _, dir := range []string{k.sharedBuilds(), k.goBin} {
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && k.OnGoNB() && info.Mode()&0o001 == 0 {
				return dir
			}
		}
	}
	return ""
}
