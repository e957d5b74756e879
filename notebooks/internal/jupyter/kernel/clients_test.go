package kernel_test

import (
	"path/filepath"
	"testing"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/setup"
)

func TestJupytersOwnTestsAndJupyterRun(t *testing.T) {
	t.Parallel()
	run := Need(t, "jupyter-run")
	python := filepath.Join(filepath.Dir(run), "python3")
	for _, name := range []string{setup.Name, setup.YaegiName} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := NewUser(t)
			if u.Exec(python, "-c", "import jupyter_kernel_test").Run() != nil {
				Absent(t, "Jupyter's Python lacks jupyter_kernel_test")
			}
			Check(t, Kernel(t).Register(t.Context(), u.Path("jupyter-data")))
			u.Setenv("KERNEL=" + name)
			u.Write("conformance.py", Read(t, "testdata/conformance.py"))
			Must(t, u.Exec(python, "conformance.py"))

			u.Write("a.go", "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(6 * 7) }\n")
			u.Write("jupyter_run_config.py", "import jupyter_client.runapp as app\napp.OUTPUT_TIMEOUT = 180\n")
			Contains(t, Must(t, u.Exec(run, "--config=jupyter_run_config.py", "--kernel="+name, "a.go")), "42\n")
		})
	}
}
