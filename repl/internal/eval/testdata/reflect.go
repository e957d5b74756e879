package main

import (
	"container/list"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"html"
	"io"
	"math/big"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

type Board []int

func (b Board) String() string { return "a board" }

type (
	Row   int
	inner struct{ Shown, kept int }
	Node  struct {
		Name string `json:"name" unit:"none"`
		row  Row
		inner
		Next  *Node
		Board Board
		Any   any
		Err   error
		By    map[Row]string
		F     func(int, Row) bool
		Wait  time.Duration
		Pair  [2]uint8
	}
	Pair[T any] struct{ A, B T }
)

func try(f func()) {
	defer func() { fmt.Println("recovered:", recover()) }()
	f()
}

func walk(v reflect.Value, depth int) {
	fmt.Println(strings.Repeat(" ", depth), v.Kind(), v.Type(), v.CanSet(), v.CanAddr(), v.CanInterface(), v.IsZero(), v.String())
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			walk(v.Elem(), depth+1)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			f := v.Type().Field(i)
			fmt.Println(f.Name, f.Type, f.Tag.Get("unit"), f.IsExported(), f.Anonymous, f.PkgPath, f.Index, f.Offset)
			walk(v.Field(i), depth+1)
		}
	case reflect.Slice, reflect.Array:
		fmt.Println(v)
		for i := range v.Len() {
			walk(v.Index(i), depth+1)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			walk(key, depth+1)
			walk(v.MapIndex(key), depth+1)
		}
	case reflect.Int, reflect.Int64:
		fmt.Printf("%d %v %5d\n", v.Int(), v, v)
	}
}

func types() {
	for _, x := range []any{1, "a", Board{}, Row(1), &Node{}, Node{}, []Row{}, []any{}, map[string]Row{}, Pair[Row]{}, struct{ X int }{},
		time.Second, errors.New(""), walk, make(chan Row), [3]Row{}, io.EOF, reflect.TypeOf(Row(0))} {
		t := reflect.TypeOf(x)
		fmt.Printf("%v %q %q %v %v %v %T\n", t, t.Name(), t.PkgPath(), t.Kind(), t.Size(), t.Comparable(), t)
	}
	node := reflect.TypeFor[Node]()
	fmt.Println(reflect.TypeOf(nil), node == reflect.TypeOf(&Node{}).Elem(), reflect.TypeOf(Board{}).Elem() == reflect.TypeOf(0), reflect.TypeOf(Row(0)) == reflect.TypeOf(0))
	f, _ := node.FieldByName("F")
	shown, ok := node.FieldByName("Shown")
	_, absent := node.FieldByName("absent")
	fmt.Println(f.Type.NumIn(), f.Type.In(1), f.Type.Out(0), shown.Index, ok, absent, map[reflect.Type]int{node: 1}[reflect.TypeOf(Node{})])
	try(func() { node.Elem() })
	try(func() { reflect.TypeOf(Row(0)).NumField() })
	try(func() { reflect.TypeOf(Row(0)).Key() })
	var mismatch *json.UnmarshalTypeError
	fmt.Println(errors.As(json.Unmarshal([]byte(`"a"`), new(Row)), &mismatch), mismatch.Type == reflect.TypeFor[Row]())
}

func values() {
	n := &Node{Name: "a", row: 2, inner: inner{3, 4}, Next: &Node{}, Board: Board{1}, Any: Row(5), By: map[Row]string{6: "six"}, Wait: time.Second}
	walk(reflect.ValueOf(n), 0)
	v := reflect.Indirect(reflect.ValueOf(n))
	v.Field(0).SetString("b")
	v.FieldByName("Shown").SetInt(7)
	v.FieldByName("Board").Index(0).SetInt(8)
	v.FieldByName("Any").Set(reflect.ValueOf(Board{9}))
	v.FieldByName("Wait").Set(reflect.ValueOf(time.Minute))
	v.FieldByName("Next").Set(reflect.ValueOf(n))
	fmt.Println(n.Name, n.Shown, n.Board[0], n.Any, n.Wait, n.Next == n, v.FieldByName("Board").Interface().(Board)[0], v.FieldByName("absent"))
	fmt.Println(reflect.ValueOf(map[Row]int{1: 1}).MapKeys(), reflect.ValueOf(map[string]Row{"k": 1}).MapKeys(), reflect.ValueOf(nil).Kind(), reflect.ValueOf("go").Index(1))
	held := reflect.ValueOf(list.New().PushBack(Row(3))).Elem().FieldByName("Value")
	fmt.Printf("%v %T %v %T\n", held, held.Interface(), held.Elem().Type(), held)
	try(func() { v.Field(1).SetInt(1) })
	try(func() { v.Field(1).Interface() })
	try(func() { v.FieldByName("kept").SetInt(1) })
	try(func() { v.FieldByName("Any").Set(v.Field(1)) })
	try(func() { reflect.ValueOf(*n).Field(0).SetString("") })
	try(func() { reflect.ValueOf([1]Row{}).Index(0).SetInt(1) })
	try(func() { v.FieldByName("Shown").Set(reflect.ValueOf(Row(1))) })
	try(func() { v.Field(0).Int() })
	try(func() { v.Field(99) })
	try(func() { reflect.ValueOf(nil).Type() })
}

func packages() {
	data := []byte("1 5 8 6")
	h := sha256.New()
	fmt.Fprint(h, Board{})
	small := fnv.New32a()
	small.Write(data)
	fmt.Printf("%x %x %x %x %x\n", h.Sum(nil), md5.Sum(data), sha1.Sum(data), sha512.Sum512(data), crc32.ChecksumIEEE(data))
	fmt.Println(small.Sum32(), hex.EncodeToString(data), base64.StdEncoding.EncodeToString(data), binary.BigEndian.Uint32(data))
	u, err := url.Parse("postgres://user:pass@example.com:5432/path?k=v#f")
	fmt.Println(u, err, u.User.Username(), u.Port(), u.Query()["k"], html.EscapeString("<"), utf16.Encode([]rune("♛")))
	secret := make([]byte, 16)
	rand.Read(secret)
	below, _ := rand.Int(rand.Reader, big.NewInt(8))
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Println(slices.Max(secret) > 0, below.Int64() < 8, stats.TotalAlloc > 0)
}

func main() {
	types()
	values()
	packages()
}
