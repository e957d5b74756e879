package queens

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestParseSamples(t *testing.T) {
	data, err := os.ReadFile("testdata/boards.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			Name, Text, Error string
			Board             Board
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		got, err := Parse(c.Text)
		if !slices.Equal(got, c.Board) || (err == nil) != (c.Error == "") || !strings.Contains(fmt.Sprint(err), c.Error) {
			t.Errorf("%s: got %v, %v; want %v, %s", c.Name, got, err, c.Board, c.Error)
		}
	}
}

var waysToWrite2413 = []string{
	"2.000e+00\n4.000e+00\n1.000e+00\n3.000e+00", "2,4,1,3", "2;4;1;3;;", "2\t4\t1\t3", "2\n4\n1\n3\n", "row\n2\n4\n1\n3", "2-4-1-3", "2/4/1/3", "2 4 1 3.", "02 04 01 03",
	"(2, 4, 1, 3)", "2413", "1302", `"2","4","1","3"`, "“2 4 1 3”", "２，４，１，３", "2\u00a04\u00a01\u00a03",
	"Solution 1: 2 4 1 3", "n = 4\nboard = 2 4 1 3\nfitness = 6", "4\n2 4 1 3", "2 4\n1 3", "Board: 2413",
	"Homework 2, 2024-03-01\n\n2 4 1 3\n\nTotal: 4", "2024-03-01\n2 4 1 3", "4 queens\n2 4 1 3 # by hand", "a,b,c,d\n2,4,1,3",
	"b := queens.Board{\n\t2, 4, // left\n\t1, 3,\n}", "[4]int{2, 4, 1, 3}", "int b[4] = {2, 4, 1, 3};", "[2 4 1 3] true",
	"array([1., 3., 0., 2.])", "[[2, 4, 1, 3]]", "c(2, 4, 1, 3)", "[2; 4; 1; 3]", "```\n2 4 1 3\n```", "Out[3]: [1, 3, 0, 2]",
	`{"seed":7,"solved":true,"evaluations":3,"fitness":6,"board":[2,4,1,3]}`,
	"{\n \"board\": [\n  2,\n  4,\n  1,\n  3\n ],\n \"fitness\": 6,\n \"attacks\": []\n}",
	"\xff\xfe2\x00 \x004\x00 \x001\x00 \x003\x00\r\x00\n\x00", "\xfe\xff\x002\x004\x001\x003", "\x1b[1;32m2 4 1 3\x1b[0m",
	"0010\r1000\r0001\r0100", "0010 1000 0001 0100", "..Q./Q.../...Q/.Q..", "0 0 1 0\n\n1 0 0 0\n\n0 0 0 1\n\n0 1 0 0",
	"- - Q -\nQ - - -\n- - - Q\n- Q - -", "..X.\nX...\n...X\n.X..", "xxQx\nQxxx\nxxxQ\nxQxx", "# # Q #\nQ # # #\n# # # Q\n# Q # #",
	"· · ♛ ·\n♛ · · ·\n· · · ♛\n· ♛ · ·", ",,Q,\nQ,,,\n,,,Q\n,Q,,", "\t\t1\t\n1\t\t\t\n\t\t\t1\n\t1\t\t",
	"Solution (n = 4)\n--------\n..Q.\nQ...\n...Q\n.Q..\n--------", "[2 4 1 3]\n0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0",
	"  1 2 3 4\n1 0 0 1 0\n2 1 0 0 0\n3 0 0 0 1\n4 0 1 0 0", ",0,1,2,3\n0,0,0,1,0\n1,1,0,0,0\n2,0,0,0,1\n3,0,1,0,0",
	"4 . . Q . 4\n3 Q . . . 3\n2 . . . Q 2\n1 . Q . . 1\n  a b c d", "Row 1: 0 0 1 0\nRow 2: 1 0 0 0\nRow 3: 0 0 0 1\nRow 4: 0 1 0 0",
	"┌─┬─┬─┬─┐\n│ │ │♛│ │\n├─┼─┼─┼─┤\n│♛│ │ │ │\n│ │ │ │♛│\n│ │♛│ │ │\n└─┴─┴─┴─┘",
	"| a | b | c | d |\n|---|---|---|---|\n| 0 | 0 | 1 | 0 |\n| 1 | 0 | 0 | 0 |\n| 0 | 0 | 0 | 1 |\n| 0 | 1 | 0 | 0 |",
	"[ ][ ][Q][ ]\n[Q][ ][ ][ ]\n[ ][ ][ ][Q]\n[ ][Q][ ][ ]", "[0 0 1 0; 1 0 0 0; 0 0 0 1; 0 1 0 0]",
	"[[0. 0. 1. 0.]\n [1. 0. 0. 0.]\n [0. 0. 0. 1.]\n [0. 1. 0. 0.]]", "[\n '..Q.',\n 'Q...',\n '...Q',\n '.Q..'\n]",
	"[[false false true false] [true false false false] [false false false true] [false true false false]]",
	"a3 b1 c4 d2", "Qd2, Qc4, Qb1, Qa3.", "A3;B1;C4;D2", "['a3', 'b1', 'c4', 'd2']", "2Q1/Q3/3Q/1Q2 w - - 0 1", `[FEN "2q1/q3/3q/1q2 w - - 0 1"]`,
}

