package transfer

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

type sender struct {
	*Link
	writer
	regions []region
}

// A region is what one pointer or slice can reach.
type region struct {
	block
	elem reflect.Type
}

func (b block) end() uintptr { return uintptr(b.start) + b.size }

// Send returns a message with the variables' values, and all that an earlier message brought. The error may be a [*Refusal].
func (l *Link) Send() (message []byte, err error) {
	defer catch(&err)
	l.start()
	s := &sender{Link: l}
	for i := 0; i < len(l.parts); i++ {
		if p := l.parts[i]; p.start == nil {
			s.entries(l.maps[p.count], p.t, p.origin)
		} else {
			s.values(p.start, p.t, p.count, p.origin)
		}
	}
	return append(s.listBlocks(), s.data...), nil
}

// listBlocks writes the addresses of the blocks that both sides have, and then describes the new ones.
func (s *sender) listBlocks() []byte {
	var w writer
	for _, b := range s.blocks {
		w.number(int(uintptr(b.start)))
		s.regions = append(s.regions, region{block: b})
	}
	// Regions that overlap are either one inside the other, or slices of one array. So the outermost
	// gives the layout of them all. It comes first, and a block that both sides have is always outermost.
	slices.SortFunc(s.regions, func(a, b region) int {
		return cmp.Or(cmp.Compare(uintptr(a.start), uintptr(b.start)), cmp.Compare(b.size, a.size), cmp.Compare(sizeOf(b.elem), sizeOf(a.elem)))
	})
	var merged []region
	for _, r := range s.regions {
		if last := len(merged) - 1; last >= 0 && uintptr(r.start) < merged[last].end() {
			merged[last].size = max(merged[last].size, r.end()-uintptr(merged[last].start))
		} else {
			merged = append(merged, r)
		}
	}
	merged = slices.DeleteFunc(merged, func(r region) bool { return r.elem == nil })
	w.number(len(merged))
	numbers := map[reflect.Type]int{}
	for _, r := range merged {
		number, known := numbers[r.elem]
		if !known {
			number = len(numbers)
			numbers[r.elem] = number
		}
		w.number(number)
		if !known {
			w.layout(r.elem)
		}
		w.number(int(uintptr(r.start)))
		w.number(int(r.size))
		s.blocks = append(s.blocks, r.block)
	}
	return w.data
}

// sizeOf ranks a block that both sides have, whose type is nil, above any other.
func sizeOf(t reflect.Type) uintptr {
	if t == nil {
		return ^uintptr(0)
	}
	return t.Size()
}

func refuse(from origin, what string) { panic(failure{&Refusal{Variable: from.variable, What: what}}) }

func (s *sender) values(start unsafe.Pointer, t *Type, count int, from origin) {
	size := int(t.Rep.Size())
	if len(s.data)+count*size > MaxSize {
		refuse(from, fmt.Sprintf("more than the %d GB that can travel in all", MaxSize>>30))
	}
	if t.isNumbers() {
		s.data = append(s.data, unsafe.Slice((*byte)(start), count*size)...)
		return
	}
	for i := range count {
		s.value(unsafe.Add(start, i*size), t, from)
	}
}

func (s *sender) value(address unsafe.Pointer, t *Type, from origin) {
	switch t.Kind {
	case reflect.String:
		s.text(*(*string)(address))
	case reflect.Array:
		s.values(address, t.Elem, t.Rep.Len(), from)
	case reflect.Struct:
		s.structure(address, t, from)
	case reflect.Pointer:
		s.reference(*(*unsafe.Pointer)(address), t.Elem, 1, from)
	case reflect.Slice:
		slice := (*sliceHeader)(address)
		s.number(slice.length)
		s.number(slice.capacity)
		s.reference(slice.start, t.Elem, slice.capacity, from)
	case reflect.Map:
		s.mapValue(at(address, t), t, from)
	case reflect.Interface:
		s.dynamic(at(address, t).Interface(), from)
	default:
		s.word(*(*unsafe.Pointer)(address), t, from)
	}
}

