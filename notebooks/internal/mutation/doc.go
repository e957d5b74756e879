// Package mutation holds a test and nothing else. It proves the checks of the lessons and
// the homework by mutation testing: each model solution is changed in many small mechanical
// ways, and every such mutant must fail its check or be listed as right, with the reason.
package mutation
