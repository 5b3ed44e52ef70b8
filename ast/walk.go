// This file walks a syntax tree.

package ast

// Inspect calls visit on n and, if that returns true, inspects each node directly below n, in the order of the source.
func Inspect(n Node, visit func(Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	w := walker(visit)
	switch n := n.(type) {
	case Expr:
		w.belowExpr(n)
	case Stmt:
		w.belowStmt(n)
	case *Block:
		each(w, n.Stmts)
	case *Signature:
		w.all(n.In, n.Out)
	}
}

type walker func(Node) bool

func (w walker) all(nodes ...Node) { each(w, nodes) }

func each[N Node](w walker, nodes []N) {
	for _, n := range nodes {
		Inspect(n, w)
	}
}

// optional keeps a nil pointer from becoming a Node that is not nil.
func optional[N interface {
	Node
	comparable
}](n N) Node {
	var absent N
	if n == absent {
		return nil
	}
	return n
}

func (w walker) belowExpr(x Expr) {
	switch x := x.(type) {
	case *Unary:
		w.all(x.X)
	case *Chain:
		each(w, x.Operands)
	case *Paren:
		w.all(x.X)
	case *Tuple:
		each(w, x.Items)
	case *Call:
		w.all(x.Fun)
		each(w, x.Args)
		for _, c := range x.Conditions {
			w.all(c.Var, c.Value)
		}
	case *NamedArg:
		w.all(x.Name, x.Value)
	case *Index:
		w.all(x.X)
		each(w, x.Args)
	case *Interval:
		w.all(x.From, x.To)
	case *Select:
		w.all(x.X, x.Name)
	case *List:
		each(w, x.Items)
	case *Map:
		for _, entry := range x.Entries {
			w.all(entry.Key, entry.Value)
		}
	case *Formula:
		each(w, x.Params)
		w.all(x.Body)
	case *IfExpr:
		w.all(x.Cond, x.Then, x.Else)
	case *LetExpr:
		w.all(x.Let, x.Body)
	case *Comprehension:
		w.all(x.Fun, x.Var, x.Over, x.Body)
	case *Model:
		for _, input := range x.Inputs {
			w.all(input.Var, input.Type)
		}
		each(w, x.Outputs)
		w.all(x.Body)
	case *DefBody:
		each(w, x.Stmts)
		w.all(x.Result)
	case *DataType:
		w.all(x.Of)
	case *RealVector:
		each(w, x.Labels)
	}
}

func (w walker) belowStmt(s Stmt) {
	switch s := s.(type) {
	case *Wire:
		each(w, s.Names)
		each(w, s.Labels)
		w.all(s.Value)
	case *Box:
		each(w, s.Names)
		w.all(s.Type, s.Table)
	case *ScalarParam:
		w.all(s.Name, optional(s.Bounds), s.Start)
	case *BoxParam:
		w.all(s.Box)
	case *Minimise:
		w.all(s.Objective)
		each(w, s.Params)
		if s.Starts != nil && s.As != nil && s.As.Start < s.Starts.Range().Start {
			w.all(s.As, s.Starts)
		} else {
			w.all(s.Starts, optional(s.As))
		}
	case *Const:
		w.all(s.Name, s.Value)
	case *Let:
		w.all(s.Name, optional(s.Type), s.Value)
	case *Def:
		w.all(s.Name)
		each(w, s.TypeParams)
		for _, param := range s.Params {
			w.all(param.Name, optional(param.Type))
		}
		w.all(optional(s.Result), s.Body)
	case *Var:
		w.all(s.Name, optional(s.Type), s.Value)
	case *Set:
		w.all(s.Name, s.Value)
	case *Record:
		w.all(s.Name, s.Value)
	case *Data:
		w.all(s.Name, s.Wire, s.Value)
	case *Use:
		w.all(s.Path, optional(s.As))
	case *ModelDecl:
		w.all(s.Name, s.Model)
	case *For:
		w.all(s.Var, s.Over, s.Body)
	case *If:
		w.all(s.Cond, s.Within, s.Then, optional(s.Else))
	case *Print:
		each(w, s.Args)
	case *Check:
		w.all(s.Left, s.Right, s.Within)
	case *Prove:
		w.all(optional(s.Name), s.First)
		for _, link := range s.Links {
			w.all(link.To)
			each(w, link.By)
		}
	case *Rule:
		w.all(s.Name, s.Left, s.Right)
	case *Independence:
		w.all(optional(s.Name), s.Call, s.Within)
		each(w, s.By)
	case *Simplify:
		w.all(s.X)
		each(w, s.By)
	case *Mechanism:
		each(w, s.Targets)
		w.all(s.Value, s.As)
	case *Factor:
		w.all(s.Value)
	case *Bad:
		each(w, s.Names)
	}
}
