// Package setup prepares the queenslab kernel in the cache: GoNB and its tools,
// the source that cells import, and the kernel's description for Jupyter.
package setup

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"queenslab/internal/cachedir"
	"queenslab/internal/gocmd"
	"queenslab/internal/process"
)

var (
	//go:embed tools.mod
	toolsMod string
	//go:embed tools.sum
	toolsSum string
	//go:embed go.sh
	goWrapper string
)

// goplsWrapper has gopls end once its kernel is gone. Jupyter sometimes kills a
// kernel outright, and gopls would then stay for ever. The wait cannot be much
// shorter, since GoNB first connects after 12 seconds.
const goplsWrapper = `#!/bin/sh
exec "${0%/*}/real/gopls" -listen.timeout=30s "$@"
`

// Each list of programs is built in one go, into one folder.
var (
	cellTools       = []string{"github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports"}
	completionTools = []string{"golang.org/x/tools/gopls"}
)

// A Kernel is this version's kernel in a cache. It can run after Prepare.
type Kernel struct {
	cachedir.Cache
	GoVersion string // as "go1.26.8"; empty if the engine is yaegi
	Program   string // queenslab, which is the kernel's front

	goBin   string // the folder of the go command
	goRoot  string
	module  module
	scripts cachedir.Tree
	shared  bool // it serves many users

	moduleDir, scriptsDir, toolsDir, goplsDir string
}

// Yaegi returns the kernel that needs neither Go nor preparing.
func Yaegi(c cachedir.Cache) *Kernel {
	program, _ := os.Executable() // if it is gone, starting it says so
	return &Kernel{Cache: c, Program: program}
}

// OnGoNB reports whether that is its engine.
func (k *Kernel) OnGoNB() bool { return k.GoVersion != "" }

// GoNB returns the one on GoNB. It finds Go, and works out where the
// source in repo belongs. It changes nothing in the cache.
func GoNB(ctx context.Context, c cachedir.Cache, repo fs.FS) (*Kernel, error) {
	m, err := cellModule(repo)
	if err != nil {
		return nil, fmt.Errorf("reading the source that cells import: %w", err)
	}
	k := Yaegi(c)
	k.module, k.scripts = m, cachedir.Tree{
		"bin/go": goWrapper,
		// GoNB starts any gopls on its PATH, which a headless run has no use for.
		"headless/gopls": "#!/bin/sh\n",
	}
	if err := k.findGo(ctx); err != nil {
		return nil, err
	}
	// The tools parse cells, so a new version of the language needs new tools.
	tools := cachedir.Tree{"mod": toolsMod, "sum": toolsSum, "for": version.Lang(k.GoVersion) + runtime.GOOS + runtime.GOARCH}.Hash()
	k.toolsDir = filepath.Join(c.Dir, "tools-"+tools)
	k.goplsDir = filepath.Join(c.Dir, "gopls-"+tools)
	k.moduleDir = filepath.Join(c.Dir, "source-"+m.files.Hash())
	k.scriptsDir = filepath.Join(c.Dir, "scripts-"+k.scripts.Hash())
	return k, nil
}

// findGo asks from inside our module, where an older go switches to a newer one.
func (k *Kernel) findGo(ctx context.Context) error {
	advice := fmt.Sprintf("cells need Go %s or later: install it from https://go.dev/dl/", strings.TrimPrefix(k.module.goVersion, "go"))
	launcher, err := exec.LookPath("go")
	if err != nil {
		return fmt.Errorf("there is no go command on the PATH, and %s", advice)
	}
	var out bytes.Buffer
	err = inScratch(cachedir.Tree{"go.mod": k.module.files["go.mod"]}, func(dir string) error {
		cmd := gocmd.Command(dir, launcher, "env", "GOVERSION", "GOROOT")
		cmd.Env, cmd.Stdout = append(cmd.Env, "GOWORK=off"), &out
		return k.Step("Finding Go", func() error { return process.Run(ctx, cmd) })
	})
	if err != nil {
		return fmt.Errorf("cannot use Go: %w%s", err, cmp.Or(Advice(err), "\n"+advice))
	}
	found, root, _ := strings.Cut(strings.TrimSpace(out.String()), "\n")
	k.GoVersion, _, _ = strings.Cut(strings.TrimPrefix(found, "devel "), " ")
	// A development build, "go1.27-abcdef", counts as its language version.
	if version.Compare(k.GoVersion, k.module.goVersion) < 0 {
		return fmt.Errorf("%s is %s, and %s", launcher, found, advice)
	}
	k.goRoot, k.goBin = root, filepath.Join(root, "bin")
	if !hasPrograms(k.goBin, "go") {
		k.goBin = filepath.Dir(launcher)
	}
	return nil
}

