// Package cell reads Go as people type it: in pieces, with imports left out,
// and in a notebook with GoNB's command lines among it. The prompt, the kernel,
// live pages, the scope tools and the grader all read code through it, so that
// it means the same to each. It runs nothing, and checks types only to find a forbidden method.
//
// It is also the one resolver. A declaration is parsed alone, so whatever the parser
// cannot resolve in it must come from another cell or a package; following those names
// gives all that a cell needs. The marker asks the same question through
// [Notebook.Needs], [Notebook.Detach] and [Program.References], and reads a student's
// Go file with [ReadScript].
//
// [Split] divides an input, [Guess] finds a missing import, and [Colour] marks
// tokens. [Read] reads a cell, and a [Notebook] makes a [Program] of one by
// these rules:
//
//  1. What stands above %% is declared. What stands below is main of a fresh program.
//  2. A declaration belongs to its cell. Running the cell again replaces all that it
//     declared, and deleting the cell forgets it. Where cells have no ids, names replace names.
//  3. A cell that does not compile declares nothing. Using one of its names says which cell to mend.
//  4. Code that the running cell does not need cannot stop it.
//  5. If two cells declare one name, the one run last counts, and the student is told.
//  6. A cell of statements with no %% runs as at the prompt, if the engine has one, and its values last.
package cell
