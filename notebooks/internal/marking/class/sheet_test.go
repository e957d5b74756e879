package class

import "testing"

func TestASheetMayMixUTF8AndWindows1252(t *testing.T) {
	const want = "Ødegård, 王, \ufffd, Ça va – “très” bien"
	if got := asUTF8([]byte("Ødegård, 王, \ufffd, \xc7a va \x96 \x93tr\xe8s\x94 bien")); got != want {
		t.Errorf("got %q", got)
	}
}