// Prepare makes whatever is missing or damaged, gopls aside. When all is there
// it needs no network and takes a fraction of a second.
func (k *Kernel) Prepare(ctx context.Context) error {
	if !k.OnGoNB() {
		return nil
	}
	err := k.Ensure(ctx, k.toolsDir, func() bool { return hasPrograms(k.toolsDir, cellTools...) }, func(staging string) error {
		return k.Step("Building the Go kernel, GoNB (once; a minute or two)", func() error {
			return k.build(ctx, staging, cellTools, false)
		})
	})
	if err != nil {
		return fmt.Errorf("building GoNB: %w%s", err, Advice(err))
	}
	return k.PrepareSource(ctx)
}

// PrepareSource makes what Workspace and Go need, which is all but GoNB.
func (k *Kernel) PrepareSource(ctx context.Context) error {
	for dir, files := range map[string]cachedir.Tree{k.moduleDir: k.module.files, k.scriptsDir: k.scripts} {
		if err := k.Ensure(ctx, dir, func() bool { return files.IsIn(dir) }, files.WriteIn); err != nil {
			return err
		}
	}
	// Go trims its own caches, so no marker of ours could vouch for them.
	if err := k.Step("Compiling the packages that cells import", func() error { return k.warm(ctx) }); err != nil {
		return fmt.Errorf("compiling the packages that cells import: %w%s", err, Advice(err))
	}
	return nil
}

// PrepareCompletion builds gopls, at a low priority so as not to slow cells.
// Kernels that start afterwards complete names and show documentation.
func (k *Kernel) PrepareCompletion(ctx context.Context) error {
	return k.Ensure(ctx, k.goplsDir, k.HasCompletion, func(staging string) error {
		if err := (cachedir.Tree{"gopls": goplsWrapper}).WriteIn(staging); err != nil {
			return err
		}
		return k.build(ctx, filepath.Join(staging, "real"), completionTools, true)
	})
}

// HasCompletion reports whether gopls is built, or not needed.
func (k *Kernel) HasCompletion() bool {
	return !k.OnGoNB() || cachedir.Tree{"gopls": goplsWrapper}.IsIn(k.goplsDir) && hasPrograms(filepath.Join(k.goplsDir, "real"), completionTools...)
}

// Missing names the parts that Prepare would have to make.
func (k *Kernel) Missing() (parts []string) {
	if k.OnGoNB() && !hasPrograms(k.toolsDir, cellTools...) {
		parts = append(parts, "GoNB and goimports")
	}
	if !k.module.files.IsIn(k.moduleDir) || !k.scripts.IsIn(k.scriptsDir) {
		parts = append(parts, "this version's source for cells")
	}
	return parts
}

func (k *Kernel) build(ctx context.Context, into string, programs []string, background bool) error {
	return inScratch(cachedir.Tree{"go.mod": toolsMod, "go.sum": toolsSum}, func(dir string) error {
		argv := append([]string{filepath.Join(k.goBin, "go"), "build", "-o", into + "/"}, programs...)
		if nice, err := exec.LookPath("nice"); background && err == nil {
			// One job at a time, since priority counts only within a session on Linux.
			argv = append([]string{nice, "-n", "19", argv[0], "build", "-p=1"}, argv[2:]...)
		}
		cmd := gocmd.Command(dir, argv...)
		cmd.Env = append(cmd.Env, "GOWORK=off")
		return process.Run(ctx, cmd)
	})
}

// commonPackages are those that most cells import.
func (k *Kernel) commonPackages() []string {
	return slices.Concat(k.module.packages, strings.Fields("bufio flag fmt maps math/rand math/rand/v2 slices sort strings time"))
}

// warm fetches and compiles them.
func (k *Kernel) warm(ctx context.Context) error {
	return k.Workspace(func(dir string) error {
		return process.Run(ctx, k.Go(dir, append([]string{"build"}, k.commonPackages()...)...))
	})
}

// Workspace runs work in a temporary folder like GoNB's: an empty module, named
// cell, that can import what cells can.
func (k *Kernel) Workspace(work func(dir string) error) error {
	goLine := "go " + strings.TrimPrefix(k.module.goVersion, "go") + "\n"
	return inScratch(cachedir.Tree{
		"go.mod":  "module cell\n" + goLine,
		"go.work": fmt.Sprintf("%suse .\nuse %q\n", goLine, k.moduleDir),
	}, work)
}

// Go returns the go command with the settings of cells, to run in dir.
func (k *Kernel) Go(dir string, args ...string) *exec.Cmd {
	return gocmd.Command(dir, append([]string{filepath.Join(k.goBin, "go")}, args...)...)
}

// inScratch runs work in a temporary folder that holds files.
func inScratch(files cachedir.Tree, work func(dir string) error) error {
	scratch, err := process.TempFolder("")
	if err != nil {
		return err
	}
	err = files.WriteIn(scratch.Dir)
	if err == nil {
		err = work(scratch.Dir)
	}
	return errors.Join(err, scratch.Remove())
}

func hasPrograms(dir string, packages ...string) bool {
	for _, pkg := range packages {
		if info, err := os.Stat(filepath.Join(dir, path.Base(pkg))); err != nil || info.Size() == 0 || info.Mode()&0o100 == 0 {
			return false
		}
	}
	return true
}
