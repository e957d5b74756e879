package transfer

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

type receiver struct {
	*Link
	reader
	twins []twin // in the order of the sender's addresses
}

// A twin is one of our blocks, and the address of the sender's.
type twin struct {
	block
	theirs uintptr
}

// Receive sets the variables, and all that an earlier message took, from what the other side's Send returned.
func (l *Link) Receive(message []byte) (err error) {
	defer catch(&err)
	l.start()
	r := &receiver{Link: l, reader: reader{message}}
	r.makeBlocks()
	for i := 0; i < len(l.parts); i++ {
		if p := l.parts[i]; p.start == nil {
			r.entries(l.maps[p.count], p.t, p.origin)
		} else {
			r.values(p.start, p.t, p.count, p.origin)
		}
	}
	return nil
}

func (r *receiver) makeBlocks() {
	for _, b := range r.blocks {
		if theirs := uintptr(r.number()); b.size > 0 {
			r.twins = append(r.twins, twin{b, theirs})
		}
	}
	var layouts []reflect.Type // of slices
	for range r.number() {
		number := r.number()
		if number == len(layouts) {
			layouts = append(layouts, reflect.SliceOf(r.layout()))
		}
		theirs, size := uintptr(r.number()), uintptr(r.number())
		each := layouts[number].Elem().Size()
		count := int((size + each - 1) / each)
		b := block{reflect.MakeSlice(layouts[number], count, count).UnsafePointer(), size}
		r.blocks, r.twins = append(r.blocks, b), append(r.twins, twin{b, theirs})
	}
	slices.SortFunc(r.twins, func(a, b twin) int { return cmp.Compare(a.theirs, b.theirs) })
}

// ours returns our address for so many bytes at one of the sender's.
func (r *receiver) ours(theirs, size uintptr) unsafe.Pointer {
	i, exact := slices.BinarySearchFunc(r.twins, theirs, func(t twin, address uintptr) int { return cmp.Compare(t.theirs, address) })
	if !exact {
		i--
	}
	if i < 0 || theirs+size > r.twins[i].theirs+r.twins[i].size {
		panic(failure{errDamaged})
	}
	return unsafe.Add(r.twins[i].start, theirs-r.twins[i].theirs)
}

func (r *receiver) values(start unsafe.Pointer, t *Type, count int, from origin) {
	size := int(t.Rep.Size())
	if t.isNumbers() {
		copy(unsafe.Slice((*byte)(start), count*size), r.bytes(count*size))
		return
	}
	for i := range count {
		r.value(unsafe.Add(start, i*size), t, from)
	}
}

func (r *receiver) value(address unsafe.Pointer, t *Type, from origin) {
	switch t.Kind {
	case reflect.String:
		*(*string)(address) = r.text()
	case reflect.Array:
		r.values(address, t.Elem, t.Rep.Len(), from)
	case reflect.Struct:
		r.structure(address, t, from)
	case reflect.Pointer:
		*(*unsafe.Pointer)(address) = r.reference(t.Elem, 1, from)
	case reflect.Slice:
		length, capacity := r.number(), r.number()
		*(*sliceHeader)(address) = sliceHeader{r.reference(t.Elem, capacity, from), length, capacity}
	case reflect.Map:
		*(*unsafe.Pointer)(address) = r.mapValue(t, from)
	case reflect.Interface:
		at(address, t).SetZero()
		if x := r.dynamic(from); x != nil {
			at(address, t).Set(reflect.ValueOf(x))
		}
	default:
		*(*unsafe.Pointer)(address) = nil
		if n := r.number(); n != isNil {
			*(*unsafe.Pointer)(address) = r.Functions[n-firstNumber]
		}
	}
}

func (r *receiver) structure(address unsafe.Pointer, t *Type, from origin) {
	if t.library() != "" {
		if theirs := r.text(); theirs != "" && theirs != t.fieldNames() {
			panic(failure{fmt.Errorf("%s holds a %s, which differs between your Go and the one that built Queens Lab", from.variable, t.Name)})
		}
		switch {
		case r.number() == isNil:
			at(address, t).SetZero()
			return
		case t.isTime():
			if err := (*time.Time)(address).UnmarshalBinary([]byte(r.text())); err != nil {
				panic(failure{err})
			}
			return
		}
	}
	for i, field := range t.Fields {
		r.values(unsafe.Add(address, t.Rep.Field(i).Offset), field, 1, from)
	}
}

// nothing is what empty slices point to.
var nothing struct{}

func (r *receiver) reference(t *Type, count int, from origin) unsafe.Pointer {
	switch theirs := r.number(); theirs {
	case isNil:
		return nil
	case isSpecial:
		return unsafe.Pointer(&nothing)
	default:
		start := r.ours(uintptr(theirs), uintptr(count)*t.Rep.Size())
		r.reach(start, t, count)
		if fresh := r.number(); fresh > 0 {
			r.parts = append(r.parts, part{start, t, fresh, from})
		}
		return start
	}
}

func (r *receiver) mapValue(t *Type, from origin) unsafe.Pointer {
	switch n := r.number(); n {
	case isNil:
		return nil
	case isSpecial:
		m := reflect.MakeMap(t.Rep)
		r.addMap(m, t, from)
		return m.UnsafePointer()
	default:
		return r.maps[n-firstNumber].UnsafePointer()
	}
}

func (r *receiver) entries(m reflect.Value, t *Type, from origin) {
	m.Clear()
	key, elem := reflect.New(m.Type().Key()), reflect.New(m.Type().Elem())
	for range r.number() {
		r.values(key.UnsafePointer(), t.Key, 1, from)
		r.values(elem.UnsafePointer(), t.Elem, 1, from)
		m.SetMapIndex(key.Elem(), elem.Elem())
	}
}

// dynamic returns what an interface is to hold.
func (r *receiver) dynamic(from origin) any {
	switch n := r.number(); n {
	case isNil:
		return nil
	case isSpecial:
		return r.Sentinels[r.number()]
	default:
		t := r.Types[n-firstNumber]
		v := reflect.New(t.Rep)
		r.values(v.UnsafePointer(), t, 1, from)
		if t.Box != nil {
			return t.Box(v.Elem())
		}
		return v.Elem().Interface()
	}
}
