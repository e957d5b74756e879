// Package class marks a whole class, and lays the marks out for people, spreadsheets and course
// platforms. [Job.Run] takes these steps, most of them in a package of their own:
//
//	files      finds the files in folders and archives
//	platform   groups them into submissions, and finds their students in the gradebook
//	(here)     marks each submission with package mark, and looks for copies
//	marksheet  joins the results with what the teacher typed in marks.csv
//	(here)     writes the table, each student's feedback and Gradescope's result
//	platform   fills in the gradebook, and packs the feedback
//	report     writes the teacher's page
//
// Where it is not certain whose a file is, or what it earned, its row says so and has no final mark.
package class
