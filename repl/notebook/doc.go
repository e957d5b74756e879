// Package notebook decides what a cell means. It turns the cell, and what that needs of
// the other cells, into one Go program. The kernel on either engine, live pages and marking
// all get their programs here, so a cell means the same to each. It runs nothing itself.
//
// # The rules
//
//  1. What stands above %% is declared. What stands below is main of a fresh program.
//  2. A declaration belongs to its cell. Running the cell again replaces all that it
//     declared, and deleting the cell forgets it. Where cells have no ids, names replace names.
//  3. A cell that does not compile declares nothing. Using one of its names says which cell to mend.
//  4. Code that the running cell does not need cannot stop it.
//  5. If two cells declare one name, the one run last counts, and the student is told.
//  6. A cell of statements with no %% runs as at the prompt, if the engine has one, and its values last.
//  7. An initialiser runs if it can reach a variable that the cell needs, unless it fails by itself.
//
// # The method
//
// [Read] parses each declaration of a cell alone. Whatever the parser cannot resolve there must come
// from another declaration or a package, so those names are the declaration's edges in a dependency
// graph. That takes no type checking, and so works with broken cells and unknown packages around it.
//
// A [Notebook] keeps the graph (graph.go). To run a cell, a resolver says which declaration each name
// means now (resolver.go), and a selection follows the edges from the cell (selection.go). Initialisers
// are found by following edges backwards from the selected variables (initialiser.go). A writer joins
// the selected declarations and their imports into a [Program] (writer.go), which goes to an [Engine].
//
// The same graph serves the rest. For rule 6, prompt.go follows edges backwards to find what an edit has
// made stale. Marking asks what a check needs with [Notebook.Needs] and [Notebook.Detach], and reads a
// student's Go file as cells with [ReadScript].
package notebook
