package main

// This file paces the garbage collector, and stops a run before the system would.

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/dustin/go-humanize"

	"sdc/internal/memory"
	"sdc/internal/present"
	"sdc/internal/source"
)

// paceCollector lets a small heap grow far between collections, which saves time, and a large one
// only a little, which saves memory.
func paceCollector(f flags) {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(400)
	afterCollection(func() {
		// A heap that has kept much of its first few megabytes, as that of a long model does,
		// is spared from being marked again and again while it grows.
		const growing, leap = 5 << 20, 320 << 20
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(memory.OfProcess() / 100 * 80)
		}
		if live := liveBytes(); live > growing && live < leap/8 && f.Memory == 0 {
			// The limit holds the leap even if a collection passes unnoticed, and the percentage is taken of a larger heap.
			limit := debug.SetMemoryLimit(-1)
			debug.SetMemoryLimit(min(limit, 2*leap))
			debug.SetGCPercent(int(100 * (leap / live)))
			afterCollection(func() {
				debug.SetMemoryLimit(limit)
				pace(f)
			})
		} else {
			pace(f)
		}
	})
}

func pace(f flags) {
	const small, large = 48 << 20, 192 << 20
	switch live, limit := liveBytes(), memory.OfProcess(); {
	case live > limit/100*70 && f.Memory < size(limit/2):
		present.New(os.Stdout, os.Stderr, f.JSON).Error(source.Place{}.Errorf(
			"this needs more memory than the %s that the process may use", humanize.Bytes(uint64(limit))))
		os.Exit(anError)
	case live > large:
		debug.SetGCPercent(50)
	case live > small:
		debug.SetGCPercent(150)
	default:
		debug.SetGCPercent(400)
	}
	afterCollection(func() { pace(f) })
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([2]*int), func(struct{}) { do() }, struct{}{})
}

func liveBytes() int64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return int64(live[0].Value.Uint64())
}
