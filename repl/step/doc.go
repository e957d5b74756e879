// Package step records a run of the user's code, and plays it in both directions.
//
// Nothing here interprets Go. A [Plan] is made by reading the code, and has the edits that insert a
// call of package probe before each statement (instrument.go). Whoever would have run the code runs the
// edited code instead: GoNB, the evaluator or the compiler. That gives a [probe.Recording], which the plan
// turns into a [Trace]: for each step a sentence (narrate.go) and a view of the variables (story.go).
// A browser plays that story with player.js, and a terminal with a [Cursor].
package step