func TestParseEverydayVariations(t *testing.T) {
	for _, text := range waysToWrite2413 {
		if got, err := Parse(text); !slices.Equal(got, Board{2, 4, 1, 3}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		`{"column": 1, "row": 1}`:            "no board",
		"hello":                              "no board",
		"2 4 l 3":                            `column 3 has "l"`,
		"[2, 4, one, 3]":                     `column 3 has "one"`,
		"2 4 1.5 3":                          `"1.5"`,
		"2 -1 1 3":                           "negative",
		"1 99999999999999999999":             "too large",
		"2,,1,3":                             "write _",
		"[2, 4, 1":                           "never closed",
		"[1 2] 3 4":                          "outside brackets",
		"2 4 1 3\n3 1 4 2":                   "more than one board",
		"[2,4,1,3]\n[3,1,4,2]":               "more than one board",
		"10\n01\n\n01\n10":                   "more than one board",
		"1 1 2\n3 3":                         "one list",
		"13681059247":                        "put spaces",
		"[(0,1),(1,3),(2,0),(3,2)]":          "(row, column)",
		"0 1 0 0 0 1 1 0 0":                  "3×3 grid",
		"Q...\n..Q.\n....":                   "4 squares wide and 3 high",
		"Q..\n.1.\n...":                      "Q or 1",
		"0 0 1 0\n1 0 0 0\n0 0 0 2\n0 1 0 0": "line 3",
		"a1 a2 b3 c4":                        "two queens in column 1",
		"a1 k9":                              "size of the board",
		"a1 b2 7 c3":                         `"7" is not a chess square`,
		"Q3/4/4/K3":                          "piece K",
		"Q3/5/4/4":                           "row 2 of the FEN has 5 squares, not 4",
	} {
		if got, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestEveryPrintedFormReadsBack(t *testing.T) {
	r := NewRand(4)
	for range 3000 {
		b := make(Board, r.IntN(13))
		rows := 1 + r.IntN(len(b)+1) // often few, to get boards of only 1 and _
		for c := range b {
			b[c] = r.IntN(rows)
		}
		inJSON, _ := json.Marshal(b)
		result, _ := json.Marshal(Result{Board: b})
		forms := []string{b.String(), string(inJSON), string(result), Result{Board: b, Evaluations: 5}.String()}
		if len(b) > 0 {
			forms = append(forms, b.Diagram(), strings.Trim(b.String(), "[]"))
		}
		for _, text := range forms {
			if got, err := Parse(text); err != nil || !slices.Equal(got, b) {
				t.Fatalf("%q: got %v, %v", text, got, err)
			}
		}
	}
	huge := r.RandomGenotype(200_000)
	if got, err := Parse(huge.String()); !slices.Equal(got, huge) {
		t.Errorf("a huge board does not read back: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range waysToWrite2413 {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if b, err := Parse(text); err == nil && b.rowOutside(0) >= 0 {
			t.Errorf("%q gave the impossible %d", text, b)
		}
	})
}
