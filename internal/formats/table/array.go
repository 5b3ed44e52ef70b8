// Arrays, from .npy and .npz files, as tables.

package table

import (
	"math"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// array reads a .npy file, or the array of a .npz file that r names, or its only one.
func (f *Files) array(r Ref) (array, error) {
	if source.Extension(r.Path) == ".npz" {
		return f.member(r)
	}
	if len(r.Names) > 0 {
		return array{}, textio.Errorf(r.Path, "a .npy file has no column names").WithHint("leave out " + textio.Shown(r.Names[0]))
	}
	contents, err := f.Open.Bytes(r.Path)
	if err != nil {
		return array{}, err
	}
	return parseNpy(r.Path, contents)
}

func (f *Files) member(r Ref) (array, error) {
	if err := r.atMost(1); err != nil {
		return array{}, err
	}
	archive, ok := f.archives[r.Path]
	if !ok {
		var err error
		if archive, err = readArchive(f.Open, r.Path); err != nil {
			return array{}, err
		}
		remember(&f.archives, r.Path, archive)
	}
	names := make([]string, len(archive.File))
	for i, member := range archive.File {
		names[i] = strings.TrimSuffix(member.Name, ".npy")
	}
	chosen := 0
	switch {
	case len(names) == 0:
		return array{}, textio.Errorf(r.Path, "the file has no arrays")
	case len(r.Names) == 1:
		if chosen = slices.Index(names, r.Names[0]); chosen < 0 {
			return array{}, textio.Errorf(r.Path, "there is no array %s", textio.Shown(r.Names[0])).WithHint(source.Choices(r.Names[0], names, "the arrays"))
		}
	case len(names) > 1:
		return array{}, textio.Errorf(r.Path, "the file has the arrays %s", textio.Listed(names)).WithHint(`name one, as in load("model.npz", "A")`)
	}
	contents, err := unpack(r.Path, archive.File[chosen])
	if err != nil {
		return array{}, err
	}
	return parseNpy(r.Path+"["+names[chosen]+"]", contents)
}

func (f *Files) arrayTable(r Ref, in, out diagram.Type, outputsFirst bool) (entries, error) {
	a, err := f.array(r)
	if err != nil {
		return entries{}, err
	}
	wires, otherOrder, advice := slices.Concat(in, out), slices.Concat(out, in), "with outputs_first"
	if outputsFirst {
		wires, otherOrder, advice = otherOrder, wires, "without outputs_first"
	}
	if shape, needed := dense.LongAxes(a.shape), dense.LongAxes(wires.Sizes()); !slices.Equal(shape, needed) {
		if point, ok := pathAsTable(a, in, out); ok {
			return point, nil
		}
		e := textio.Errorf(r.Path, "the array has shape %s, but the wires %s need %s", dense.Tuple(a.shape), wires, dense.Tuple(wires.Sizes()))
		if slices.Equal(shape, dense.LongAxes(otherOrder.Sizes())) {
			e.Message += "; it would fit transposed, " + advice
		} else if slices.Equal(slices.Sorted(slices.Values(shape)), slices.Sorted(slices.Values(needed))) {
			e.Hint = "an array has one axis for each wire, in their order; numpy.transpose reorders axes"
		}
		return entries{}, e
	}
	for i, x := range a.data {
		if !(x <= math.MaxFloat64) {
			return entries{}, textio.Errorf(r.Path, "the entry (%s) is %v, and a table holds only finite numbers and -inf", textio.Listed(wires.Labels(i)), x)
		}
	}
	if outputsFirst {
		a.data = dense.ReverseAxes(a.data, []int{int(in.Entries()), int(out.Entries())})
	}
	return entries{floats: a.data, coarse: a.elementSize == 2}, nil
}

// pathAsTable reads a path that was saved as its positions.
func pathAsTable(a array, in, out diagram.Type) (entries, bool) {
	if len(in) > 0 || !isPath(out) || !slices.Equal(a.shape, []int{len(out)}) || out.Entries() > dense.MaxEntries {
		return entries{}, false
	}
	flat := 0
	for _, x := range a.data {
		if x < 0 || x >= float64(out[0].Size) || x != math.Floor(x) {
			return entries{}, false
		}
		flat = flat*out[0].Size + int(x)
	}
	point := entries{floats: make([]float64, int(out.Entries()))}
	point.floats[flat] = 1
	return point, true
}
