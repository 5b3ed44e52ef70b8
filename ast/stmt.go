package ast

import "sdc/internal/source"

// A File is a parsed script.
type File struct {
	Source *source.File
	Stmts  []Stmt
	// Comments run from their # to the end of the line, in the order of the source.
	Comments []source.Span
}

// A Stmt is a statement of a script or of a model.
type Stmt interface {
	Node
	stmt()
}

// A Block is { statements }.
type Block struct {
	source.Span
	Stmts []Stmt
}

type (
	// A Wire is wire X, Y or wire S = {labels} or wire N = Value. Labels is nil unless they are listed;
	// each is an Ident, a String or a Number.
	Wire struct {
		source.Span
		Names  []*Ident
		Labels []Expr
		Value  Expr
	}
	// A Box declares boxes. Keyword is box, state, effect, channel, dist, function or point. Table may be nil.
	Box struct {
		source.Span
		Positive bool
		Keyword  string
		Names    []*Ident
		Type     *Signature
		Table    Expr
	}
	// A ScalarParam is param Name in Bounds = Start. Bounds may be nil.
	ScalarParam struct {
		source.Span
		Name   *Ident
		Bounds *Interval
		Start  Expr
	}
	// A BoxParam is param Box. The Box has one name and a Table, which is the start; it is no function or point.
	BoxParam struct {
		source.Span
		Box *Box
	}
	// A Minimise is minimise Objective over Params starts Starts as As. A param is an Ident or a Select.
	// Starts and As may be nil.
	Minimise struct {
		source.Span
		Objective Expr
		Params    []Expr
		Starts    Expr
		As        *Ident
	}
	// A Const is const Name = Value.
	Const struct {
		source.Span
		Name  *Ident
		Value Expr
	}
	// A Let is let Name : Type = Value. Type may be nil.
	Let struct {
		source.Span
		Name  *Ident
		Type  *Signature
		Value Expr
	}
	// A Def is def Name[TypeParams](Params) : Result = Body. Without round brackets Params is nil;
	// with empty ones it is empty. Result may be nil. A DefBody has no = before it.
	Def struct {
		source.Span
		Name       *Ident
		TypeParams []*Ident
		Params     []Param
		Result     *Signature
		Body       Expr
	}
	// A Var is var Name : Type = Value. Type may be nil.
	Var struct {
		source.Span
		Name  *Ident
		Type  *Signature
		Value Expr
	}
	// A Set is set Name = Value.
	Set struct {
		source.Span
		Name  *Ident
		Value Expr
	}
	// A Record is record Name = Value.
	Record struct {
		source.Span
		Name  *Ident
		Value Expr
	}
	// A Data is data Name : Wire = Value.
	Data struct {
		source.Span
		Name        *Ident
		Wire, Value Expr
	}
	// A Use is use Path as As. As may be nil.
	Use struct {
		source.Span
		Path Expr
		As   *Ident
	}
	// A ModelDecl is model Name(inputs) -> (outputs) { … }.
	ModelDecl struct {
		source.Span
		Name  *Ident
		Model *Model
	}
	// A For is for Var in Over { Body }. Over is an Interval or any expression, such as a List or a wire.
	For struct {
		source.Span
		Var  *Ident
		Over Expr
		Body *Block
	}
	// An If is if Cond { Then } else { Else }. Else may be nil; after else if, it holds that one If and has its span.
	If struct {
		source.Span
		Cond Expr
		// Within is the tolerance of a comparison. It may be nil.
		Within     Expr
		Then, Else *Block
	}
	// A Break leaves the innermost loop.
	Break struct{ source.Span }
	// A Print is print a, b, ….
	Print struct {
		source.Span
		Args []Expr
	}
	// A Check is check Left Op Right within Within. Within may be nil.
	Check struct {
		source.Span
		Left   Expr
		Op     Operator
		Right  Expr
		Within Expr
	}
	// A Prove is prove Name : First == b by r == c by s. Name may be nil.
	Prove struct {
		source.Span
		Name  *Ident
		First Expr
		Links []Link
	}
	// A Rule is rule Name : Left Op Right, where Op is ==, <= or >=.
	Rule struct {
		source.Span
		Name        *Ident
		Left, Right Expr
		Op          Operator
	}
	// An Independence is Keyword Name : independent(m, x, y | z), where Keyword is check, prove or rule.
	// A rule has a Name; a prove may have a Name and By, and a check Within.
	Independence struct {
		source.Span
		Keyword string
		Name    *Ident
		Call    *Call
		Within  Expr
		By      []Expr
	}
	// A Simplify is simplify X by rules.
	Simplify struct {
		source.Span
		X  Expr
		By []Expr
	}
	// A Mechanism is Targets <- Value as As, in a model. As may be nil.
	Mechanism struct {
		source.Span
		Targets   []Expr
		Value, As Expr
	}
	// A Factor is factor Value, in a model.
	Factor struct {
		source.Span
		Value Expr
	}
	// A Bad stands for a statement that did not parse. Names are those that it would have declared.
	Bad struct {
		source.Span
		Names []*Ident
	}
)

// A Param is Name : Type. The types int and real are a Signature whose Out is that Ident.
// In f, g : X -> Y only the last has its Type; the others' is nil.
type Param struct {
	Name *Ident
	Type *Signature
}

// A Link is Op To by rules, one step of a proof. Op is ==, <= or >=; no proof has both <= and >=.
// A rule is an Ident or a Select.
type Link struct {
	Op Operator
	To Expr
	By []Expr
}

func (*Wire) stmt()         {}
func (*Box) stmt()          {}
func (*ScalarParam) stmt()  {}
func (*BoxParam) stmt()     {}
func (*Minimise) stmt()     {}
func (*Independence) stmt() {}
func (*Const) stmt()        {}
func (*Let) stmt()          {}
func (*Def) stmt()          {}
func (*Var) stmt()          {}
func (*Set) stmt()          {}
func (*Record) stmt()       {}
func (*Data) stmt()         {}
func (*Use) stmt()          {}
func (*ModelDecl) stmt()    {}
func (*For) stmt()          {}
func (*If) stmt()           {}
func (*Break) stmt()        {}
func (*Print) stmt()        {}
func (*Check) stmt()        {}
func (*Prove) stmt()        {}
func (*Rule) stmt()         {}
func (*Simplify) stmt()     {}
func (*Mechanism) stmt()    {}
func (*Factor) stmt()       {}
func (*Bad) stmt()          {}
