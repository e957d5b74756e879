//go:build !js

package session_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestAsWebAssembly runs this package's tests again, and those for a browser, under Node.
func TestAsWebAssembly(t *testing.T) {
	if _, err := exec.LookPath("node"); testing.Short() || err != nil && os.Getenv("CI") == "" {
		t.Skip("needs node, and compiles everything again")
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	// Not go_js_wasm_exec, which gives Node a larger stack than a browser has.
	runner := "node '" + filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js") + "'"
	cmd := exec.Command("go", "test", "-short", "-timeout=3m", "-exec", runner, "-run=EventLoop|Accidents|Enter", ".")
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
