package lesson

import (
	"slices"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/draw"
)

var (
	notFourRows  = mistake{"It needs four numbers from 1 to 4", "Give one row for each column. The top row is 1."}
	emptyColumn  = mistake{"A column is still empty", "A 0 is an empty column. Rows count from 1."}
	sharedRow    = mistake{"Two queens share a row", "Use each of 1, 2, 3 and 4 once."}
	sharedSlant  = mistake{"Two queens share a diagonal", "Follow the red line. If you are stuck, do not start in a corner."}
	countedTwice = mistake{"Each pair is counted twice", "The pair 1 and 3 is the pair 3 and 1. Start the inner loop just after i."}
	attacksSelf  = mistake{"A queen is counted as attacking herself", "attack(b, i, i) is true. Start the inner loop just after i."}
	bothAndSelf  = mistake{"Every queen is compared with every queen, herself included", "That counts each pair twice, too. Start the inner loop just after i."}
	stopsAtFirst = mistake{"It stops at the first attack", "Add 1 for each attack, and return only when both loops have ended."}
	neighbours   = mistake{"Only neighbouring columns are compared", "A queen attacks from any distance. For each i, look at every j after it."}
)

// FourQueens checks a solution for four queens.
func FourQueens(b queens.Board) check.Report {
	return check.That("four", func(t *check.Trial) {
		showBoard(t, "", b)
		switch {
		case len(b) != 4 || !onBoard(b):
			notFourRows.found(t, "four is %s", literal(b))
		case slices.Contains(b, 0):
			emptyColumn.found(t, "")
		case !b.IsPermutation():
			sharedRow.found(t, "")
		case !b.IsSolution():
			sharedSlant.found(t, "")
		}
	})
}

// CountAttacks checks a function that counts the attacking pairs.
func CountAttacks(countAttacks func(b queens.Board) int) check.Report {
	return check.Against("countAttacks", 12, func(in *check.Input) (want, got any) {
		b := queens.Board(in.Ints(1, in.Size()))
		describe(in, "countAttacks", b)
		in.Unchanged(b)
		in.Show(draw.Board(b))
		pairs := b.Attacks()
		countedTwice.gives(in, 2*len(pairs))
		attacksSelf.gives(in, len(pairs)+len(b))
		stopsAtFirst.gives(in, min(len(pairs), 1))
		neighbours.gives(in, count(len(pairs), func(i int) bool { return pairs[i].B.Column-pairs[i].A.Column == 1 }))
		bothAndSelf.gives(in, 2*len(pairs)+len(b))
		return len(pairs), countAttacks(b)
	})
}
