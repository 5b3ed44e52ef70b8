// Saving a planned contraction as .npz.

package table

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"

	"sdc/eval/tensor"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A Contraction is the product of Tables, summed over every index that is not in Output.
// docs/commands.md describes its fields.
type Contraction struct {
	Tables    []*tensor.Table `json:"-"`
	Sizes     []int           `json:"sizes"`
	Indices   [][]int         `json:"indices"`
	Output    []int           `json:"output"`
	Inputs    int             `json:"inputs"`
	Wires     []string        `json:"wires"`
	Path      [][]int         `json:"path"`
	Sliced    []int           `json:"sliced"`
	Normalise bool            `json:"normalise"`
}

// SaveContraction writes table_0.npy and so on, and the rest as plan.json.
func SaveContraction(w io.Writer, path string, c *Contraction) error {
	if source.Extension(path) != ".npz" {
		return textio.Errorf(path, "a contraction is saved as .npz")
	}
	archive := zip.NewWriter(w)
	member := func(name string) (io.Writer, error) { return archive.CreateHeader(&zip.FileHeader{Name: name}) }
	for i, table := range c.Tables {
		data, exact := table.Floats()
		if !exact {
			return outsideFloat64(path, "an entry")
		}
		to, err := member(fmt.Sprintf("table_%d.npy", i))
		if err == nil {
			err = writeNpy(to, path, "<f8", table.Dims(), data)
		}
		if err != nil {
			return err
		}
	}
	to, err := member("plan.json")
	if err == nil {
		err = json.NewEncoder(to).Encode(c)
	}
	if err != nil {
		return err
	}
	return archive.Close()
}
