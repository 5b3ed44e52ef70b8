package unparse

// This file writes the operators ; * / ^ + and -, flat and with as few brackets as they need.

import (
	"math"
	"slices"
	"strconv"

	"sdc/diagram"
)

// A run is one part, count times over.
type run struct {
	part  *diagram.Diagram
	count int
}

// flatten appends the operands of nested uses of op, gathering equal neighbours.
func (p *printer) flatten(runs []run, op diagram.Op, parts []*diagram.Diagram) []run {
	for i := 0; i < len(parts); {
		part, count := parts[i], 1
		for op != diagram.OpSum && i+count < len(parts) && parts[i+count] == part {
			count++
		}
		i += count
		for part.Op == diagram.OpNamed && !p.isCall(part) && !p.needsLet(part) {
			part = part.Parts[0]
		}
		switch last := len(runs) - 1; {
		case part.Op == op && count == 1 && !p.needsLet(part):
			runs = p.flatten(runs, op, part.Parts)
		case op != diagram.OpSum && last >= 0 && alike(runs[last].part, part):
			runs[last].count += count
		default:
			runs = append(runs, run{part, count})
		}
	}
	return runs
}

// alike reports whether a and b are one part, or equal leaves.
func alike(a, b *diagram.Diagram) bool {
	return a == b || a.Op == b.Op && len(a.Parts) == 0 && a.Net == b.Net && a.Box == b.Box &&
		a.Count == b.Count && a.Value == b.Value && slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out)
}

// spelledOut reports whether a run reads better in full than with its count.
func (p *printer) spelledOut(r run) bool {
	return r.count == 1 || r.part.Unnamed().Op == diagram.OpNumber ||
		r.count == 2 && (len(r.part.Parts) == 0 && r.part.Net == nil || p.needsLet(r.part))
}

func (p *printer) sequence(d *diagram.Diagram) *term {
	var steps, scalars []*term
	for _, r := range p.flatten(nil, diagram.OpSeq, d.Parts) {
		if !p.spelledOut(r) {
			steps = append(steps, repeat(r.count, p.term(r.part)))
			continue
		}
		for range r.count {
			if t := p.term(r.part); t.isNumber {
				scalars = append(scalars, t)
			} else {
				steps = append(steps, t)
			}
		}
	}
	if len(steps) > 0 {
		scalars = append(scalars, signFirst(steps, inSequence))
	}
	return multiply(scalars)
}

func inSequence(steps []*term) *term {
	if len(steps) == 1 {
		return steps[0]
	}
	parts := []*term{steps[0].atLeast(seqLevel)}
	for i, step := range steps[1:] {
		unify(steps[i].out, step.in)
		parts = append(parts, word(" ; "), step.atLeast(seqLevel))
	}
	return join(seqLevel, parts...).between(steps[0].in, steps[len(steps)-1].out)
}

func repeat(n int, step *term) *term {
	t := enclose("repeat("+strconv.Itoa(n)+", ", step)
	return t.between(make([]*end, len(step.in)), make([]*end, len(step.out)))
}

func (p *printer) product(parts []*diagram.Diagram) *term {
	var factors []*term
	for _, r := range p.flatten(nil, diagram.OpPar, parts) {
		switch {
		case !p.spelledOut(r):
			factors = append(factors, power(p.term(r.part), r.count))
		case r.count == 1 && len(factors) > 0 && isReciprocal(r.part) && !p.needsLet(r.part) && len(factors) < deepest:
			factors = []*term{quotient(multiply(factors), p.term(r.part.Parts[1]))}
		default:
			for range r.count {
				factors = append(factors, p.term(r.part))
			}
		}
	}
	return multiply(factors)
}

func isReciprocal(d *diagram.Diagram) bool {
	return d.Op == diagram.OpQuotient && d.Parts[0].Op == diagram.OpNumber && d.Parts[0].Value.Float() == 1
}

func power(base *term, n int) *term {
	t := join(powerLevel, asDiagram(base).atLeast(atomLevel), word("^"+strconv.Itoa(n)))
	return t.between(make([]*end, n*len(base.in)), make([]*end, n*len(base.out)))
}

func quotient(over, under *term) *term {
	if over.negated != nil {
		return negate(quotient(over.negated, under))
	}
	t := join(productLevel, over.atLeast(productLevel), word(" / "), asDiagram(under).atLeast(powerLevel))
	return t.between(over.in, over.out)
}

// signFirst combines operands, with the minus sign of one of them in front of the whole.
func signFirst(operands []*term, combine func([]*term) *term) *term {
	i := slices.IndexFunc(operands, func(t *term) bool { return t.negated != nil })
	if i < 0 {
		return combine(operands)
	}
	operands[i] = operands[i].negated
	return negate(combine(operands))
}

func multiply(factors []*term) *term { return signFirst(factors, sideBySide) }

func sideBySide(factors []*term) *term {
	// Signed numbers go last: in front they would make a signed diagram, which cannot join another.
	var early, late []*term
	for _, f := range factors {
		switch {
		case f.isNumber && f.value == 1:
		case f.isNumber && (f.value < 0 || math.IsInf(f.value, 0)):
			late = append(late, f)
		default:
			early = append(early, f)
		}
	}
	factors = slices.Concat(early, late)
	switch len(factors) {
	case 0:
		return number(1)
	case 1:
		return factors[0]
	}
	parts := []*term{factors[0].atLeast(productLevel)}
	in, out := slices.Clone(factors[0].in), slices.Clone(factors[0].out)
	isNumber, value := factors[0].isNumber, factors[0].value
	for _, f := range factors[1:] {
		if isNumber && f.isNumber && !staysInRange(value*f.value) {
			parts, isNumber = append(parts, word(" * id[1]")), false
		}
		isNumber, value = isNumber && f.isNumber, value*f.value
		parts = append(parts, word(" * "), f.atLeast(powerLevel))
		in, out = append(in, f.in...), append(out, f.out...)
	}
	t := join(productLevel, parts...).between(in, out)
	t.isNumber, t.value = isNumber, value
	return t
}

// staysInRange reports whether float64 arithmetic that gave x has lost nothing to range.
func staysInRange(x float64) bool { return 1e-300 < x && x < 1e300 }

func negate(x *term) *term {
	t := join(sumLevel, word("-"), x.atLeast(seqLevel)).between(x.in, x.out)
	t.negated, t.isNumber, t.value = x, x.isNumber, -x.value
	return t
}

// asDiagram keeps the reader from taking t for a number, whose range and errors are those of float64.
func asDiagram(t *term) *term {
	switch {
	case !t.isNumber:
		return t
	case t.value == 1:
		return word("id[1]")
	}
	return join(productLevel, t.atLeast(productLevel), word(" * id[1]"))
}

func (p *printer) sum(d *diagram.Diagram) *term {
	runs := p.flatten(nil, diagram.OpSum, d.Parts)
	first := p.term(runs[0].part)
	parts := []*term{first}
	for i, r := range runs[1:] {
		t := p.term(r.part)
		if i == 0 && t.isNumber {
			parts[0] = asDiagram(first)
		}
		unify(first.in, t.in)
		unify(first.out, t.out)
		if t.negated != nil {
			parts = append(parts, word(" - "), t.negated.atLeast(seqLevel))
		} else {
			parts = append(parts, word(" + "), t.atLeast(seqLevel))
		}
	}
	return join(sumLevel, parts...).between(first.in, first.out)
}
