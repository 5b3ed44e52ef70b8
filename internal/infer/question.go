package infer

// This file resolves the names of variables and states in a question.

import (
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/network"
	"sdc/internal/formats/table"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// mostErrors is the number of faulty observations after which the rest are not read, since each hint looks at all names.
const mostErrors = 100

// read resolves the names in a question. What is no evidence goes into q.given.
func (q *inquiry) read(question Question) (targets []diagram.Var, evidence []setting, err error) {
	var errs source.Errors
	for _, name := range question.Variables {
		if i := q.find(q.names, name); i >= 0 {
			targets = append(targets, q.named[i])
		} else if vars := q.family(name); vars != nil {
			targets = append(targets, vars...)
		} else if variable, _, ok := strings.Cut(name, "="); ok && q.find(q.names, variable) >= 0 {
			errs = append(errs, q.unknown(name, source.Place{}).WithHint("to observe it, write -e "+name))
		} else {
			errs = append(errs, q.unknown(name, source.Place{}))
		}
	}
	if len(question.Variables) == 0 {
		targets = q.named
	}
	replaced, isInput := make([]bool, len(q.network.Wires)), make([]bool, len(q.network.Wires))
	for _, v := range q.network.In {
		isInput[v] = true
	}
	for i, o := range slices.Concat(question.Interventions, question.Evidence) {
		if len(errs) >= mostErrors {
			break
		}
		o = q.recut(o)
		s, err := q.setting(o)
		if i < len(question.Interventions) {
			s.role = typed.Intervene
		}
		switch {
		case err != nil:
			errs = append(errs, err)
			continue
		case replaced[s.v] && s.role == typed.Intervene:
			errs = append(errs, o.Place.Errorf("%s has been given a value already", o.Variable))
		case !replaced[s.v] && isInput[s.v]:
			s.role = typed.Feed
		}
		if s.role == typed.Observe {
			evidence = append(evidence, s)
		} else {
			replaced[s.v], q.given = true, append(q.given, s)
		}
	}
	return targets, evidence, errs.Err()
}

// find returns the position of a label on w, or a negative number.
func (q *inquiry) find(w *diagram.Wire, label string) int {
	if q.finders[w] == nil {
		q.finders[w] = table.LabelFinder(w)
	}
	return q.finders[w](label)
}

// family returns the variables name[…].
func (q *inquiry) family(name string) (vars []diagram.Var) {
	for i, member := range q.names.Labels {
		if index, ok := strings.CutPrefix(member, name+"["); ok && strings.Index(index, "]") == len(index)-1 {
			vars = append(vars, q.named[i])
		}
	}
	return vars
}

func (q *inquiry) unknown(name string, at source.Place) *source.Error {
	return at.Errorf("the network has no variable %s", source.Quote(name)).WithHint(source.Choices(name, q.names.Labels, "its variables"))
}

// recut serves a variable with = in its name, such as age>=65. An observation from no file was typed
// as VAR=VALUE and cut at its first =, so later ones are tried until both sides fit.
func (q *inquiry) recut(o network.Observation) network.Observation {
	for other, more := o, o.Place.File == nil; more; {
		if i := q.find(q.names, other.Variable); i >= 0 {
			if o = other; q.find(q.network.Wires[q.named[i]], o.Value) >= 0 {
				break
			}
		}
		var part string
		part, other.Value, more = strings.Cut(other.Value, "=")
		other.Variable += "=" + part
	}
	o.Variable = strings.TrimSpace(o.Variable)
	return o
}

func (q *inquiry) setting(o network.Observation) (setting, *source.Error) {
	i := q.find(q.names, o.Variable)
	if o.ByPosition {
		i = positionIn(o.Variable, len(q.named))
	}
	if i < 0 {
		return setting{}, q.unknown(o.Variable, o.Place)
	}
	w := q.network.Wires[q.named[i]]
	position := q.find(w, o.Value)
	if o.ByPosition {
		position = positionIn(o.Value, w.Size)
	}
	if position < 0 {
		return setting{}, o.Place.Errorf("%s has no state %s", q.names.Labels[i], source.Quote(o.Value)).WithHint(w.Hint(o.Value))
	}
	return setting{typed.Observe, q.named[i], position}, nil
}

func positionIn(text string, size int) int {
	if i, err := strconv.Atoi(text); err == nil && i < size {
		return i
	}
	return -1
}
