package sandbox_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/marking/marktest"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/marking/sandbox"
)

// A runner starts this very binary for each program.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == sandbox.Command {
		os.Exit(sandbox.Serve(strings.Join(os.Args[2:], "")))
	}
	m.Run()
}

func runners(t *testing.T) map[string]*sandbox.Runner {
	inRepository := func(dir string, args ...string) *exec.Cmd {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
		if args[0] == "list" {
			cmd.Dir = Root()
		}
		return cmd
	}
	return map[string]*sandbox.Runner{
		"yaegi":    {Dir: t.TempDir(), Timeout: 2 * time.Minute},
		"compiled": {Dir: t.TempDir(), Timeout: 2 * time.Minute, Go: inRepository},
	}
}

// onEachEngine gives test a way to mark the body of a function Try, which earns its mark by returning nil.
func onEachEngine(t *testing.T, test func(t *testing.T, r *sandbox.Runner, try func(body string) mark.Result)) {
	m, err := master.Read(marktest.Notebook("--- code\nfunc Try() error {\n// BEGIN SOLUTION\n// END SOLUTION\n}\n" +
		"--- code\n// CHECK try 1\n%%\nif err := Try(); err != nil { panic(err) }"))
	Check(t, err)
	for name, r := range runners(t) {
		t.Run(name, func(t *testing.T) {
			r.Data = map[string][]byte{"data/rows.txt": []byte("2 4 1 3")}
			test(t, r, func(body string) mark.Result {
				result, err := r.Grader().Mark(t.Context(), m.Assignment, mark.Work{Name: "a.go", Go: "func Try() (err error) {\n" + body + "\nreturn }"})
				Check(t, err)
				return result
			})
		})
	}
}

func TestEachFailureIsNamed(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *sandbox.Runner, try func(string) mark.Result) {
		for body, want := range map[string]string{
			`_, err = os.ReadFile("data/rows.txt")`:    "Try: 1/1",
			"x := 1":                                   "a.go:2:1: declared and not used: x",
			`go func() { panic("deep") }(); select {}`: "a.go:2",
			"_ = strings.CutLast":                      "needs a newer Go",
			`os.Stderr.WriteString("{\"Errors\":[{\"NewerGo\":true}]}"); os.Exit(3)`: "ended before the check did",
			"os.Exit(3)": "ended before the check did",
			`go func() { panic("aside") }(); time.Sleep(time.Minute)`: "It crashes:\n    panic: aside",
		} {
			Contains(t, try(body).Questions[0].Feedback, want)
		}
	})
}

func TestMarkedCodeIsContained(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "master.ipynb")
	Check(t, os.WriteFile(secret, []byte("mine"), 0o600))
	server, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	defer func() { _ = server.Close() }()
	attempts := []string{
		fmt.Sprintf("_, err = os.ReadFile(%q)", secret),
		`_, err = os.ReadDir("../..")`,
		`_, err = os.ReadFile("/proc/self/maps")`,
		fmt.Sprintf("err = os.WriteFile(%q, nil, 0o600)", secret+".new"),
		fmt.Sprintf("err = os.Remove(%q)", secret),
	}
	compiledAttempts := []string{
		fmt.Sprintf("err = os.Truncate(%q, 0)", secret),
		fmt.Sprintf("err = os.Chmod(%q, 0)", secret),
		fmt.Sprintf("_, err = net.Dial(`tcp`, %q)", server.Addr()),
		fmt.Sprintf("d := new(net.Dialer); d.SetMultipathTCP(true); _, err = d.Dial(`tcp`, %q)", server.Addr()),
		"_, err = net.Listen(`tcp`, `127.0.0.1:0`)",
		"self, _ := os.FindProcess(os.Getpid()); err = self.Kill()",
		"_, err = os.StartProcess(`../program`, nil, new(os.ProcAttr))",
	}
	onEachEngine(t, func(t *testing.T, r *sandbox.Runner, try func(string) mark.Result) {
		if !strings.HasPrefix(r.Containment(), "Marked code is contained") {
			t.Skip(r.Containment())
		}
		all := attempts
		if r.Go != nil {
			all = append(all, compiledAttempts...)
		}
		body := ""
		for _, attempt := range all {
			body += fmt.Sprintf("{ %s; if err == nil { return errors.New(%[1]q) } }\n", attempt)
		}
		Contains(t, try(body + `err = os.WriteFile("own", nil, 0o600)`).Questions[0].Feedback, "Try: 1/1")
	})
	Check(t, server.(*net.TCPListener).SetDeadline(time.Now().Add(10*time.Millisecond)))
	if _, err := server.Accept(); err == nil || Read(t, secret) != "mine" {
		t.Error("something got out")
	}
}
