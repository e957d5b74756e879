package e2e

import (
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

const knightsTour = `var jumps = [8][2]int{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}

func tour(board *[3][4]int, row, col, move int) bool {
	if row < 0 || row > 2 || col < 0 || col > 3 || board[row][col] != 0 {
		return false
	}
	board[row][col] = move
	if move == 12 {
		return true
	}
	for _, j := range jumps {
		if tour(board, row+j[0], col+j[1], move+1) {
			return true
		}
	}
	board[row][col] = 0
	return false
}`

func TestFromAFailedCheckToItsStepsOnAPhone(t *testing.T) {
	t.Parallel()
	r, _ := openLive(t,
		"func fittest(fitness []int) int {\n\treturn fitness[len(fitness)]\n}",
		"import \"queenslab/queens/check/lesson\"\n%%\nshow.Display(lesson.Fittest(fittest))",
		knightsTour, "%step\n%%\nvar board [3][4]int\ntour(&board, 0, 0, 1)")
	r.BecomePhone()
	check := r.cell(1)
	check.press("Run")
	Contains(t, check.output(), "%step fittest([]int{")
	check.press("Step through it")
	failing := player{r.Browser, 0}
	failing.at(3, "It ends on line 2: panic: runtime error: index out of range", "fitness")
	r.Await(failing.part(".line.next") + `.textContent.includes('fitness[len(fitness)]')`)
	r.want("document.documentElement.scrollWidth <= innerWidth")
	failing.click("sentence")
	r.Screenshot("failing")

	r.cell(3).press("Run")
	knight := player{r.Browser, 1}
	knight.at(1)
	knight.click("next")
	knight.at(2, "A new board")
	r.Click(knight.part(".variable"))
	r.Await(knight.part("#follow") + `.value != ''`)
	knight.click("over")
	knight.click("last")
	r.Await(`[...` + knight.part(".grid") + `.children].map(square => square.textContent).join() == '1,4,7,10,12,9,2,5,3,6,11,8'`)
	r.Click(knight.part("#tree .branch .branch button"))
	knight.at(3, "A call of tour begins")
	r.Screenshot("tour")
}
