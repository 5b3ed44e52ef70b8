package typed

import (
	"strconv"

	"sdc/diagram"
)

// A Model is a network of named variables, with its loops unrolled. It may have millions of steps,
// so they hold numbers where they could hold pointers.
//
// Its variables are numbered from 0. Those of each of Inners follow, in order.
type Model struct {
	Vars     []Variable
	Families []*Family
	// Types are those of the variables: one wire or, for a type parameter, any number.
	Types   []diagram.Type
	In, Out []diagram.Var
	// Lets are bound, in order, before the steps.
	Lets   []Let
	Steps  []Step
	Ports  []diagram.Var
	Inners []Inner
	// Size counts the variables and steps, with those of the inner models, up to diagram.Limit.
	Size int
}

// A Variable is a member of one of its model's families, and has one of its types.
type Variable struct{ Type, Family, Member int32 }

// Unnamed is the family of a variable that has no name.
const Unnamed = -1

// Name returns the name of a variable, or "".
func (m *Model) Name(v diagram.Var) string {
	variable := m.Vars[v]
	if variable.Family == Unnamed {
		return ""
	}
	family := m.Families[variable.Family]
	return Name(family.Name, family.Index(int(variable.Member)))
}

// A Family is the variables of one name.
type Family struct {
	Name string
	// Indices has Rank numbers for each member.
	Rank    int
	Indices []int
}

// Index returns the index of a member.
func (f *Family) Index(member int) []int { return f.Indices[member*f.Rank : (member+1)*f.Rank] }

// Name writes a name with its index, such as s[1, 2].
func Name(family string, index []int) string {
	if len(index) == 0 {
		return family
	}
	text, separator := []byte(family), "["
	for _, i := range index {
		text, separator = strconv.AppendInt(append(text, separator...), int64(i), 10), ", "
	}
	return string(append(text, ']'))
}

// A Step applies a diagram to the variables Ports[In:Out], and sets Ports[Out:End].
type Step struct {
	Of           *Expr
	In, Out, End int32
}

// An Inner is a step's model that `as` has named, so that queries can reach its variables.
type Inner struct {
	Step  int
	Name  string
	Model *Model
	// Exposed are variables of it that the outer model reads. They follow its outputs.
	Exposed []diagram.Var
}

// A Query asks a model for some variables under conditions.
type Query struct {
	Model *Model
	// Targets is ignored if All is set, which asks for every variable that has a name.
	Targets    []diagram.Var
	All        bool
	Conditions []Condition
}

// A Role says what a condition does to its variables.
type Role uint8

// The roles of a condition.
const (
	Observe   Role = iota // weigh by the value
	Feed                  // give an input of the model the value
	Intervene             // replace the variable's mechanism by the value
)

// A Condition gives variables a value: a State of all of them, or one of Positions each.
// With neither, they become inputs of the result.
type Condition struct {
	Role      Role
	Vars      []diagram.Var
	State     *Expr
	Positions []int
}
