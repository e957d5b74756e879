package repl

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/transcripts")

func eachArchive(t *testing.T, pattern string, test func(t *testing.T, path string, parts map[string]string)) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("nothing matches", pattern)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			parts := map[string]string{}
			for _, file := range archive.Files {
				parts[file.Name] = string(file.Data)
			}
			test(t, path, parts)
		})
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// Each case's want is what Go prints for the same program. A valid one must
// print that when piped, when saved and loaded, and when exported and compiled.
func TestCases(t *testing.T) {
	eachArchive(t, "testdata/cases/*.txtar", func(t *testing.T, path string, parts map[string]string) {
		dir := t.TempDir()
		got := pipe(t, dir, parts["input"])
		if phrase, ok := parts["want-error"]; ok {
			if got.status != 1 || !strings.Contains(got.stderr, strings.TrimSpace(phrase)) {
				t.Errorf("got %+v, want status 1 and %q", got, phrase)
			}
			return
		}
		want := parts["want"]
		if got.status != 0 || got.stdout != want {
			t.Fatalf("got %+v, want %q", got, want)
		}
		if testing.Short() {
			return // the rest runs the case three more times, and links it
		}

		saved := pipe(t, dir, parts["input"]+":save saved.txt\n:export main.go\n")
		if loaded := pipe(t, dir, ":load saved.txt\n"); loaded.status != 0 || loaded.stdout != want {
			t.Errorf("after :load got %+v, want %q", loaded, want)
		}
		if filepath.Base(path) == "redefine-method.txtar" && strings.Contains(saved.stderr, "only the last version of B.Cost") {
			return
		}
		program := filepath.Join(dir, "main.go")
		if out, err := exec.Command("go", "run", "-ldflags=-s", program).CombinedOutput(); err != nil || string(out) != want {
			source, _ := os.ReadFile(program)
			t.Errorf("the exported program gives %q, %v; want %q\n%s%s", out, err, want, saved.stderr, source)
		}
	})
}

// A transcript holds an input, any files that it needs, and all that the prompt then says.
func TestTranscripts(t *testing.T) {
	eachArchive(t, "testdata/transcripts/*.txtar", func(t *testing.T, path string, parts map[string]string) {
		dir := t.TempDir()
		for name, text := range parts {
			write(t, filepath.Join(dir, name), text)
		}
		cmd := promptCommand(t, dir)
		cmd.Stdin = strings.NewReader(parts["input"])
		out, _ := cmd.CombinedOutput()
		got := string(out) + "[" + cmd.ProcessState.String() + "]\n"
		if *update {
			archive, _ := txtar.ParseFile(path)
			archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "output" })
			archive.Files = append(archive.Files, txtar.File{Name: "output", Data: []byte(got)})
			write(t, path, string(txtar.Format(archive)))
		} else if got != parts["output"] {
			t.Errorf("got:\n%s\nwant:\n%s", got, parts["output"])
		}
	})
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const clean = "s := `a\nb`\nfunc f(x int) int {\n\treturn x + len(s)\n}\n\nf(1)\n"
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(clean, "\n", "\r\n"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean": clean, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16": string(wide), "no final newline": strings.TrimSpace(clean),
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "my file é.go"), text)
		for _, input := range []string{text, ":load \"my file é.go\"\n"} {
			if got := pipe(t, dir, input); got != (outcome{stdout: "4\n"}) {
				t.Errorf("%s: %q gives %+v", name, input, got)
			}
		}
	}
}

func TestProgramFile(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		want outcome
	}{
		"arguments and input": {`var s string; fmt.Scan(&s); fmt.Println(s, os.Args[1:])`, outcome{"typed [a -b]\n", "", 0}},
		"exit":                {`defer fmt.Println("no"); os.Exit(3)`, outcome{"", "", 3}},
		"panic":               {`defer fmt.Print("bye"); panic(os.ErrClosed)`, outcome{"bye", "panic: file already closed\n    main.go:3, in main: ", 2}},
		"goroutine":           {`go func() { panic(fmt.Sprint(1, os.Args[1])) }(); select {}`, outcome{"", "panic: 1a\n", 2}},
		"deadlock":            {`fmt.Fprint(os.Stdout, <-make(chan int))`, outcome{"", "fatal error: all goroutines are asleep - deadlock!\n", 2}},
		"unused import":       {`fmt.Print("no")`, outcome{"", `main.go:2:15: "os" imported and not used`, 1}},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "main.go"), "package main\nimport(\"fmt\"; \"os\")\nfunc main() { "+c.body+" }\n")
		got := runCommand(t, promptCommand(t, dir, "main.go", "a", "-b"), "typed\n")
		if got.stdout != c.want.stdout || got.status != c.want.status || !strings.HasPrefix(got.stderr, c.want.stderr) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestEmptyProgramFile(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.go"), "")
	if got := runCommand(t, promptCommand(t, dir, "main.go"), ""); got.status != 1 || !strings.Contains(got.stderr, "expected 'package'") {
		t.Errorf("got %+v", got)
	}
}

func TestNoToolchainIsNeeded(t *testing.T) {
	cmd := promptCommand(t, t.TempDir())
	cmd.Env = append(cmd.Env, "PATH=", "GOROOT=/nowhere")
	got := runCommand(t, cmd, "slices.Sorted(maps.Keys(map[int]int{2: 0, 1: 0}))\n:doc strings.ToUpper\n:verify\n")
	if !strings.HasPrefix(got.stdout, "[1 2]\nfunc ToUpper(s string) string\n") || !strings.Contains(got.stderr, ":verify needs the Go compiler") {
		t.Errorf("got %+v", got)
	}
}

func TestPipedCrashIsOneLine(t *testing.T) {
	got := pipe(t, t.TempDir(), mapRace+"\n")
	if got.status != 2 || !strings.HasPrefix(got.stderr, "fatal error: concurrent map") || strings.Count(got.stderr, "\n") != 1 {
		t.Errorf("got %+v", got)
	}
}

// mapRace writes only to a key that is there. Racing to add or remove keys can spoil the map before Go notices, and it then fails in other words.
const mapRace = "m := map[int]int{0: 0}; for range 8 { go func() { for i := 0; ; i++ { m[0] = i } }() }; select {}"
