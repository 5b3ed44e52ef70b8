package unparse

// This file writes the operators ; * / ^ + and -, flat and with as few brackets as they need.

import (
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
		case part.Op == op && count == 1 && part.Query == nil && !p.needsLet(part):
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
		a.Count == b.Count && a.Value == b.Value && a.Exact == b.Exact && slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out)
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
	return d.Op == diagram.OpQuotient && d.Parts[0].Op == diagram.OpNumber && numberOf(d.Parts[0]).is("1")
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
	rest := signFirst(operands, combine)
	if rest.negated != nil {
		return rest.negated
	}
	return negate(rest)
}

func multiply(factors []*term) *term { return signFirst(factors, sideBySide) }

func sideBySide(factors []*term) *term {
	factors = slices.DeleteFunc(factors, func(f *term) bool { return f.is("1") })
	switch len(factors) {
	case 0:
		return literal("1")
	case 1:
		return factors[0]
	}
	parts := []*term{factors[0].atLeast(productLevel)}
	in, out, isNumber := slices.Clone(factors[0].in), slices.Clone(factors[0].out), factors[0].isNumber
	for _, f := range factors[1:] {
		parts = append(parts, word(" * "), f.atLeast(powerLevel))
		in, out, isNumber = append(in, f.in...), append(out, f.out...), isNumber && f.isNumber
	}
	t := join(productLevel, parts...).between(in, out)
	t.isNumber = isNumber
	return t
}

func negate(x *term) *term {
	t := join(sumLevel, word("-"), x.atLeast(seqLevel)).between(x.in, x.out)
	t.negated, t.isNumber = x, x.isNumber
	return t
}

// asDiagram keeps the reader from taking t for a number: where a number has no value, that is an error at once.
func asDiagram(t *term) *term {
	switch {
	case !t.isNumber:
		return t
	case t.is("1"):
		return word("id[1]")
	}
	return join(productLevel, t.atLeast(productLevel), word(" * id[1]"))
}

func (p *printer) sum(d *diagram.Diagram) *term {
	runs := p.flatten(nil, diagram.OpSum, d.Parts)
	terms := make([]*term, len(runs))
	for i, r := range runs {
		terms[i] = p.term(r.part)
	}
	if terms[1].isNumber {
		terms[0] = asDiagram(terms[0])
	}
	return add(terms)
}

func add(terms []*term) *term {
	first := terms[0]
	parts := []*term{first}
	for _, t := range terms[1:] {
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
