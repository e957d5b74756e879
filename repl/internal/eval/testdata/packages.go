// Packages that look at types by reflection, or keep state for the whole process.
package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"math"
	"math/big"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"time"
)

type (
	Colour int
	Name   string
	Point  struct{ X, Y int }
	Bits   []byte
	Tree   struct {
		Value int     `json:"value"`
		Kids  []*Tree `json:"kids,omitempty"`
	}
	Base struct {
		ID     int
		Shared string
		Note   string `json:"note"`
	}
	extra struct {
		Shared string
		Deep   float64
	}
	Other struct{ Link *Other }
	Run   struct {
		Base
		extra
		*Point
		sync.Mutex
		Seed    int64           `json:"seed,string"`
		Title   Name            `json:"title,omitempty"`
		Skipped int             `json:"-"`
		Dash    int             `json:"-,"`
		Colour  Colour          `json:"colour"`
		By      map[Colour]Name `json:",omitempty"`
		ByID    map[int]Point
		Pair    [2]Point
		Bits    Bits
		Any     any
		Shape   fmt.Stringer
		When    time.Time `json:",omitzero"`
		Took    time.Duration
		Big     big.Int
		Raw     json.RawMessage `json:",omitempty"`
		Count   *int
		Grade   Grade
		hidden  int
	}
	Grade        struct{ marks int }
	Box[T any]   struct{ Item T }
	Failing      struct{}
	Sizes        []int
	WithFunction struct{ F func() }
)

var errNo = errors.New("no")

func (c Colour) MarshalText() ([]byte, error) { return []byte([]string{"red", "green"}[c]), nil }
func (c *Colour) UnmarshalText(text []byte) error {
	i := strings.Index("rg", string(text[:1]))
	if i < 0 {
		return fmt.Errorf("colour %q: %w", text, errNo)
	}
	*c = Colour(i)
	return nil
}
func (g *Grade) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, " [ %d ] ", g.marks), nil }
func (g *Grade) UnmarshalJSON(data []byte) error {
	type plain [1]int
	var p plain
	err := json.Unmarshal(data, &p)
	g.marks = p[0]
	return err
}
func (Failing) MarshalJSON() ([]byte, error) { return nil, errNo }
func (n Name) String() string                { return "Name " + string(n) }
func (s *Sizes) String() string              { return fmt.Sprint([]int(*s)) }
func (s *Sizes) Set(text string) error {
	if text == "bad" {
		return errNo
	}
	*s = append(*s, len(text))
	return nil
}

func write(x any) {
	text, err := json.Marshal(x)
	fmt.Printf("%s %v\n", text, err)
}

func read[T any](text string, start T) {
	err := json.Unmarshal([]byte(text), &start)
	fmt.Printf("%T %v: ", err, err)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		fmt.Print(e.Offset, " ", e.Type, " ")
	}
	write(&start)
}

func encoding() {
	run := &Run{
		Base: Base{1, "a", "<b>&"}, extra: extra{"b", 0.5}, Point: &Point{3, 4}, Seed: 7, Colour: 1, By: map[Colour]Name{1: "g", 0: "r"},
		ByID: map[int]Point{10: {}, 9: {1, 1}}, Bits: Bits("hi"), Any: []any{Point{}, nil, Name("n"), map[string]any{"k": &Tree{}}},
		Shape: Name("s"), Took: time.Second, Raw: json.RawMessage(`{"a": 1}`), Grade: Grade{5},
	}
	run.Big.SetInt64(99)
	cycle := &Other{}
	cycle.Link = cycle
	for _, x := range []any{
		run, &Run{When: time.Unix(0, 0).UTC()}, Grade{1}, []Grade{{2}}, map[string]Grade{"g": {3}}, Box[[]Name]{[]Name{"é\u2028"}}, []Point(nil), []Point{}, (*Grade)(nil),
		Tree{1, []*Tree{{2, nil}, nil}}, cycle, Failing{}, []any{1, Failing{}}, WithFunction{}, map[Point]int{}, Box[float64]{math.NaN()}, Box[error]{errNo},
		struct {
			A float32 `json:"a b"`
			B bool    `json:",string"`
			C string  `json:",string"`
			D []int   `json:"d\\,omitempty"`
			E Point   `json:",omitzero"`
			F Point   `json:",omitempty"`
		}{A: 0.1, C: "c"},
	} {
		write(x)
	}
	text, _ := json.MarshalIndent(Tree{1, []*Tree{{}}}, ">", "  ")
	fmt.Println(string(text))
	e := json.NewEncoder(os.Stdout)
	e.SetEscapeHTML(false)
	fmt.Println(e.Encode(run.Base))

	text, _ = json.Marshal(run)
	read(string(text), (*Run)(nil))
	for _, text := range []string{
		`{"id": "x", "SEED": "5", "x": 2, "unknown": [1]}`, `{"seed": 5}`, `{"colour": "blue", "ID": 3}`, `{"colour": 1}`, `{"Grade": "x"}`, `{"Pair": [{"X": 1}, {"Y": 1.5}, {}]}`,
		`{"Count": 3, "Any": {"a": [1, "b"]}, "title": 3}`, `{"ByID": null, "When": "2020-01-02T03:04:05Z", "Deep": true}`, `[1]`, `{"ID": 1`, ``, `null`, `{"Shape": 1}`,
	} {
		read(text, &Run{Base: Base{Note: "kept"}, ByID: map[int]Point{1: {}}})
	}
	read(`{"kids": [{"value": 2}, null, {"kids": [{"value": "x"}]}]}`, Tree{Value: 9})
	read(`[{"X": 1}]`, []Point{{5, 5}, {6, 6}})
	read(`[]`, []Point(nil))
	read(`{"b": {"X": 1}}`, map[Name]Point{"a": {}, "b": {5, 5}})
	read(`{"X": 1}`, any(&Point{5, 5}))
	read(`"AQI="`, Bits{})
	read(`300`, Box[int8]{})
	read(`{"Item": 300}`, Box[int8]{})
	fmt.Println(json.Unmarshal([]byte(`{}`), Point{}), json.Unmarshal([]byte(`{}`), (*Point)(nil)), json.Unmarshal([]byte(`{"x": {}}`), &map[int]Point{}))

	var loose map[string]any
	d := json.NewDecoder(strings.NewReader(`{"n": 1, "list": [{"a": 2}]} {"X": 1, "Z": 2} {"n": 1.0}`))
	fmt.Println(d.Decode(&loose), loose, loose["list"].([]any)[0].(map[string]any)["a"].(float64))
	loose["list"].([]any)[0] = Point{1, 2}
	write(loose)
	write(loose["list"])
	d.DisallowUnknownFields()
	d.UseNumber()
	fmt.Println(d.Decode(new(Point)), d.Decode(&loose), loose["n"].(json.Number), d.Decode(&loose))
}

