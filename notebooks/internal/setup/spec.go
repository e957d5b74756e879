package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"queenslab/notebooks/internal/atomicfile"
)

// Name is what Jupyter and notebooks call the kernel.
const Name = "queenslab"

// A spec is Jupyter's kernel.json.
type spec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

func (k *Kernel) argv(connectionFile string) []string {
	return []string{filepath.Join(k.toolsDir, "gonb"), "--kernel", connectionFile, "-go_work=" + k.moduleDir}
}

// path is what goes in front of the user's PATH.
func (k *Kernel) path(goplsDir string) string {
	return strings.Join([]string{filepath.Join(k.scriptsDir, "bin"), k.toolsDir, goplsDir, k.goBin}, ":")
}

// Command returns the kernel for a run without Jupyter: it has no completion,
// and reports errors as text.
func (k *Kernel) Command(connectionFile string) *exec.Cmd {
	argv := append(k.argv(connectionFile), "-raw_error")
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "PATH="+k.path(filepath.Join(k.scriptsDir, "headless"))+":"+os.Getenv("PATH"))
	for _, s := range goSettings {
		cmd.Env = append(cmd.Env, s[0]+"="+s[1])
	}
	return cmd
}

func (k *Kernel) specFile() string {
	s := spec{
		Argv:          k.argv("{connection_file}"),
		DisplayName:   "Go (Queens Lab)",
		Language:      "go",
		InterruptMode: "message",
		// Jupyter expands ${PATH}, and reads $$ as a dollar sign.
		Env: map[string]string{"PATH": strings.ReplaceAll(k.path(k.goplsDir), "$", "$$") + ":${PATH}"},
	}
	for _, setting := range goSettings {
		s.Env[setting[0]] = setting[1]
	}
	data, _ := json.MarshalIndent(s, "", " ") // strings always encode
	return string(data) + "\n"
}

// SpecPath is the file that describes the kernel in one of Jupyter's data folders.
func SpecPath(dataDir string) string {
	return filepath.Join(dataDir, "kernels", Name, "kernel.json")
}

// Register describes the kernel in one of Jupyter's data folders.
func (k *Kernel) Register(dataDir string) error {
	if err := os.MkdirAll(filepath.Dir(SpecPath(dataDir)), 0o755); err != nil {
		return fmt.Errorf("cannot register the kernel: %w", err)
	}
	return atomicfile.Write(SpecPath(dataDir), []byte(k.specFile()))
}

// PrivateDataDir returns a data folder in the cache that holds just this kernel.
func (k *Kernel) PrivateDataDir(ctx context.Context) (string, error) {
	files := tree{SpecPath(""): k.specFile()}
	dir := filepath.Join(k.Dir, "kernelspec-"+files.hash())
	return dir, k.ensure(ctx, dir, func() bool { return files.isIn(dir) }, files.writeTo)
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
	case strings.Join(s.Argv, "\n") != strings.Join(k.argv("{connection_file}"), "\n"):
		return Outdated
	}
	return Current
}

// UserDataDir is where every Jupyter of this user, and VS Code, look for kernels.
func UserDataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" && runtime.GOOS != "darwin" {
		return filepath.Join(dir, "jupyter"), nil
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Jupyter"), err
	}
	return filepath.Join(home, ".local", "share", "jupyter"), err
}
