// Package layout places the nodes of an acyclic graph in rows and routes its links between them.
//
// It works in whole units, points or character cells alike: x runs across the links and y along them.
// Links run straight through rows and bend only in the channels between rows, so none can meet a node.
package layout

import "errors"

// A Kind says how a node is placed.
type Kind uint8

// The kinds of node.
const (
	Box    Kind = iota // widens so that its links can be straight
	Block              // keeps its width and its ports, and shares rows with boxes
	Mark               // a small block that goes in any row, close to its link
	Comb               // its links pass straight through, in a fixed order
	Fork               // its links fan out from one point
	Join               // its links fan in to one point
	Input              // in the first row, in the order given
	Output             // in the last row, in the order given
)

// A Point is a position.
type Point struct{ X, Y int }

// Add returns p moved by q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// A Rect is an area that includes its edges.
type Rect struct{ Min, Max Point }

// Add returns r moved by p.
func (r Rect) Add(p Point) Rect { return Rect{r.Min.Add(p), r.Max.Add(p)} }

// A Port is where links meet a node.
type Port struct {
	// Offset is measured from the middle of the node. A Box chooses its own.
	Offset int
	// Room is kept clear on the side of greater x, for a name.
	Room int
	// X is set by Arrange.
	X int
}

// A Node is something to place.
type Node struct {
	Kind Kind
	// Half is half the least width. Tail is kept clear after Length, for the names of the outputs.
	Half, Length, Tail int
	In, Out            []Port
	// Sorted lets Arrange choose the port at which each link arrives; all must ask for port 0.
	Sorted bool
	// Rect is set by Arrange, and so is Hub, where the legs of a Fork or Join meet.
	Rect Rect
	Hub  Point
}

// An End is a port of a node.
type End struct{ Node, Port int }

// A Link joins an output to an input of a later node. Links that share a port may come in any order.
type Link struct {
	From, To End
	// Spine links are straightened first, and in line with one another.
	Spine bool
	// Above may be another link. If that soon ends, this one arrives in line with it, as the rungs of a ladder do.
	Above *Link
	// Route is set by Arrange, and Passing to the part of it from the first row that it passes to the last.
	// The first step of each only gives the start.
	Route, Passing []Step
}

// A Curve is the shape of a step.
type Curve uint8

// The shapes of a step.
const (
	Line   Curve = iota
	Sway         // leaves and arrives along y
	Spread       // leaves along x and arrives along y
	Gather       // leaves along y and arrives along x
	Splay        // leaves at a slant and arrives along y
	Taper        // leaves along y and arrives at a slant
)

// A Step takes a route on to a point.
type Step struct {
	Curve Curve
	To    Point
}

// A Style holds the distances of a medium.
type Style struct {
	// Gap is the least distance between neighbours in a row.
	Gap int
	// A Box has its ports at least PortGap apart, at most Stretch more than they need be, and Pad from its ends.
	PortGap, Stretch, Pad int
	// RowGap is the least length of a channel.
	RowGap int
	// Square routes have only right angles, and never share a stretch unless they share a port.
	Square bool
	// TrackGap parts the stretches of square routes that run across a channel.
	TrackGap int
}

// A Graph is what Arrange works on.
type Graph struct {
	Nodes []Node
	Links []Link
	// Width and Length are set by Arrange. The nodes and routes lie between 0 and them.
	Width, Length int
}

// errTangled reports a graph whose links pass through too many rows.
var errTangled = errors.New("too many long wires")

// greatestItems bounds the nodes and passing links, summed over the rows.
const greatestItems = 400_000

// An item is a node, or a link where it passes through a row.
type item struct {
	node     *Node // nil for a link
	row      int
	down, up []*hop
	// slot is the place of its first port among those of the row.
	slot int
	// part orders the parts of the graph that nothing connects.
	part        int
	centre      float64
	left, right anchor
	in, out     []anchor
}

// A hop is the part of a link that lies in one channel.
type hop struct {
	link              *Link
	low, high         *item
	lowPort, highPort int
	crossings         int
	from, to          int // x at its two ends
	steps             []Step
}

func (h *hop) lowSlot() int  { return h.low.slot + h.lowPort }
func (h *hop) highSlot() int { return h.high.slot + h.highPort }

func (it *item) is(kind Kind) bool { return it.node != nil && it.node.Kind == kind }

// isLeg reports whether h is one of the links that fan out or in.
func (h *hop) isLeg() bool { return h.low.is(Fork) || h.high.is(Join) }

// A sheet is a graph cut into rows. Channel i lies between rows i and i+1.
type sheet struct {
	*Graph
	Style
	rows     [][]*item
	channels [][]*hop
	items    []*item // those of the nodes come first
	hops     [][]hop // of each link
	rungs    map[*Link]bool
}

// Arrange places the nodes of g and routes its links. The same graph always gives the same result.
func Arrange(g *Graph, style Style) error {
	if len(g.Nodes) == 0 {
		return nil
	}
	s := &sheet{Graph: g, Style: style}
	if err := s.cut(s.rank()); err != nil {
		return err
	}
	s.order()
	s.place()
	s.route()
	return nil
}

// cut makes the items and hops, given the row of each node.
func (s *sheet) cut(rowOf []int, rows int) error {
	size := len(s.Nodes)
	for _, l := range s.Links {
		size += rowOf[l.To.Node] - rowOf[l.From.Node] - 1
	}
	if size > greatestItems {
		return errTangled
	}
	s.rows, s.channels = make([][]*item, rows), make([][]*hop, rows-1)
	store := make([]item, size)
	add := func(node *Node, row int) *item {
		it := &store[len(s.items)]
		it.node, it.row = node, row
		s.items = append(s.items, it)
		return it
	}
	for i := range s.Nodes {
		add(&s.Nodes[i], rowOf[i])
	}
	s.hops = make([][]hop, len(s.Links))
	for i := range s.Links {
		l := &s.Links[i]
		low, last := s.items[l.From.Node], s.items[l.To.Node]
		hops := make([]hop, last.row-low.row)
		hops[0].lowPort, hops[len(hops)-1].highPort = l.From.Port, l.To.Port
		for j := range hops {
			h := &hops[j]
			h.link, h.low, h.high = l, low, last
			if j < len(hops)-1 {
				h.high = add(nil, low.row+1)
			}
			low.up, h.high.down = append(low.up, h), append(h.high.down, h)
			s.channels[low.row] = append(s.channels[low.row], h)
			low = h.high
		}
		s.hops[i] = hops
	}
	return nil
}
