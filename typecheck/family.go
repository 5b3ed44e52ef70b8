package typecheck

// This file keeps the variables of a model. A family's name stands for all its members, in index order.

import (
	"encoding/binary"
	"slices"

	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type model struct {
	typed.Model
	// wires has the wire, perhaps a placeholder, of each of Types.
	wires    diagram.Type
	families map[string]*family
	inners   []innerModel
	// size counts the variables, with those of the inner models.
	size int
}

type innerModel struct {
	*view
	// first is the number of its first variable.
	first diagram.Var
}

// A view is a model as seen from outside the defs that made it.
type view struct {
	*model
	// outside replaces their type parameters. It may be nil.
	outside func(diagram.Type) diagram.Type
}

// through returns v as seen from outside one more def. A nil view stays nil.
func (v *view) through(outside func(diagram.Type) diagram.Type) *view {
	if v == nil || outside == nil {
		return v
	}
	if v.outside == nil {
		return &view{v.model, outside}
	}
	return &view{v.model, func(t diagram.Type) diagram.Type { return outside(v.outside(t)) }}
}

func (m *model) wire(v diagram.Var) *diagram.Wire { return m.wires[m.Vars[v].Type] }

func (m *model) typeOf(vars []diagram.Var) diagram.Type {
	t := make(diagram.Type, len(vars))
	for i, v := range vars {
		t[i] = m.wire(v)
	}
	return t
}

func (v *view) typeOf(vars []diagram.Var) diagram.Type {
	if v.outside == nil {
		return v.model.typeOf(vars)
	}
	return v.outside(v.model.typeOf(vars))
}

// add makes a variable. Variables of one family mostly share an entry of Types.
func (m *model) add(f *family, w *diagram.Wire) diagram.Var {
	v := typed.Variable{Type: int32(len(m.wires)), Family: typed.Unnamed}
	if f != nil {
		v.Family, v.Member = f.number, int32(len(f.members))
		if v.Member > 0 && m.wire(f.members[v.Member-1]) == w {
			v.Type = m.Vars[f.members[v.Member-1]].Type
		}
	}
	if int(v.Type) == len(m.wires) {
		m.wires = append(m.wires, w)
	}
	m.Vars = grow.Append(m.Vars, v)
	return diagram.Var(len(m.Vars) - 1)
}

// addStep applies a diagram to the ports from in on, of which those from out on are its outputs.
func (m *model) addStep(of *typed.Expr, in, out int) {
	m.Steps = grow.Append(m.Steps, typed.Step{Of: of, In: int32(in), Out: int32(out), End: int32(len(m.Ports))})
}

// A family is the variables, or the inner models, of one name.
type family struct {
	typed.Family
	number int32
	// place is where its first member is set.
	place source.Place
	// members are variables or, if inner is set, positions among the inner models.
	members []diagram.Var
	inner   bool
	// byIndex is nil while the members have one index each, counting up by one.
	byIndex map[string]diagram.Var
}

func (m *model) newFamily(name string, place source.Place) *family {
	f := &family{Family: typed.Family{Name: name}, number: int32(len(m.Families)), place: place}
	m.Families, m.families[name] = append(m.Families, &f.Family), f
	return f
}

func indexKey(buffer []byte, index []int) []byte {
	for _, i := range index {
		buffer = binary.AppendVarint(buffer, int64(i))
	}
	return buffer
}

func (f *family) find(index []int) (member diagram.Var, ok bool) {
	switch {
	case len(index) != f.Rank || len(f.members) == 0:
		return 0, false
	case f.byIndex != nil:
		member, ok = f.byIndex[string(indexKey(make([]byte, 0, 32), index))]
		return member, ok
	case f.Rank == 0:
		return f.members[0], true
	}
	if offset := index[0] - f.Indices[0]; offset >= 0 && offset < len(f.members) {
		return f.members[offset], true
	}
	return 0, false
}

func (f *family) enrol(index []int, member diagram.Var) {
	inOrder := f.Rank == 0 || f.Rank == 1 && (len(f.members) == 0 || index[0] == f.Indices[0]+len(f.members))
	f.Indices, f.members = append(grow.Room(f.Indices, f.Rank), index...), grow.Append(f.members, member)
	if f.byIndex == nil {
		if inOrder {
			return
		}
		f.byIndex = map[string]diagram.Var{}
	}
	for i := len(f.byIndex); i < len(f.members); i++ {
		f.byIndex[string(indexKey(make([]byte, 0, 32), f.Index(i)))] = f.members[i]
	}
}

// extent says which members there are.
func (f *family) extent() string {
	if len(f.members) == 0 {
		return f.Name + " has no members"
	}
	return "it has set " + typed.Name(f.Name, f.Index(0)) + " to " + typed.Name(f.Name, f.Index(len(f.members)-1))
}

// appendAll appends the members in index order.
func (f *family) appendAll(list []diagram.Var) []diagram.Var {
	if f.byIndex == nil {
		return append(list, f.members...)
	}
	order := make([]int, len(f.members))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(f.Index(a), f.Index(b)) })
	for _, i := range order {
		list = append(list, f.members[i])
	}
	return list
}
