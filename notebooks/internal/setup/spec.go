package setup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"queenslab/internal/atomicfile"
	"queenslab/internal/cachedir"
	"queenslab/internal/gocmd"
)

// What Jupyter and notebooks call the kernels.
const (
	Name      = "queenslab" // on the default engine
	YaegiName = "queenslab-yaegi"
)

// A spec is Jupyter's kernel.json.
type spec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

func (k *Kernel) gonbArgv() []string {
	return []string{filepath.Join(k.toolsDir, "gonb"), "-go_work=" + k.moduleDir, "-raw_error"}
}

func (k *Kernel) argv(program, connectionFile string) []string {
	argv := []string{program, "kernel", connectionFile}
	if k.OnGoNB() {
		for _, word := range k.gonbArgv() {
			argv = append(argv, "--gonb="+word)
		}
	}
	return argv
}

// path is what goes in front of the user's PATH.
func (k *Kernel) path(goplsDir string) string {
	return strings.Join([]string{filepath.Join(k.scriptsDir, "bin"), k.toolsDir, goplsDir, k.goBin}, ":")
}

// Command returns the kernel for a run without Jupyter, which has no gopls.
func (k *Kernel) Command(connectionFile string) *exec.Cmd {
	return k.command(k.argv(k.Program, connectionFile))
}

// GoNBCommand is Command without our front, to measure that against.
func (k *Kernel) GoNBCommand(connectionFile string) *exec.Cmd {
	return k.command(append(k.gonbArgv(), "--kernel", connectionFile))
}

func (k *Kernel) command(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	if k.OnGoNB() {
		cmd.Env = append(gocmd.Environ(), "PATH="+k.path(filepath.Join(k.scriptsDir, "headless"))+":"+os.Getenv("PATH"))
	}
	return cmd
}

// keptProgram returns the cache's copy of queenslab, which Jupyter starts: "go run"
// deletes its own, and a download gets moved. keep makes the copy.
func (k *Kernel) keptProgram() (path string, keep func(context.Context) error) {
	program, err := os.ReadFile(k.Program)
	dir, name := filepath.Join(k.Dir, fmt.Sprintf("program-%.6x", sha256.Sum256(program))), "queenslab"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	whole := func() bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && info.Size() == int64(len(program))
	}
	return filepath.Join(dir, name), func(ctx context.Context) error {
		if err != nil {
			return err
		}
		return k.Ensure(ctx, dir, whole, func(staging string) error { return os.WriteFile(filepath.Join(staging, name), program, 0o755) })
	}
}

func (k *Kernel) spec(program, displayName string) string {
	s := spec{Argv: k.argv(program, "{connection_file}"), DisplayName: displayName, Language: "go", InterruptMode: "message", Env: map[string]string{}}
	if k.OnGoNB() {
		// Jupyter expands ${PATH}, and reads $$ as a dollar sign.
		s.Env["PATH"] = strings.ReplaceAll(k.path(k.goplsDir), "$", "$$") + ":${PATH}"
		for _, setting := range slices.Concat(gocmd.Settings, k.sharedSettings(program)) {
			s.Env[setting.Name] = strings.ReplaceAll(setting.Value, "$", "$$")
		}
	}
	data, _ := json.MarshalIndent(s, "", " ") // strings always encode
	return string(data) + "\n"
}

// specs returns the files that describe both kernels in a data folder.
func (k *Kernel) specs(ctx context.Context) (cachedir.Tree, error) {
	program, keep := k.keptProgram()
	if err := keep(ctx); err != nil {
		return nil, fmt.Errorf("copying queenslab into the cache: %w%s", err, Advice(err))
	}
	return cachedir.Tree{
		SpecPath(""): k.spec(program, "Go (Queens Lab)"),
		filepath.Join("kernels", YaegiName, "kernel.json"): Yaegi(k.Cache).spec(program, "Go (Queens Lab, yaegi)"),
	}, nil
}

// SpecPath is the file that describes the default kernel in one of Jupyter's data folders.
func SpecPath(dataDir string) string {
	return filepath.Join(dataDir, "kernels", Name, "kernel.json")
}

// Register describes the kernels in one of Jupyter's data folders.
func (k *Kernel) Register(ctx context.Context, dataDir string) error {
	files, err := k.specs(ctx)
	for name, text := range files {
		err = os.MkdirAll(filepath.Dir(filepath.Join(dataDir, name)), 0o755)
		if err == nil {
			err = atomicfile.Write(filepath.Join(dataDir, name), []byte(text))
		}
		if err != nil {
			return fmt.Errorf("cannot register the kernel: %w", err)
		}
	}
	return err
}

// PrivateDataDir returns a data folder in the cache that holds just these kernels.
func (k *Kernel) PrivateDataDir(ctx context.Context) (string, error) {
	files, err := k.specs(ctx)
	if err != nil {
		return "", err
	}
	return k.Unpack(ctx, "kernelspec", files)
}

// A Registration is what a data folder says about the kernel.
type Registration int

const (
	Unregistered Registration = iota
	Current                   // it starts this version
	Outdated                  // it starts another version from the same cache
	Foreign                   // it is unreadable, or starts something outside the cache
)

// Registration looks the kernel up in one of Jupyter's data folders. Only the
// command is compared, since a user may have added to the environment.
func (k *Kernel) Registration(dataDir string) Registration {
	data, err := os.ReadFile(SpecPath(dataDir))
	var s spec
	switch {
	case os.IsNotExist(err):
		return Unregistered
	case json.Unmarshal(data, &s) != nil || len(s.Argv) == 0 || filepath.Dir(filepath.Dir(s.Argv[0])) != k.Dir:
		return Foreign
	}
	if program, _ := k.keptProgram(); !slices.Equal(s.Argv, k.argv(program, "{connection_file}")) {
		return Outdated
	}
	return Current
}

// UserDataDir is where every Jupyter of this user, and VS Code, look for kernels.
func UserDataDir() (string, error) { return userDataDir(runtime.GOOS) }

func userDataDir(goos string) (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	value, set := os.LookupEnv("JUPYTER_PLATFORM_DIRS")
	platformDirs := set && !slices.Contains([]string{"no", "n", "false", "off", "0", "0.0"}, strings.ToLower(value))
	home, err := os.UserHomeDir()
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case goos == "windows" && platformDirs:
		return filepath.Join(os.Getenv("LOCALAPPDATA"), "Jupyter"), nil
	case goos == "windows":
		return filepath.Join(os.Getenv("APPDATA"), "jupyter"), nil
	case goos == "darwin" && !platformDirs:
		return filepath.Join(home, "Library", "Jupyter"), err
	case xdg != "" && goos != "darwin":
		return filepath.Join(xdg, "jupyter"), nil
	case goos == "darwin":
		return filepath.Join(home, "Library", "Application Support", "Jupyter"), err
	}
	return filepath.Join(home, ".local", "share", "jupyter"), err
}
