package causal

// Formulas as a textbook writes them.

import (
	"maps"
	"slices"
	"strings"
)

func (g Graph) names(s Set) []string {
	names := make([]string, len(s))
	for i, v := range s {
		names[i] = g[v].Name
	}
	return names
}

func conditional(of, given []string) string {
	if len(given) == 0 {
		return "P(" + strings.Join(of, ", ") + ")"
	}
	return "P(" + strings.Join(of, ", ") + " | " + strings.Join(given, ", ") + ")"
}

func (g Graph) question(q Query) string {
	given := g.names(q.Given)
	if len(q.Do) > 0 {
		given = slices.Insert(given, 0, "do("+strings.Join(g.names(q.Do), ", ")+")")
	}
	return conditional(g.names(q.Of), given)
}

// String writes the effect as an equation, such as P(y | do(x)) = Σ_z P(z) P(y | z, x).
func (e *Effect) String() string {
	outer := scope{}
	for _, v := range SetOf(e.Of, e.Do, e.Given, e.Any) {
		outer[v] = e.Graph[v].Name
	}
	text := e.Graph.question(e.Query) + " = " + e.Graph.product(e.Formula, outer)
	if len(e.Any) > 0 {
		text += ", for any " + strings.Join(e.Graph.names(e.Any), ", ")
	}
	return text
}

// A scope names the variables that are in use.
type scope map[int]string

func (s scope) names(vars Set) []string {
	names := make([]string, len(vars))
	for i, v := range vars {
		names[i] = s[v]
	}
	return names
}

// binding returns s with more variables, each primed until its name is one that no other variable has.
func (s scope) binding(g Graph, vars Set) scope {
	inner := maps.Clone(s)
	for _, v := range vars {
		name, shadows := s[v]
		if !shadows {
			inner[v] = g[v].Name
			continue
		}
		for slices.Contains(slices.Collect(maps.Values(inner)), name) || slices.ContainsFunc(g, func(w Variable) bool { return w.Name == name }) {
			name += "'"
		}
		inner[v] = name
	}
	return inner
}

// product writes factors side by side. A sum reaches to the end of its product, so only the last needs no brackets.
func (g Graph) product(p Product, s scope) string {
	if len(p) == 0 {
		return "1"
	}
	texts := make([]string, len(p))
	for i, f := range p {
		if texts[i] = g.factor(f, s); f.Kind == Sum && i < len(p)-1 || f.Kind == Quotient && len(p) > 1 {
			texts[i] = "[" + texts[i] + "]"
		}
	}
	return strings.Join(texts, " ")
}

func (g Graph) factor(f *Factor, s scope) string {
	switch f.Kind {
	case Sum:
		inner := s.binding(g, f.Over)
		over := strings.Join(inner.names(f.Over), ",")
		if len(f.Over) > 1 {
			over = "{" + over + "}"
		}
		return "Σ_" + over + " " + g.product(f.Body, inner)
	case Quotient:
		return g.operand(f.Body, s) + " / " + g.operand(f.Total, s)
	default:
		return conditional(s.names(f.Of), s.names(f.Given))
	}
}

func (g Graph) operand(p Product, s scope) string {
	if len(p) == 1 && p[0].Kind == Probability {
		return g.product(p, s)
	}
	return "[" + g.product(p, s) + "]"
}

// listed writes "a", "a and b" or "a, b and c". It leaves out the middle of a long list.
func listed(names []string) string {
	const most = 12
	last := len(names) - 1
	if last >= most {
		return strings.Join(names[:most-1], ", ") + ", … and " + names[last]
	}
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
