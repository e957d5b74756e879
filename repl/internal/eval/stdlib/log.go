package stdlib

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"

	"queenslab/repl/internal/eval/rt"
)

// Library log and flag keep a logger and a set of flags for the whole process,
// write to its standard error, and end it. Here each session has its own.

// ResetFlags forgets the flags that the program has defined, as running it again would.
func (l *Library) ResetFlags() {
	name := ""
	if len(l.args) > 0 {
		name = l.args[0]
	}
	l.flags = flag.NewFlagSet(name, flag.ExitOnError)
	l.flags.Usage = func() { l.usage() }
	l.usage = func() {
		fmt.Fprintf(l.withOutput(l.flags).Output(), "Usage of %s:\n", name)
		l.flags.PrintDefaults()
	}
}

// withOutput keeps a set of flags from writing to the process's own standard error, as it does by default.
func (l *Library) withOutput(set *flag.FlagSet) *flag.FlagSet {
	if set.Output() == os.Stderr {
		set.SetOutput(l.machine.Stream(l.machine.Files.Stderr))
	}
	return set
}

// keepingOutput makes a call of a method of [flag.FlagSet], which may be the one that restores the default.
func keepingOutput(c rt.Call, call func(rt.Call)) {
	set := library(c).withOutput(c.Args[0].Interface().(*flag.FlagSet))
	call(c)
	library(c).withOutput(set)
}

// asMethod returns the call of a method that a function of log or flag stands for, or nil.
func (l *Library) asMethod(pkg, name string, sig rt.Signature) *rt.Function {
	receiver := map[string]func() any{"log": func() any { return l.logger }, "flag": func() any { return l.flags }}[pkg]
	if receiver == nil || replacement(pkg+"."+name) != nil {
		return nil
	}
	t := reflect.TypeOf(receiver())
	if _, ok := t.MethodByName(name); !ok {
		return nil
	}
	method := l.Method(t, name, rt.Signature{Params: append(rt.CompiledTypes(t), sig.Params...), Results: sig.Results})
	return method.Around(func(c rt.Call, call func(rt.Call)) {
		c.Args = append(rt.Values(receiver()), c.Args...)
		call(c)
	})
}

func logReplacement(name string) any {
	member, isMethod := strings.CutPrefix(name, "log.Logger.")
	switch {
	case name == "log.Default":
		return func(c rt.Call) *log.Logger { return library(c).logger }
	case !isMethod:
		return nil
	case member == "Output":
		return func(c rt.Call, l *log.Logger, _ int, text string) error { return logLine(c, l, "Print", text) }
	case len(member) < 5 || !strings.Contains("Print Fatal Panic", member[:5]):
		return nil
	case strings.HasSuffix(member, "f"):
		return func(c rt.Call, l *log.Logger, f string, a []any) {
			_ = logLine(c, l, member[:5], sprintf(c, f, a, nil))
		}
	}
	return func(c rt.Call, l *log.Logger, a []any) {
		_ = logLine(c, l, member[:5], sprint(c, a, member[5:] == "ln"))
	}
}

// log writes a line, and then goes on as kind says: Print, Fatal or Panic.
func logLine(c rt.Call, l *log.Logger, kind, text string) error {
	c.Check()
	line := text
	if flags := l.Flags(); flags&(log.Lshortfile|log.Llongfile) != 0 { // the logger would find one of our own lines
		place, _ := filepath.Abs(c.Line())
		place = filepath.ToSlash(place)
		if flags&log.Lshortfile != 0 {
			place = path.Base(place)
		}
		prefix := l.Prefix()
		if flags&log.Lmsgprefix != 0 {
			prefix, line = "", prefix+line
		}
		l, line = log.New(l.Writer(), prefix, flags&^(log.Lshortfile|log.Llongfile)), place+": "+line
	}
	err := l.Output(0, line)
	switch kind {
	case "Fatal":
		c.Exit(1)
	case "Panic":
		panic(text)
	}
	return err
}

func flagReplacement(name string) any {
	switch name {
	case "flag.Parse":
		return func(c rt.Call) {
			l := library(c)
			_ = parseFlags(c, l.flags, l.args[min(1, len(l.args)):])
		}
	case "flag.FlagSet.Parse":
		return parseFlags
	case "flag.NewFlagSet":
		return func(c rt.Call, name string, handling flag.ErrorHandling) *flag.FlagSet {
			return library(c).withOutput(flag.NewFlagSet(name, handling))
		}
	case "flag.FlagSet.Var":
		return func(c rt.Call, set *flag.FlagSet, value flag.Value, name, usage string) {
			library(c).withOutput(set).Var(value, name, usage)
			if box, ok := c.Args[1].Interface().(rt.Box); ok && isZeroFlag(c, box) {
				set.Lookup(name).DefValue = ""
			}
		}
	}
	return nil
}

func parseFlags(c rt.Call, set *flag.FlagSet, args []string) error {
	if library(c).withOutput(set).ErrorHandling() != flag.ExitOnError {
		return set.Parse(args)
	}
	set.Init(set.Name(), flag.ContinueOnError)
	defer set.Init(set.Name(), flag.ExitOnError)
	if err := set.Parse(args); errors.Is(err, flag.ErrHelp) {
		c.Exit(0)
	} else if err != nil {
		c.Exit(2)
	}
	return nil
}

// isZeroFlag reports whether a flag of the user's type prints as that type's zero value does. Package
// flag shows no default for such a one, but it sees only a proxy, so the flag's own text is blanked.
func isZeroFlag(c rt.Call, box rt.Box) bool {
	t := box.Type
	zero := reflect.Zero(t.Rep)
	if t.Kind == reflect.Pointer {
		zero = t.Close(reflect.New(t.Elem.Rep))
	}
	return Sprint(c, zero, t) == box.String()
}
