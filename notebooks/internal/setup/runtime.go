package setup

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/cachedir"
	"queenslab/internal/process"
)

// wasmFolders hold the source of a live page's runtime. The embed line in main.go must carry them.
var wasmFolders = []string{"internal", "queens", "repl", "notebooks/show", "notebooks/internal"}

// WebAssembly returns a program of the repository, built for a browser and gzipped, and
// the script with which that version of Go supports it. It builds them only once.
func (k *Kernel) WebAssembly(ctx context.Context, repo fs.FS, program string) (gzipped []byte, support string, err error) {
	const programFile, supportFile = "main.wasm.gz", "wasm_exec.js"
	source, err := cachedir.ReadSource(repo, append([]string{"go.mod", "go.sum"}, wasmFolders...))
	if err != nil {
		return nil, "", err
	}
	dir := filepath.Join(k.Dir, "wasm-"+cachedir.Tree{"source": source.Hash(), "go": k.GoVersion, "program": program, "flags": strings.Join(wasmFlags(), " ")}.Hash())
	var script []byte
	read := func() bool {
		var programErr, scriptErr error
		gzipped, programErr = os.ReadFile(filepath.Join(dir, programFile))
		script, scriptErr = os.ReadFile(filepath.Join(dir, supportFile))
		return programErr == nil && scriptErr == nil
	}
	err = k.Ensure(ctx, dir, read, func(staging string) error {
		return k.Step("Building Go for the browser (once; about a minute)", func() error {
			return inScratch(source, func(scratch string) error {
				build := k.Go(scratch, slices.Concat([]string{"build"}, wasmFlags(), []string{"-o", "main.wasm", program})...)
				build.Env = append(build.Env, "GOOS=js", "GOARCH=wasm", "GOWORK=off")
				if err := process.Run(ctx, build); err != nil {
					return err
				}
				wasm, wasmErr := os.ReadFile(filepath.Join(scratch, "main.wasm"))
				script, err = os.ReadFile(filepath.Join(k.goRoot, "lib", "wasm", supportFile))
				if err := errors.Join(wasmErr, err); err != nil {
					return err
				}
				gzipped = compress(wasm)
				return cachedir.Tree{programFile: string(gzipped), supportFile: string(script)}.WriteIn(staging)
			})
		})
	})
	if err != nil {
		return nil, "", fmt.Errorf("building Go for the browser: %w%s", err, Advice(err))
	}
	return gzipped, string(script), nil
}

// wasmFlags make the program over a tenth smaller. They leave out the names, and turn
// off inlining in the packages that read code or draw, as against running it, and in
// those whose time is small beside that of the interpreted code that calls them.
func wasmFlags() []string {
	flags := []string{"-trimpath", "-ldflags=-s -w"}
	for pattern := range strings.FieldsSeq(`go/... golang.org/x/... encoding/... regexp/... text/... compress/... crypto/... net/... flag log
		math/big time os/... io/... path/... syscall/... internal/poll bufio hash/... html embed context
		fmt strconv internal/strconv strings bytes errors container/... queenslab/queens/ga
		queenslab/notebooks/... queenslab/queens/draw/... queenslab/queens/internal/notation queenslab/queens/check/...
		queenslab/repl/source queenslab/repl/notebook queenslab/repl/rules queenslab/repl/diagnostic queenslab/repl/session
		queenslab/repl/step/... queenslab/repl/scope/... queenslab/repl/symbols queenslab/repl/internal/prompt
		queenslab/repl/internal/export queenslab/repl/transfer queenslab/internal/... queenslab/repl/internal/eval queenslab/repl/internal/eval/stdlib
		queenslab/repl/internal/eval/erase queenslab/repl/internal/eval/host queenslab/repl/internal/eval/lower queenslab/repl/internal/eval/typecheck`) {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid, and a buffer takes everything
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}
