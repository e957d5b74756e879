package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// HoldToVersion makes an engine that uses the Go compiler refuse what [source.GoVersion] lacks, in the
// evaluator's words. A newer compiler can be told to refuse new syntax, but not a new name in its
// library. And the course's own compiler takes some new syntax for a plain mistake.
func HoldToVersion(ctx context.Context, p *notebook.Program, compiled notebook.Engine) error {
	if p.SelectsAny(source.MayBeNewer) {
		if err := newerGo(p); err != nil {
			return err
		}
	}
	err := compiled(ctx, p)
	if slices.ContainsFunc(source.Errors(err), func(e *source.Error) bool { return strings.HasPrefix(e.Message, "unknown field") }) {
		return cmp.Or(newerGo(p), err)
	}
	return err
}

// newerGo returns the evaluator's errors about a program that blame the version of Go.
func newerGo(p *notebook.Program) error {
	_, err := typecheck.New().Program(source.OneFile(p.Source))
	return source.JoinErrors(slices.DeleteFunc(source.Errors(err), func(e *source.Error) bool { return !e.NewerGo }))
}
