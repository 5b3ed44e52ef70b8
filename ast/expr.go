// Package ast declares the syntax tree of a .sd script. Every node knows its span of the source.
package ast

import "sdc/internal/source"

// A Node is any part of the syntax tree.
type Node interface{ Range() source.Span }

// An Expr is an expression. Types, tables and model variables are written as expressions too.
type Expr interface {
	Node
	expr()
}

// An Op is an operator.
type Op uint8

// The operators, loosest first.
const (
	NoOp Op = iota
	Or
	And
	Not
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Plus
	Minus
	Then  // ;
	After // ∘
	Times // * or ⊗
	Divide
	Modulo
	MatMul // @
	Power
	Is    // = in a condition
	Drawn // ~ in a condition
)

var opText = [...]string{"", "or", "and", "not", "==", "!=", "<", "<=", ">", ">=", "+", "-", ";", "∘", "*", "/", "%", "@", "^", "=", "~"}

func (op Op) String() string { return opText[op] }

// Compares reports whether op is one of == != < <= > >=.
func (op Op) Compares() bool { return Equal <= op && op <= GreaterEqual }

// An Operator is an Op as written.
type Operator struct {
	source.Span
	Op Op
}

type (
	// An Ident is a name, or the wildcard _.
	Ident struct {
		source.Span
		Name string
	}
	// A Number is a literal, never negative.
	Number struct {
		source.Span
		Value float64
		// OutOfRange says that the literal is too large or too small for a float64 to hold all its digits.
		// Value is then only the nearest float64, and tensor.ParseNumber reads the text.
		OutOfRange bool
	}
	// A String is a literal; Value is without quotes.
	String struct {
		source.Span
		Value string
	}
	// A Unary is -X or not X.
	Unary struct {
		source.Span
		Op Op
		X  Expr
	}
	// A Chain is a flat run of operators that bind equally tightly: Ops[i] stands between Operands[i] and
	// Operands[i+1]. It groups to the left. A chain of ^ has two operands; ; and ∘ never share a chain.
	Chain struct {
		source.Span
		Operands []Expr
		Ops      []Operator
	}
	// A Paren is (X).
	Paren struct {
		source.Span
		X Expr
	}
	// A Tuple is (a, b, …), with two items or more.
	Tuple struct {
		source.Span
		Items []Expr
	}
	// A Call is Fun(Args) or, in a query, Fun(Args | Conditions).
	Call struct {
		source.Span
		Fun        Expr
		Args       []Expr
		Conditions []Condition
	}
	// A NamedArg is Name: Value, as in sd: 2. It stands among a call's Args, after those that have no name.
	NamedArg struct {
		source.Span
		Name  *Ident
		Value Expr
	}
	// An Index is X[Args]. An argument may be an Interval.
	Index struct {
		source.Span
		X    Expr
		Args []Expr
	}
	// An Interval is From..To.
	Interval struct {
		source.Span
		From, To Expr
	}
	// A Select is X.name or X."name"; either way Name holds the bare text.
	Select struct {
		source.Span
		X    Expr
		Name *Ident
	}
	// A List is [a, b, …].
	List struct {
		source.Span
		Items []Expr
	}
	// A Map is {key: value, …}.
	Map struct {
		source.Span
		Entries []Entry
	}
	// A Formula is (x, y) => Body.
	Formula struct {
		source.Span
		Params []*Ident
		Body   Expr
	}
	// An IfExpr is if Cond then Then else Else.
	IfExpr struct {
		source.Span
		Cond, Then, Else Expr
	}
	// A LetExpr is let x = a in Body.
	LetExpr struct {
		source.Span
		Let  *Let
		Body Expr
	}
	// A Comprehension is Fun(Var in Over, Body), for chain, tensor and sum. Over is an Interval or any expression.
	Comprehension struct {
		source.Span
		Fun, Var   *Ident
		Over, Body Expr
	}
	// A Model is model (Inputs) -> (Outputs) { Body }.
	Model struct {
		source.Span
		Inputs  []ModelInput
		Outputs []Expr
		Body    *Block
	}
	// A DefBody is { Stmts return Result }. It is only ever the Body of a Def.
	DefBody struct {
		source.Span
		Stmts  []Stmt
		Return source.Span // the word
		Result Expr
	}
	// A DataType is data Of. It is only ever the Out of a Param's Type. In data real, Of is that Ident.
	DataType struct {
		source.Span
		Of Expr
	}
	// A RealVector is real{Labels}. It is only ever the Value of a Wire; real is an Ident there, and real[4] an Index.
	RealVector struct {
		source.Span
		Labels []Expr
	}
)

// An Entry is key: value in a Map.
type Entry struct{ Key, Value Expr }

// A Condition is v, v = value or v ~ value, perhaps after do. For a lone v, Op is NoOp and Value nil.
type Condition struct {
	source.Span
	Do    bool
	Var   Expr
	Op    Op
	Value Expr
}

// A ModelInput is x : X or u[1..T] : U. In x, y : X only the last has its Type; the others' is nil.
type ModelInput struct{ Var, Type Expr }

// A Signature is In -> Out or In ~> Out. Where one type stands alone, it is Out and In is nil.
type Signature struct {
	source.Span
	In, Out Expr
	Signed  bool
}

func (*Ident) expr()         {}
func (*Number) expr()        {}
func (*String) expr()        {}
func (*Unary) expr()         {}
func (*Chain) expr()         {}
func (*Paren) expr()         {}
func (*Tuple) expr()         {}
func (*Call) expr()          {}
func (*NamedArg) expr()      {}
func (*Index) expr()         {}
func (*Interval) expr()      {}
func (*Select) expr()        {}
func (*List) expr()          {}
func (*Map) expr()           {}
func (*Formula) expr()       {}
func (*IfExpr) expr()        {}
func (*LetExpr) expr()       {}
func (*Comprehension) expr() {}
func (*Model) expr()         {}
func (*DefBody) expr()       {}
func (*DataType) expr()      {}
func (*RealVector) expr()    {}
