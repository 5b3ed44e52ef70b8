package report

// These tests measure the report of every example: its pictures by their own coordinates, and its page in a browser.

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"sdc/examples"
	"sdc/internal/browser"
	"sdc/internal/script"
	"sdc/internal/source"
)

// awkward has what is hard to fit on a page.
const awkward = `wire Long = {a_rather_long_label_of_the_first_kind, a_rather_long_label_of_the_second_kind, third}
wire Short = 8
dist p : Long = [0.2, 0.3, 0.5]
print p * p * p, p * p, p ; discard * uniform[Short] ; flip(uniform[Short]) * p, id[Long], id[Short] / 7, sample(p^40)
for t in 1..9 { record course = p }
print course
print norm(0 * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p * p ; discard[Long^26])`

var pages struct {
	sync.Once
	byName map[string]Page
}

func examplePages(t *testing.T) map[string]Page {
	t.Helper()
	pages.Do(func() {
		pages.byName = map[string]Page{"awkward": Run(t.Context(), &source.File{Name: "awkward.sd", Text: awkward}, script.Options{}, nil)}
		for _, pattern := range []string{"*.sd", "paper/*.sd"} {
			names, _ := fs.Glob(examples.Files, pattern)
			if len(names) == 0 {
				t.Fatal("no example matches", pattern)
			}
			for _, name := range names {
				pages.byName[strings.TrimSuffix(filepath.Base(name), ".sd")] = Run(t.Context(), example(t, name), script.Options{}, nil)
			}
		}
	})
	if len(pages.byName) < 20 {
		t.Fatalf("there are only %d examples", len(pages.byName))
	}
	return pages.byName
}

type point struct{ x, y float64 }

// An area is the inside of a convex polygon.
type area struct {
	name    string
	corners []point
}

func rectangle(name string, left, top, right, bottom float64) area {
	return area{name, []point{{left, top}, {right, top}, {right, bottom}, {left, bottom}}}
}

// depth returns how far p lies inside a. It is negative outside.
func (a area) depth(p point) float64 {
	least, greatest := math.Inf(1), math.Inf(-1)
	for i, from := range a.corners {
		to := a.corners[(i+1)%len(a.corners)]
		if length := math.Hypot(to.x-from.x, to.y-from.y); length > 0 {
			distance := ((to.x-from.x)*(p.y-from.y) - (to.y-from.y)*(p.x-from.x)) / length
			least, greatest = min(least, distance), max(greatest, distance)
		}
	}
	return max(least, -greatest)
}

func boundsOf(name string, points []point) area {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	return rectangle(name, low.x, low.y, high.x, high.y)
}

var pathCommand = regexp.MustCompile(`[MLC][^MLCZ]*`)

// pointsAlong returns points of an SVG path, no further apart than about a step.
func pointsAlong(path string, step float64) (points []point) {
	for _, command := range pathCommand.FindAllString(path, -1) {
		var controls []point
		if command[0] != 'M' {
			controls = append(controls, points[len(points)-1])
		}
		for numbers := strings.Fields(command[1:]); len(numbers) > 0; numbers = numbers[2:] {
			x, _ := strconv.ParseFloat(numbers[0], 64)
			y, _ := strconv.ParseFloat(numbers[1], 64)
			controls = append(controls, point{x, y})
		}
		first, last := controls[0], controls[len(controls)-1]
		count := 1 + int(math.Hypot(last.x-first.x, last.y-first.y)/step)
		for i := 1; i <= count; i++ {
			points = append(points, bezier(controls, float64(i)/float64(count)))
		}
	}
	return points
}

func bezier(controls []point, t float64) point {
	if len(controls) == 1 {
		return controls[0]
	}
	a, b := bezier(controls[:len(controls)-1], t), bezier(controls[1:], t)
	return point{a.x + t*(b.x-a.x), a.y + t*(b.y-a.y)}
}

type svg struct {
	Title string `xml:"aria-label,attr"`
	Paths []struct {
		D     string `xml:"d,attr"`
		Class string `xml:"class,attr"`
	} `xml:"path"`
	Texts []struct {
		X      float64  `xml:"x,attr"`
		Y      float64  `xml:"y,attr"`
		Size   float64  `xml:"font-size,attr"`
		Length float64  `xml:"textLength,attr"`
		Runs   []string `xml:"tspan"`
	} `xml:"text"`
}

