package draw

// This file makes the picture of one network: it measures the nodes, has them laid out, and paints them.

import (
	"slices"
	"strconv"

	"sdc/diagram"
	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

// A setting says how the ends of a network meet what is round it.
type setting struct {
	// named ends carry the names of their wires. Other ends meet a frame.
	named bool
	// rooms is the room that each output needs for a name beyond the frame.
	rooms []int
}

// A draft is a network on its way to being a picture.
type draft struct {
	*artist
	*network
	graph layout.Graph
	// names has the name, if any, beside each output of each node; inner has the picture in each frame.
	names [][]figure.Label
	inner []picture
}

func (a *artist) wired(net *network, s setting) picture {
	if len(net.nodes) == 0 || a.err != nil {
		return a.symbol(shapeEmpty, nil)
	}
	p := &draft{artist: a, network: net, names: make([][]figure.Label, len(net.nodes)), inner: make([]picture, len(net.nodes))}
	p.graph = net.graph()
	loose := map[shape]bool{shapeInput: s.named && p.loosen(shapeInput), shapeOutput: s.named && p.loosen(shapeOutput)}
	p.nameWires(s.named)
	rooms := s.rooms
	for i, n := range net.nodes {
		placed := &p.graph.Nodes[i]
		p.measure(i, placed)
		switch {
		case loose[n.shape]:
			placed.Kind = layout.Mark
		case s.named:
		case n.shape == shapeOutput:
			placed.Out, rooms = []layout.Port{{Room: rooms[0]}}, rooms[1:]
		}
		// Wires cross a frame far enough apart to go straight on to small boxes, or to their names.
		if next := i + 1; !s.named && (n.shape == shapeInput || n.shape == shapeOutput) &&
			next < len(net.nodes) && net.nodes[next].shape == n.shape {
			placed.Out[0].Room = max(placed.Out[0].Room, a.frameGap, a.size(n.shape, p.wireLabel(n.end())).X+a.style.Gap+1)
		}
	}
	if !a.arrange(&p.graph, a.style) {
		return a.symbol(shapeEmpty, nil)
	}
	result := p.outline()
	if s.named && net.nodes[0].shape == shapeInput && net.nodes[len(net.nodes)-1].shape == shapeOutput {
		result.length = max(result.length, a.shortest)
	}
	return result
}

// outline returns the picture of an arranged draft, wide enough for its names.
func (p *draft) outline() picture {
	result := picture{width: p.graph.Width, length: p.graph.Length, paint: p.paint}
	for i, n := range p.graph.Nodes {
		for port, name := range p.names[i] {
			if name != nil {
				result.width = max(result.width, n.Out[port].X+p.nameInset.X+p.size(shapeName, name).X)
			}
		}
		switch n.Kind {
		case layout.Input:
			result.in = append(result.in, n.Out[0].X)
		case layout.Output:
			result.out = append(result.out, n.In[0].X)
		default:
		}
	}
	return result
}

// loosen reports whether the wires of one side should end where they are made, as the rungs of a ladder do,
// and not all at the edge. Their names then tell them apart, so it numbers those that have none.
func (p *draft) loosen(side shape) bool {
	var ends []*node
	named := true
	for i := range p.nodes {
		if n := &p.nodes[i]; n.shape == side {
			ends = append(ends, n)
			named = named && n.end().name != ""
		}
	}
	if named && p.alone && (len(ends) > 4 || len(ends) > 2 && p.hasSpine()) {
		return true
	}
	if len(ends) <= 16 || p.longestPath() <= 16 {
		return false
	}
	for i, n := range ends {
		if (!named || !p.alone) && !p.NoWireLabels {
			n.label = figure.Math(shorten(n.end().wire.Name) + "[" + strconv.Itoa(i+1) + "]")
		}
	}
	return true
}

func (net *network) longestPath() int {
	lengths := make([]int, len(net.nodes))
	for _, l := range net.links {
		lengths[l.to.Node] = max(lengths[l.to.Node], lengths[l.from.Node]+1)
	}
	return slices.Max(lengths)
}

func (p *draft) hasSpine() bool {
	return slices.ContainsFunc(p.graph.Links, func(l layout.Link) bool { return l.Spine })
}

// end returns the variable of an input or output.
func (n *node) end() *variable {
	if n.shape == shapeInput {
		return n.out[0]
	}
	return n.in[0]
}

// nameWires names each variable once: at the boundary if it reaches it, and else where it starts.
func (p *draft) nameWires(namedEnds bool) {
	named := map[*variable]bool{}
	for i := range p.nodes {
		if n := &p.nodes[i]; n.shape == shapeInput || n.shape == shapeOutput {
			named[n.end()] = true
			if namedEnds && n.label == nil {
				n.label = p.wireLabel(n.end())
			}
		}
	}
	for i := range p.nodes {
		n := &p.nodes[i]
		p.names[i] = make([]figure.Label, len(n.out))
		for port, v := range n.out {
			switch {
			case named[v] || v.wire == nil:
			case n.shape == shapeCup:
				n.label = p.wireLabel(v)
			default:
				p.names[i][port] = p.wireLabel(v)
			}
			named[v] = true
		}
	}
}

func (p *draft) measure(i int, placed *layout.Node) {
	n := p.nodes[i]
	rooms := make([]int, len(n.out))
	for port, name := range p.names[i] {
		if name != nil {
			size := p.size(shapeName, name)
			rooms[port] = size.X + 2*p.nameInset.X + 1
			placed.Out[port].Room, placed.Tail = rooms[port], max(placed.Tail, p.nameInset.Y+size.Y)
		}
	}
	size := p.size(n.shape, n.label)
	if n.inside != nil {
		inner := p.frame(n, rooms)
		p.inner[i], size = inner, layout.Point{X: inner.width, Y: inner.length}
		if !inner.closed() {
			placed.Kind = layout.Block
		}
		for port, x := range inner.in {
			placed.In[port].Offset = x - (size.X+1)/2
		}
		for port, x := range inner.out {
			placed.Out[port].Offset = x - (size.X+1)/2
		}
	}
	placed.Half, placed.Length = (size.X+1)/2, size.Y
}

func (p *draft) paint(marks *[]mark, corner layout.Point, length int) {
	corner.Y += (length - p.graph.Length) / 2
	// reach is how far the inputs and outputs move out to fill the length.
	reach := map[layout.Kind]int{layout.Input: (p.graph.Length - length) / 2, layout.Output: (length - p.graph.Length + 1) / 2}
	for i, l := range p.graph.Links {
		if p.links[i].wire == nil {
			continue
		}
		route := moved(l.Route, corner)
		if by := reach[p.graph.Nodes[l.From.Node].Kind]; by != 0 {
			route = slices.Insert(route, 0, layout.Step{To: route[0].To.Add(layout.Point{Y: by})})
		}
		if by := reach[p.graph.Nodes[l.To.Node].Kind]; by != 0 {
			route = append(route, layout.Step{To: route[len(route)-1].To.Add(layout.Point{Y: by})})
		}
		*marks = append(*marks, mark{shape: shapeWire, route: route, heavy: isReal(p.links[i].wire)})
	}
	for i, n := range p.nodes {
		placed := p.graph.Nodes[i]
		rect := placed.Rect.Add(corner).Add(layout.Point{Y: reach[placed.Kind]})
		switch {
		case n.inside != nil:
			*marks = append(*marks, mark{shape: n.shape, rect: rect})
			spare := rect.Max.X - rect.Min.X - p.inner[i].width
			p.inner[i].paint(marks, rect.Min.Add(layout.Point{X: spare / 2}), placed.Length)
		case n.shape == shapeFork || n.shape == shapeMerge:
			*marks = append(*marks, mark{shape: n.shape, rect: rectAt(placed.Hub.Add(corner), layout.Point{})})
		default:
			*marks = append(*marks, mark{shape: n.shape, label: n.label, rect: rect, in: xsOf(placed.In, corner), out: xsOf(placed.Out, corner)})
		}
		for port, name := range p.names[i] {
			if name != nil {
				at := layout.Point{X: corner.X + placed.Out[port].X, Y: rect.Max.Y}.Add(p.nameInset)
				*marks = append(*marks, mark{shape: shapeName, label: name, rect: rectAt(at, p.size(shapeName, name))})
			}
		}
	}
}

func isReal(w *diagram.Wire) bool {
	return w.Kind == diagram.RealWire || w.Kind == diagram.BundleWire && slices.ContainsFunc(w.Of, isReal)
}

func xsOf(ports []layout.Port, corner layout.Point) []int {
	xs := make([]int, len(ports))
	for i, port := range ports {
		xs[i] = corner.X + port.X
	}
	return xs
}

func moved(route []layout.Step, by layout.Point) []layout.Step {
	route = slices.Clone(route)
	for i := range route {
		route[i].To = route[i].To.Add(by)
	}
	return route
}
