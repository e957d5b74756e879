package rt

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"path"
	"path/filepath"
	"reflect"
	"strings"
)

// Packages log and flag keep a logger and a set of flags for the whole process,
// write to its standard error, and end it. Here each machine has its own.

// ResetFlags forgets the flags that the program has defined, as running it again would.
func (m *Machine) ResetFlags() {
	name := ""
	if len(m.Args) > 0 {
		name = m.Args[0]
	}
	m.flags = flag.NewFlagSet(name, flag.ExitOnError)
	m.flags.Usage = func() { m.usage() }
	m.usage = func() {
		fmt.Fprintf(m.withOutput(m.flags).Output(), "Usage of %s:\n", name)
		m.flags.PrintDefaults()
	}
}

func (m *Machine) withOutput(set *flag.FlagSet) *flag.FlagSet {
	if set.Output() == stderr {
		set.SetOutput(stream{m, stderr})
	}
	return set
}

func (m *Machine) standardLogger() *log.Logger {
	m.logger.CompareAndSwap(nil, log.New(stream{m, stderr}, "", log.LstdFlags))
	return m.logger.Load()
}

// asMethod returns the call of a method that a function of log or flag stands for, or nil.
func (m *Machine) asMethod(pkg, name string, sig Signature) *Function {
	receiver := map[string]func() any{"log": func() any { return m.standardLogger() }, "flag": func() any { return m.flags }}[pkg]
	if receiver == nil || replacement(pkg+"."+name) != nil {
		return nil
	}
	t := reflect.TypeOf(receiver())
	if _, ok := t.MethodByName(name); !ok {
		return nil
	}
	method := m.Method(t, name, Signature{append(compiledTypes(t), sig.Params...), sig.Results})
	return sig.Native(func(c Call) []reflect.Value {
		c.Args = append(values(receiver()), c.Args...)
		return method.native(c)
	})
}

func logReplacement(name string) any {
	member, isMethod := strings.CutPrefix(name, "log.Logger.")
	switch {
	case name == "log.Default":
		return func(c Call) *log.Logger { return c.machine().standardLogger() }
	case !isMethod:
		return nil
	case member == "Output":
		return func(c Call, l *log.Logger, _ int, text string) error { return c.log(l, "Print", text) }
	case len(member) < 5 || !strings.Contains("Print Fatal Panic", member[:5]):
		return nil
	case strings.HasSuffix(member, "f"):
		return func(c Call, l *log.Logger, f string, a []any) { _ = c.log(l, member[:5], c.sprintf(f, a, nil)) }
	}
	return func(c Call, l *log.Logger, a []any) { _ = c.log(l, member[:5], c.sprint(a, member[5:] == "ln")) }
}

// log writes a line, and then goes on as kind says: Print, Fatal or Panic.
func (c Call) log(l *log.Logger, kind, text string) error {
	c.check()
	line := text
	if flags := l.Flags(); flags&(log.Lshortfile|log.Llongfile) != 0 { // the logger would find one of our own lines
		place, _ := filepath.Abs(c.machine().Locate(c.G.site.Pos))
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
		c.exit(1)
	case "Panic":
		panic(text)
	}
	return err
}

func flagReplacement(name string) any {
	switch name {
	case "flag.Parse":
		return func(c Call) { m := c.machine(); _ = c.parseFlags(m.flags, m.Args[min(1, len(m.Args)):]) }
	case "flag.FlagSet.Parse":
		return Call.parseFlags
	case "flag.FlagSet.PrintDefaults":
		return func(c Call, set *flag.FlagSet) { c.machine().withOutput(set).PrintDefaults() }
	case "flag.FlagSet.Var":
		return func(c Call, set *flag.FlagSet, value flag.Value, name, usage string) {
			c.machine().withOutput(set).Var(value, name, usage)
			if p, ok := value.(flagProxy); ok && p.isZero(c) {
				set.Lookup(name).DefValue = ""
			}
		}
	}
	return nil
}

func (c Call) parseFlags(set *flag.FlagSet, args []string) error {
	if c.machine().withOutput(set).ErrorHandling() != flag.ExitOnError {
		return set.Parse(args)
	}
	set.Init(set.Name(), flag.ContinueOnError)
	defer set.Init(set.Name(), flag.ExitOnError)
	if err := set.Parse(args); errors.Is(err, flag.ErrHelp) {
		c.exit(0)
	} else if err != nil {
		c.exit(2)
	}
	return nil
}

// Package flag shows a default unless it is the text of a zero value of the flag's Go type. A
// proxy has none, so where the user's type would show no default, the flag's own text is blanked.
type flagProxy struct{ proxy }

func (p flagProxy) isZero(c Call) bool {
	t := p.box.Type
	zero := reflect.Zero(t.Rep)
	if t.Kind == reflect.Pointer {
		zero = t.Close(reflect.New(t.Elem.Rep))
	}
	return c.Sprint(zero, t) == p.String()
}

func (p flagProxy) Set(text string) error {
	return p.box.m.asError(p.call("Set", text)[0].Interface())
}

func (p flagProxy) IsBoolFlag() bool { return p.has("IsBoolFlag") && p.call("IsBoolFlag")[0].Bool() }

func (p flagProxy) String() string {
	if p.box.Type == nil {
		return ""
	}
	return p.box.String()
}
