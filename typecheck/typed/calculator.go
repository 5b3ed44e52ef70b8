package typed

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/mathext"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A Calculator evaluates numbers. After a fault, Err has the first one and values are 0.
type Calculator struct {
	// Caller is the call of the def in which the numbers stand, if any.
	Caller *source.Site
	Err    *source.Error
}

// Failure returns Err as an error.
func (c *Calculator) Failure() error {
	if c.Err == nil {
		return nil
	}
	return c.Err
}

func (c *Calculator) fail(at source.Place, format string, args ...any) float64 {
	if c.Err == nil {
		c.Err = (&source.Site{Place: at, Caller: c.Caller}).Errorf(format, args...)
	}
	return 0
}

// Of returns the value of n at the present values of its indices.
func (c *Calculator) Of(n *Num) float64 {
	switch n.Op {
	case Const:
		return n.Value
	case Current:
		return n.Index.Value
	}
	return c.compute(n)
}

func (c *Calculator) compute(n *Num) float64 {
	switch n.Op {
	case And:
		return truth(c.Of(n.A) != 0 && c.Of(n.B) != 0)
	case Or:
		return truth(c.Of(n.A) != 0 || c.Of(n.B) != 0)
	case Choose:
		if c.Of(n.A) != 0 {
			return c.Of(n.Rest[0])
		}
		return c.Of(n.Rest[1])
	case Total:
		return c.total(n)
	case Entry:
		return c.entry(n)
	case Datum:
		return float64(c.Present(n.Data, c.Of(n.A), n.Place))
	case Absent:
		return truth(c.Item(n.Data, c.Of(n.A), n.Place) == Missing)
	case Within:
		return float64(c.Position(n.Wires, n.Wires.Entries(), c.Of(n.A), n.Place))
	case SizeOf:
		return n.Wires.Entries()
	case LabelOf:
		return c.label(n)
	}
	if n.B == nil {
		return c.unary(n, c.Of(n.A))
	}
	return c.binary(n, c.Of(n.A), c.Of(n.B))
}

func (c *Calculator) binary(n *Num, a, b float64) (x float64) {
	switch n.Op {
	case Add:
		x = a + b
	case Sub:
		x = a - b
	case Mul:
		if a != 0 && b != 0 { // 0·∞ is 0
			x = a * b
		}
	case Div, Mod:
		switch {
		case b == 0:
			return c.fail(n.Place, "division by zero")
		case n.Op == Mod:
			x = modulo(a, b)
		default:
			x = a / b
		}
	case Pow:
		if a == 0 && b < 0 {
			return c.fail(n.Place, "division by zero: 0 has no negative power")
		}
		if b == 2 { // the usual power, and math.Pow is slow
			return a * a
		}
		x = math.Pow(a, b)
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case Equal:
		return truth(a == b)
	case NotEqual:
		return truth(a != b)
	case Less:
		return truth(a < b)
	case LessEqual:
		return truth(a <= b)
	}
	if math.IsNaN(x) {
		sign := map[NumOp]string{Add: "+", Sub: "-", Div: "/", Mod: "%", Pow: "^"}[n.Op]
		return c.fail(n.Place, "%s %s %s has no value", Show(a), sign, Show(b))
	}
	return x
}

// modulo has the sign of b.
func modulo(a, b float64) float64 {
	var x float64
	if i, j := int32(a), int32(b); float64(i) == a && float64(j) == b {
		x = float64(i % j) // math.Mod is ten times slower
	} else {
		x = math.Mod(a, b)
	}
	if x != 0 && (x < 0) != (b < 0) {
		x += b
	}
	return x
}

func (c *Calculator) unary(n *Num, a float64) float64 {
	switch n.Op {
	case Neg:
		return 0 - a // never -0
	case Not:
		return truth(a == 0)
	case Abs:
		return math.Abs(a)
	case Floor:
		return math.Floor(a)
	case Exp:
		if a > 709 { // math.Exp overflows a little early
			return math.Exp(a/2) * math.Exp(a/2)
		}
		return math.Exp(a)
	case Whole:
		if a != math.Trunc(a) || math.Abs(a) > 1<<53 {
			return c.fail(n.Place, "a whole number is needed here, but this is %s", Show(a))
		}
		return a
	case Digamma:
		if a <= 0 && a == math.Floor(a) {
			return c.fail(n.Place, "digamma has no value at %s", Show(a))
		}
		return digamma(a)
	}
	if a < 0 {
		return c.fail(n.Place, "the negative number %s has no logarithm or square root", Show(a))
	}
	if n.Op == Sqrt {
		return math.Sqrt(a)
	}
	return tensor.NumberOf(a).Log()
}

// digamma steps up to where the library's asymptotic series is good to the last digits.
func digamma(x float64) float64 {
	if x < 0 {
		return digamma(1-x) - math.Pi/math.Tan(math.Pi*math.Mod(x, 1))
	}
	steps := 0.0
	for ; x < 30; x++ {
		steps += 1 / x
	}
	return mathext.Digamma(x) - steps
}

func (c *Calculator) total(n *Num) float64 {
	sum := 0.0
	count, at := c.Values(n.Loop)
	if count == 0 {
		return c.fail(n.Place, "this sum is empty")
	}
	for i := 0; i < count && c.Err == nil; i++ {
		n.Loop.Index.Value = at(i)
		sum += c.Of(n.A)
	}
	if math.IsNaN(sum) {
		return c.fail(n.Place, "this sum is inf - inf, which has no value")
	}
	return sum
}

// Values returns how many values a loop has now, and a function that gives each.
func (c *Calculator) Values(loop *Loop) (count int, at func(int) float64) {
	if loop.From == nil {
		return len(loop.List), func(i int) float64 { return c.Of(loop.List[i]) }
	}
	from := c.Of(loop.From)
	return max(int(c.Of(loop.To)-from)+1, 0), func(i int) float64 { return from + float64(i) }
}

func (c *Calculator) entry(n *Num) float64 {
	flat := 0
	for axis, size := range n.Read.Sizes {
		flat = flat*size + c.Position(n.Read.Axes[axis], float64(size), c.Of(n.Rest[axis]), n.Place)
	}
	return n.Read.Entries[flat]
}

// Position returns x as a position on wires that have size values.
func (c *Calculator) Position(wires diagram.Type, size, x float64, at source.Place) int {
	if position := int(x); float64(position) == x && x >= 0 && x < size {
		return position
	}
	c.fail(at, "%s is not a position on %s, whose positions are 0 to %s", Show(x), wires, Show(size-1))
	return 0
}

// Item returns item number x of some data, counted from 1. It may be Missing.
func (c *Calculator) Item(data *Data, x float64, at source.Place) int {
	if i := int(x); float64(i) == x && i >= 1 && i <= len(data.Positions) {
		return data.Positions[i-1]
	}
	c.fail(at, "%s has no item %s: its items are 1 to %d", data.Name, Show(x), len(data.Positions))
	return 0
}

// Present is Item where a value is needed.
func (c *Calculator) Present(data *Data, x float64, at source.Place) int {
	position := c.Item(data, x, at)
	if position == Missing {
		c.fail(at, "%s[%s] is missing; outside a query, test missing(%[1]s[…]) first", data.Name, Show(x))
		return 0
	}
	return position
}

func (c *Calculator) label(n *Num) float64 {
	for position, label := range n.Wires[0].Labels {
		if label == n.Label {
			return float64(position)
		}
	}
	return c.fail(n.Place, "%s has no label %s", n.Wires, source.Quote(n.Label))
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Show returns a number as messages and labels write it.
func Show(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	return string(tensor.NumberOf(x).Append(nil, -1))
}
