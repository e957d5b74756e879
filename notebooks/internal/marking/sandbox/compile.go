package sandbox

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// prelude is initialised before any of the student's code, and ends the program if its heap grows too large.
// The limit is well above that of package check, which can say more about the cause. The interpreter has its own.
var prelude = fmt.Sprintf(`package main

import (osʹ "os"; debugʹ "runtime/debug"; metricsʹ "runtime/metrics"; timeʹ "time")

var _ = func() struct{} {
	const most = 1 << 30
	osʹ.Stderr.WriteString(%q)
	debugʹ.SetMemoryLimit(most / 2) // so that garbage is not held against the student
	go func() {
		heap := []metricsʹ.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range timeʹ.Tick(5 * timeʹ.Millisecond) {
			metricsʹ.Read(heap)
			if heap[0].Value.Uint64() > most {
				panic("out of memory")
			}
		}
	}()
	return struct{}{}
}()
`, startedLine)

var alwaysNeeded = []string{"queenslab/queens/check", "os", "runtime/debug", "runtime/metrics", "time"}

// build calls the compiler and the linker itself. That takes under half the time of
// go build, and leaves none of a student's code in Go's cache.
func (r *Runner) build(ctx context.Context, p *notebook.Program, dir string) error {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", p.Source.Text, parser.ImportsOnly) // the compiler reports bad syntax
	paths := make([]string, len(file.Imports))
	for i, spec := range file.Imports {
		paths[i], _ = strconv.Unquote(spec.Path.Value)
	}
	config, missing, err := r.importConfig(ctx, paths)
	if err != nil {
		return mark.SystemError{Err: err}
	}
	if missing >= 0 {
		at := files.Position(file.Imports[missing].Path.Pos())
		return &source.Error{Position: p.Source.Locate(at.Filename, at.Line, at.Column), Message: "this package is in neither Go's standard library nor queenslab"}
	}
	output, err := r.compile(ctx, dir, config, p.Source.Text, p.Mode == notebook.CompileOnly)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if problems := diagnostic.CompilerErrors(p.Source, output); problems != nil {
		return problems
	}
	// A fault of this machine, such as a full disk, is never blamed on a student.
	if output, err := r.compile(ctx, dir, config, "package main\nfunc main() {}", false); err != nil {
		return mark.SystemError{Err: fmt.Errorf("cannot compile on this machine: %w\n%s", err, output)}
	}
	return &source.Error{Message: strings.TrimSpace(output)}
}

// isImportable is false for other modules, which one machine may have and another not, and for the go command's patterns.
func isImportable(path string) bool {
	parts := strings.Split(path, "/")
	return module.CheckImportPath(path) == nil && !strings.Contains(path, ".") && !slices.Contains(parts, "internal") &&
		!slices.Contains([]string{"all", "std", "cmd", "tool", "work", "vendor", "C"}, parts[0])
}

// importConfig tells the tools where the compiled packages are. Missing is the first of the paths that cannot be imported, or -1.
func (r *Runner) importConfig(ctx context.Context, paths []string) (config string, missing int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.archives == nil {
		r.archives = map[string]string{"unsafe": "built in"}
	}
	unknown := slices.DeleteFunc(slices.Concat(paths, alwaysNeeded), func(path string) bool {
		_, known := r.archives[path]
		return known || !isImportable(path)
	})
	if len(unknown) > 0 {
		output, err := r.tool(ctx, r.Dir, append([]string{"list", "-e", "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}"}, unknown...)...)
		if err != nil {
			return "", 0, fmt.Errorf("cannot compile on this machine: %w\n%s", err, output)
		}
		for line := range strings.Lines(output) {
			if path, archive, ok := strings.Cut(strings.TrimSpace(line), "="); ok && archive != "" {
				r.archives[path] = archive
			}
		}
		if i := slices.IndexFunc(alwaysNeeded, func(path string) bool { return r.archives[path] == "" }); i >= 0 {
			return "", 0, fmt.Errorf("cannot compile package %s on this machine\n%s", alwaysNeeded[i], output)
		}
	}
	var text strings.Builder
	for path, archive := range r.archives {
		fmt.Fprintf(&text, "packagefile %s=%s\n", path, archive)
	}
	return text.String(), slices.IndexFunc(paths, func(path string) bool { return !isImportable(path) || r.archives[path] == "" }), nil
}

func (r *Runner) compile(ctx context.Context, dir, config, text string, compileOnly bool) (output string, err error) {
	for name, text := range map[string]string{"prelude.go": prelude, "main.go": text, "imports": config} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if err == nil {
		output, err = r.tool(ctx, dir, "tool", "compile", "-p", "main", "-lang", source.GoVersion, "-complete", "-importcfg", "imports", "-o", "main.a", "prelude.go", "main.go")
	}
	if err == nil && !compileOnly {
		output, err = r.tool(ctx, dir, "tool", "link", "-s", "-importcfg", "imports", "-o", "program", "main.a")
	}
	return output, err
}

func (r *Runner) tool(ctx context.Context, dir string, args ...string) (output string, err error) {
	var log mark.TailBuffer
	cmd := r.Go(dir, args...)
	cmd.Env = append(cmd.Environ(), "GOPROXY=off", "GOGC=400") // a submission downloads nothing
	cmd.Stdout, cmd.Stderr = &log, &log
	err = process.Run(ctx, cmd)
	return log.String(), err
}
