// This file times the playground in Chromium, from an edit of each example until its new report is painted.

package main

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"

	"sdc/examples"
	"sdc/internal/browser"
)

func browserTables() []table {
	return []table{{title: "The playground in Chromium", cases: []benchmark{{"painted", painted}}}}
}

func painted(t *trial) (m measurement) {
	tab, err := browser.Start(browser.Chromium)
	if err != nil {
		t.skip("no chromium and chromedriver on the PATH")
		return m
	}
	defer tab.Close()
	t.converse(func(_ io.Writer, out *bufio.Reader) {
		var address string
		_, err := fmt.Fscanf(out, "The playground is at %s", &address)
		t.fail(err)
		t.fail(tab.Call("/window/rect", browser.Fields{"width": 1280, "height": 800}, nil))
		t.fail(tab.Visit(address))
		t.fail(tab.Settle())
		t.fail(fs.WalkDir(examples.Files, ".", func(path string, _ fs.DirEntry, err error) error {
			if !strings.HasSuffix(path, ".sd") || t.err != nil {
				return err
			}
			t.fail(tab.Choose(path))
			best := math.Inf(1)
			for run := range t.runs {
				took, err := tab.Append(fmt.Sprint(" print ", run))
				t.fail(err)
				best = min(best, took)
			}
			m.figures = append(m.figures, under(path+", from an edit until it is painted", best, 0.100, seconds))
			return nil
		}))
	}, "serve", "--port", "0")
	return m
}
