// This file lines up the columns of tables and of declarations that follow one another.

package lang

import "sdc/ast"

// The most padding that a column may add. Rows that differ by more are aligned apart.
const (
	namePadding  = 8
	valuePadding = 16
	tablePadding = 24
)

// A row is the indices of pieces on one line: its first, and then the first of each further column.
type row []int

// align pads the columns of rows, so that they start together. padding gives the limit for each column, from 1.
func (all pieces) align(rows []row, padding func(column int) int) {
	type task struct {
		rows   []row
		column int
	}
	var widths []int
	for tasks := []task{{rows, 1}}; len(tasks) > 0; {
		t := tasks[len(tasks)-1]
		tasks, widths = tasks[:len(tasks)-1], widths[:0]
		narrowest, widest := 0, 0
		for _, r := range t.rows {
			if len(r) <= t.column {
				break
			}
			w := all.width(r[t.column-1], r[t.column])
			if len(widths) == 0 {
				narrowest, widest = w, w
			}
			if max(widest, w)-min(narrowest, w) > padding(t.column) {
				break
			}
			narrowest, widest, widths = min(narrowest, w), max(widest, w), append(widths, w)
		}
		for i, w := range widths {
			all[t.rows[i][t.column]].spaces += uint8(widest - w)
		}
		if len(widths) > 1 {
			tasks = append(tasks, task{t.rows[:len(widths)], t.column + 1})
		}
		if done := max(len(widths), 1); done < len(t.rows) {
			tasks = append(tasks, task{t.rows[done:], t.column})
		}
	}
}

// width returns the distance from the start of one piece to the start of a later one on its line.
func (all pieces) width(from, to int) (n int) {
	for i := from; i < to; i++ {
		n += columns(all[i].text) + int(all[i+1].spaces)
	}
	return n
}

func (all pieces) startsLine(i int) bool { return i == 0 || all[i-1].line != all[i].line }

func (all pieces) alignWithin(n ast.Node) {
	switch n := n.(type) {
	case *ast.Block:
		all.alignDeclarations(n.Stmts)
	case *ast.DefBody:
		all.alignDeclarations(n.Stmts)
	case *ast.List:
		all.alignTable(n, len(n.Items), func(i int) (key, value ast.Expr) { return nil, n.Items[i] })
	case *ast.Map:
		all.alignTable(n, len(n.Entries), func(i int) (key, value ast.Expr) { return n.Entries[i].Key, n.Entries[i].Value })
	}
}

// alignDeclarations aligns each run of one-line declarations of one family, on lines that follow one another.
func (all pieces) alignDeclarations(stmts []ast.Stmt) {
	var run []row
	var runFamily family
	flush := func() {
		all.align(run, func(column int) int {
			if column < 3 {
				return namePadding
			}
			return valuePadding
		})
		run = run[:0]
	}
	for _, s := range stmts {
		r, family := all.declarationRow(s)
		if r == nil {
			continue
		}
		if len(run) > 0 && (family != runFamily || all[run[len(run)-1][0]].line+1 != all[r[0]].line) {
			flush()
		}
		run, runFamily = append(run, r), family
	}
	flush()
}

type family uint8

const (
	boxes family = iota
	wires
	constants
	assumptions
	scalarParams
	boxParams
)

// declarationRow returns the keyword, first name, colon and = of a declaration that is a line, or nil.
func (all pieces) declarationRow(s ast.Stmt) (row, family) {
	var offsets []int32
	var family family
	switch s := s.(type) {
	case *ast.Box:
		offsets = []int32{s.Names[0].Start, s.Names[len(s.Names)-1].End}
		if s.Table != nil {
			offsets = append(offsets, s.Type.End)
		}
	case *ast.BoxParam:
		offsets, family = []int32{s.Box.Names[0].Start, s.Box.Names[0].End, s.Box.Type.End}, boxParams
	case *ast.ScalarParam:
		offsets, family = []int32{s.Name.End}, scalarParams
		if s.Bounds != nil {
			offsets[0] = s.Bounds.End
		}
	case *ast.Data:
		offsets = []int32{s.Name.Start, s.Name.End, s.Wire.Range().End}
	case *ast.Wire:
		if s.Labels == nil && s.Value == nil {
			return nil, 0
		}
		offsets, family = []int32{s.Names[len(s.Names)-1].End}, wires
	case *ast.Const:
		offsets, family = []int32{s.Name.End}, constants
	case *ast.Rule:
		offsets, family = []int32{s.Name.End}, assumptions
	case *ast.Independence:
		if s.Keyword != "rule" {
			return nil, 0
		}
		offsets, family = []int32{s.Name.End}, assumptions
	default:
		return nil, 0
	}
	first, last := all.ends(s)
	if !all.startsLine(first) || all[first].line != all[last].line {
		return nil, 0
	}
	r := row{first}
	for _, offset := range offsets {
		r = append(r, all.at(offset))
	}
	return r, family
}

// A tableLine is the entries of a table that stand on one line.
type tableLine struct {
	line    int32
	entries int
	key     row // the parts of the first entry's key
	cells   row // that key as a whole, and all that follows it
}

// alignTable aligns each run of lines that hold the same number of whole entries. A list's entries have no keys.
func (all pieces) alignTable(table ast.Node, size int, entry func(int) (key, value ast.Expr)) {
	if first, last := all.ends(table); all[first].line == all[last].line {
		return
	}
	var lines []tableLine
	for i := range size {
		key, value := entry(i)
		first, last := all.ends(value)
		if key != nil {
			first = all.at(key.Range().Start)
		}
		line := all[first].line
		switch n := len(lines); {
		case all[last].line != line:
			lines = append(lines, tableLine{line: -1})
			continue
		case n > 0 && lines[n-1].line == line:
			lines[n-1].cells = all.appendCells(lines[n-1].cells, key)
		case i > 0 && !all.startsLine(first):
			continue
		case key != nil:
			lines = append(lines, tableLine{line: line, key: all.appendCells(nil, key), cells: row{first}})
		default:
			lines = append(lines, tableLine{line: line})
		}
		current := &lines[len(lines)-1]
		current.entries++
		current.cells = all.appendCells(current.cells, value)
	}
	for len(lines) > 0 {
		var keys, cells []row
		for entries := lines[0].entries; len(lines) > 0 && lines[0].entries == entries; lines = lines[1:] {
			keys, cells = append(keys, lines[0].key), append(cells, lines[0].cells)
		}
		padding := func(int) int { return tablePadding }
		all.align(keys, padding)
		all.align(cells, padding)
	}
}

// appendCells appends the start of x, and of each part of a table in x that follows a comma or a colon.
func (all pieces) appendCells(cells row, x ast.Expr) row {
	if x == nil {
		return cells
	}
	first, last := all.ends(x)
	cells = append(cells, first)
	switch x.(type) {
	case *ast.List, *ast.Map, *ast.Tuple:
	default:
		return cells
	}
	inCall := 0 // how deep in the brackets of a call or an index
	for i := first + 1; i < last; i++ {
		switch p := &all[i]; {
		case p.role == opener || p.role == blockOpener:
			if inCall > 0 || all[i-1].kind == nameToken {
				inCall++
			}
		case p.role == closer:
			inCall = max(inCall-1, 0)
		case inCall == 0 && (p.text == "," || p.text == ":") && all[i+1].role != closer:
			cells = append(cells, i+1)
		}
	}
	return cells
}