// collision returns an error if a wire runs through a symbol or a label, or grazes a symbol at which it does not end.
func (s svg) collision() error {
	var wires [][]point
	var solids []area
	for _, path := range s.Paths {
		switch {
		case strings.HasSuffix(path.Class, "wire"):
			for _, stroke := range strings.Split(path.D, "M")[1:] {
				wires = append(wires, pointsAlong("M"+stroke, 2))
			}
		case path.Class == "sdc-discard":
			solids = append(solids, boundsOf(path.Class, pointsAlong(path.D, 100)))
		case path.Class != "" && path.Class != "sdc-copy" && !strings.HasSuffix(path.Class, "frame"):
			solids = append(solids, area{path.Class, pointsAlong(path.D, 100)})
		}
	}
	for _, t := range s.Texts {
		half := max(t.Length, t.Size/2) / 2
		solids = append(solids, rectangle(strings.Join(t.Runs, ""), t.X-half, t.Y-0.7*t.Size, t.X+half, t.Y+0.1*t.Size))
	}
	for _, solid := range solids {
		bounds := boundsOf("", solid.corners).corners
		isNear := func(p point) bool {
			return bounds[0].x-3 < p.x && p.x < bounds[2].x+3 && bounds[0].y-3 < p.y && p.y < bounds[2].y+3
		}
		for _, wire := range wires {
			allowed := -2.5
			if !strings.HasPrefix(solid.name, "sdc-") || isNear(wire[0]) || isNear(wire[len(wire)-1]) {
				allowed = 1
			}
			for _, p := range wire {
				if isNear(p) && solid.depth(p) > allowed {
					return fmt.Errorf("in %q a wire runs through %s at %.0f", s.Title, solid.name, p)
				}
			}
		}
	}
	return nil
}

func TestNoWireRunsThroughASymbol(t *testing.T) {
	for name, page := range examplePages(t) {
		if strings.Contains(page.Body, "too much to draw") && name != "lattice" { // its model has 364 boxes
			t.Errorf("%s leaves out %d pictures", name, strings.Count(page.Body, "too much to draw"))
		}
		for rest := page.Body; strings.Contains(rest, "<svg"); {
			var picture svg
			start, end := strings.Index(rest, "<svg"), strings.Index(rest, "</svg>")+len("</svg>")
			if err := xml.Unmarshal([]byte(rest[start:end]), &picture); err != nil {
				t.Fatal(err)
			}
			if err := picture.collision(); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			rest = rest[end:]
		}
	}
}

// findClipped lists what is cut off or has to be scrolled to, and the plots whose text is under 9 pixels.
const findClipped = `
	for (const section of document.querySelectorAll("details")) section.open = true;
	const faults = [];
	const say = (fault, e) => faults.push(fault + ": " + e.textContent.trim().slice(0, 60));
	for (const e of document.querySelectorAll("html, .sd-report :not(svg, svg *)")) {
		if (e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 0) say(e.tagName + " " + e.className + " overflows", e);
	}
	for (const picture of document.querySelectorAll("svg")) {
		const sheet = picture.getBoundingClientRect();
		for (const text of sheet.width ? picture.querySelectorAll("text") : []) {
			const { left, right, top, bottom } = text.getBoundingClientRect();
			if (left < sheet.left - 1 || right > sheet.right + 1 || top < sheet.top - 1 || bottom > sheet.bottom + 1) say("text is cut", text);
			const pixels = text.getAttribute("font-size") * sheet.width / picture.viewBox.baseVal.width;
			if (pixels < 9 && picture.closest(".plot") && args[0] !== "awkward") say("text is small", text);
		}
	}
	return faults`

func TestNoTextIsClipped(t *testing.T) {
	b, err := browser.Start(browser.Chromium)
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip(err)
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer b.Close()
	emulate := func(command string, parameters browser.Fields) {
		must(b.Call("/goog/cdp/execute", browser.Fields{"cmd": "Emulation." + command, "params": parameters}, nil))
	}
	path := filepath.Join(t.TempDir(), "report.html")
	for name, page := range examplePages(t) {
		must(os.WriteFile(path, []byte(page.HTML()), 0o644))
		must(b.Visit("file://" + path))
		for _, view := range []struct {
			medium string
			width  int
		}{{"screen", 1280}, {"screen", 390}, {"print", 718}} { // A4 within its margins
			emulate("setEmulatedMedia", browser.Fields{"media": view.medium})
			emulate("setDeviceMetricsOverride", browser.Fields{"width": view.width, "height": 900, "deviceScaleFactor": 1, "mobile": false})
			var faults []string
			if must(b.Run(&faults, findClipped, name)); len(faults) > 0 {
				t.Errorf("%s, %v: %d faults, such as %q", name, view, len(faults), faults[:min(len(faults), 3)])
			}
		}
	}
}