// word sends a function, a channel or an unsafe pointer.
func (s *sender) word(word unsafe.Pointer, t *Type, from origin) {
	switch i := slices.Index(s.Functions, word); {
	case word == nil:
		s.number(isNil)
	case t.Kind == reflect.Chan:
		refuse(from, "a channel")
	case t.Kind != reflect.Func:
		refuse(from, "an unsafe pointer")
	case from.inLibrary:
		refuse(from, "a function inside a value of the library's")
	case i < 0:
		panic(failure{&Refusal{Variable: from.variable, What: "a function that was made while code ran", Function: word}})
	default:
		s.number(firstNumber + i)
	}
}

func (s *sender) structure(address unsafe.Pointer, t *Type, from origin) {
	if t.library() != "" {
		if !s.described[t] {
			s.described[t] = true
			s.text(t.fieldNames())
		} else {
			s.text("")
		}
		if at(address, t).IsZero() {
			s.number(isNil)
			return
		}
		s.number(isSpecial)
		if t.isTime() {
			s.time(*(*time.Time)(address), from)
			return
		}
		if !t.canTravel() {
			refuse(from, "a value of type "+t.Name)
		}
		from.inLibrary = true
	}
	for i, field := range t.Fields {
		s.values(unsafe.Add(address, t.Rep.Field(i).Offset), field, 1, from)
	}
}

func (s *sender) time(t time.Time, from origin) {
	data, err := t.MarshalBinary()
	if err != nil || t.Location() != time.Local && t.Location() != time.UTC {
		refuse(from, "a time in a zone other than the local one and UTC")
	}
	s.text(string(data))
}

func (s *sender) reference(start unsafe.Pointer, t *Type, count int, from origin) {
	size := uintptr(count) * t.Rep.Size()
	switch {
	case start == nil:
		s.number(isNil)
	case size == 0:
		s.number(isSpecial)
	default:
		fresh := s.reach(start, t, count)
		s.number(int(uintptr(start)))
		s.number(fresh)
		if fresh > 0 {
			s.parts = append(s.parts, part{start, t, fresh, from})
			s.regions = append(s.regions, region{block{start, size}, t.Rep})
		}
	}
}

func (s *sender) mapValue(m reflect.Value, t *Type, from origin) {
	switch id, known := s.mapIDs[m.UnsafePointer()]; {
	case m.IsNil():
		s.number(isNil)
	case known:
		s.number(firstNumber + id)
	default:
		s.number(isSpecial)
		s.addMap(reflect.ValueOf(m.Interface()), t, from) // the map, and not the variable that holds it now
	}
}

func (s *sender) entries(m reflect.Value, t *Type, from origin) {
	s.number(m.Len())
	key, elem := reflect.New(m.Type().Key()), reflect.New(m.Type().Elem())
	for entry := m.MapRange(); entry.Next(); {
		key.Elem().SetIterKey(entry)
		elem.Elem().SetIterValue(entry)
		s.values(key.UnsafePointer(), t.Key, 1, from)
		s.values(elem.UnsafePointer(), t.Elem, 1, from)
	}
}

// dynamic sends what an interface holds.
func (s *sender) dynamic(x any, from origin) {
	if x == nil {
		s.number(isNil)
		return
	}
	var v reflect.Value
	var t *Type
	if s.Unbox != nil {
		v, t = s.Unbox(x)
	} else {
		v, t = reflect.ValueOf(x), Of(reflect.TypeOf(x))
	}
	if i := slices.IndexFunc(s.Sentinels, func(e error) bool { return v.Kind() == reflect.Pointer && x == any(e) }); i >= 0 {
		s.number(isSpecial)
		s.number(i)
		return
	}
	i := slices.Index(s.Types, t)
	if from.inLibrary && (t.Box != nil || t.isProgramsOwn()) {
		refuse(from, "a value of your own inside one of the library's")
	} else if i < 0 {
		panic(failure{&Refusal{Variable: from.variable, What: "an interface with a value of type " + t.Name, Type: t}})
	}
	s.number(firstNumber + i)
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	s.values(copied.UnsafePointer(), t, 1, from)
}