func equality() {
	ring := func() *Other { o := &Other{}; o.Link = &Other{o}; return o }
	var loose any
	_ = json.Unmarshal([]byte(`{"a": [1]}`), &loose)
	all := []any{
		nil, 1, Colour(1), []int{1}, Sizes{1}, Sizes{}, Sizes(nil), Point{1, 2}, &Point{1, 2}, &Point{1, 2}, ring(), ring(), WithFunction{}, WithFunction{func() {}},
		map[Name][]Point{"a": {{}}}, map[Name][]Point{"a": {{}}}, map[Name][]Point{"b": {{}}}, []any{Name("a")}, []any{"a"}, loose, map[string]any{"a": []any{1.0}},
		Box[float64]{math.NaN()}, Box[*big.Int]{big.NewInt(2)}, Box[*big.Int]{big.NewInt(2)}, Grade{1}, Grade{2}, Box[error]{errors.New("no")}, Box[error]{errNo},
	}
	for _, x := range all {
		for _, y := range all {
			fmt.Print(map[bool]string{true: "=", false: "."}[reflect.DeepEqual(x, y)])
		}
		fmt.Println()
	}
}

func logging() {
	log.SetFlags(0)
	log.Println("to standard error", Name("n"))
	log.SetPrefix("p: ")
	log.Printf("%T %v", Point{}, Point{})
	var b bytes.Buffer
	l := log.New(&b, "q: ", log.Lshortfile|log.Lmsgprefix)
	l.Print(Name("a"), Name("b"), 1, 2)
	_, rest, _ := strings.Cut(b.String(), ".go")
	fmt.Print(rest, log.Default().Prefix(), log.Flags(), log.Writer() == os.Stderr, "\n")
	defer func() { fmt.Println(recover()) }()
	log.Panicln("stop", Colour(1))
}

func flags() {
	var sizes Sizes
	more := Sizes{1}
	set := flag.NewFlagSet("queens", flag.ContinueOnError)
	n, wait := set.Int("n", 8, "board `size`"), set.Duration("wait", time.Second, "how long")
	set.Var(&sizes, "size", "one more")
	set.Var(&more, "more", "another")
	set.Func("say", "print it", func(s string) error { fmt.Println(s); return nil })
	fmt.Println(set.Parse([]string{"-n", "6", "-size=ab", "-say", "hi", "-wait=2m", "rest"}), *n, *wait, sizes, set.Args())
	set.Visit(func(f *flag.Flag) { fmt.Println(f.Name, f.Value) })
	fmt.Println(set.Parse([]string{"-size=bad"}))

	verbose := flag.Bool("v", false, "say more")
	flag.Usage = func() { fmt.Fprintln(flag.CommandLine.Output(), "usage:"); flag.PrintDefaults() }
	os.Args = []string{"program", "-v", "a"}
	flag.Parse()
	fmt.Println(*verbose, flag.NArg(), flag.Arg(0), flag.Parsed(), flag.Lookup("v").Value.String())
	os.Args = []string{"program", "-h"}
	flag.Parse()
	fmt.Println("not reached")
}

func files() {
	w := csv.NewWriter(os.Stdout)
	_ = w.WriteAll([][]string{{"n", "a, \"b\""}})
	fmt.Println(csv.NewReader(strings.NewReader("a,b\n1\n")).ReadAll())
	dir, _ := os.MkdirTemp("", "")
	defer os.RemoveAll(dir)
	_ = os.WriteFile(filepath.Join(dir, "a.txt"), nil, 0o600)
	fmt.Println(path.Join("a", "..", "b"), filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error {
		fmt.Println(filepath.Ext(name), d.IsDir(), err)
		return nil
	}))
}

func main() {
	encoding()
	equality()
	logging()
	files()
	flags()
}
