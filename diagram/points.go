package diagram

// Points makes each point, and its effect, once. The zero value is ready to use.
type Points struct{ effects map[pointKey]*Diagram }

type pointKey struct {
	wire     *Wire
	position int
}

// State returns the point of w at a position. At a Gap it is all ones.
func (p *Points) State(w *Wire, position int) *Diagram {
	return p.Effect(w, position).Parts[0]
}

// Effect returns the flip of the point of w at a position.
func (p *Points) Effect(w *Wire, position int) *Diagram {
	key := pointKey{w, position}
	effect, ok := p.effects[key]
	if !ok {
		if p.effects == nil {
			p.effects = map[pointKey]*Diagram{}
		}
		if position == Gap {
			effect = Flip(Flip(Discard(Type{w})))
		} else {
			effect = Flip(Point(w, position))
		}
		p.effects[key] = effect
	}
	return effect
}
