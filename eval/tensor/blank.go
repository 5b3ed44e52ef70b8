package tensor

// This file lets other packages compute tables in plain float64s.

// Blank returns a table and its n entries, which the caller must all write, and then Seal.
func (w *Workspace) Blank(n int) (*Table, []float64) {
	t := w.lend(n)
	return t, t.data
}

// Seal finishes a table from Blank.
func (w *Workspace) Seal(t *Table) { w.seal(t, 0) }
