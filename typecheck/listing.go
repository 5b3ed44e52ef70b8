package typecheck

// This file lists names, members and labels, for completion and for the manual.

import (
	"cmp"
	"maps"
	"slices"

	"sdc/diagram"
)

// Predeclared returns the built-in names and those of the standard library, in no order.
func Predeclared() []Fact {
	c := New(Options{})
	facts := c.declaredIn(c.library.all())
	for name := range builtinNames {
		facts = append(facts, Fact{Name: name, checker: c, value: builtinNamed(name)})
	}
	return facts
}

// At returns a file's scope as the statement around an offset sees it, and where that statement starts.
func (s *Scope) At(offset int32) (seen *Scope, statement int32) {
	after, _ := slices.BinarySearchFunc(s.starts, offset+1, func(s start, offset int32) int { return cmp.Compare(s.offset, offset) })
	if after == 0 {
		return s.parent, 0
	}
	statement = s.starts[after-1].offset
	return s.Before(statement), statement
}

// Names returns what is declared in s and around it, and is not hidden. The scope may be nil.
func (s *Scope) Names() []Fact {
	var facts []Fact
	c := New(Options{}) // the types of a file's names are settled, so any checker can show them
	seen := map[string]bool{}
	for name := range s.names(func(value) bool { return true }) {
		if seen[name] {
			continue
		}
		seen[name] = true
		if b := s.lookup(name); b != nil {
			facts = append(facts, c.factOf(b))
		}
	}
	return facts
}

// Members returns what may follow a dot: the labels of a wire, the names in a used file, or a record's round.
func (f Fact) Members() []Fact {
	c := f.checker
	switch v := f.value.(type) {
	case vector:
		if v.axis != nil {
			return c.labelsOf(diagram.Type{v.axis})
		}
	case wires:
		if w := c.oneReal(diagram.Type(v)); w != nil {
			return []Fact{{Name: "axis", checker: c, value: wires(w.Axes())}}
		}
		return c.labelsOf(diagram.Type(v))
	case namespace:
		return c.declaredIn(v.Scope)
	case *record:
		facts := []Fact{{Name: "round", checker: c, value: wires{v.Round}}}
		for _, name := range slices.Sorted(maps.Keys(v.Variables)) {
			facts = append(facts, Fact{Name: name, checker: c, value: &term{signature: signature{in: v.in[:1], out: diagram.Type{v.Variables[name]}}}})
		}
		return facts
	case fitted:
		var facts []Fact
		for _, name := range fitMembers {
			facts = append(facts, Fact{Name: name, checker: c, value: &term{}})
		}
		return facts
	case *term:
		var facts []Fact
		for _, name := range slices.Sorted(maps.Keys(v.records)) {
			facts = append(facts, Fact{Name: name, checker: c, value: v.records[name]})
		}
		if facts != nil {
			return facts
		}
		if v.members != nil {
			return c.declaredIn(v.members)
		}
	}
	return nil
}

// Variables returns a model's families of variables, each followed by its labels.
func (f Fact) Variables() []Fact {
	t, ok := f.value.(*term)
	if !ok || t.model == nil {
		return nil
	}
	var facts []Fact
	for _, name := range slices.Sorted(maps.Keys(t.model.families)) {
		family := t.model.families[name]
		if family.inner {
			facts = append(facts, Fact{Name: name, checker: f.checker, value: namespace{newScope(nil)}})
		} else if len(family.Blocks) == 0 {
			continue
		} else if on := family.Blocks[0].Type; !slices.ContainsFunc(on, isPlaceholder) {
			facts = append(facts, Fact{Name: name, checker: f.checker, value: modelVariables(on)})
			facts = append(facts, f.checker.labelsOf(on)...)
		}
	}
	return facts
}

func (c *Checker) factOf(b *binding) Fact {
	return Fact{Name: b.name, Definition: b.place, checker: c, value: b.value}
}

func (c *Checker) declaredIn(s *Scope) []Fact {
	var facts []Fact
	for b := range s.bindings {
		facts = append(facts, c.factOf(b))
	}
	return facts
}

func (c *Checker) labelsOf(t diagram.Type) []Fact {
	if t = c.concrete(t); len(t) != 1 {
		return nil
	}
	facts := make([]Fact, len(t[0].Labels))
	for i, label := range t[0].Labels {
		facts[i] = Fact{Name: label, checker: c, value: wireLabel{t[0]}}
	}
	return facts
}
