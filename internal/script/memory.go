package script

import (
	"math"
	"runtime"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"sdc/internal/source"
)

// ProcessMemory returns how many bytes the process may use: the least of the machine's memory,
// its container's limit and its own.
var ProcessMemory = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, addressSpace} {
		if bytes, err := limit(); err == nil && bytes > 0 {
			least = min(least, bytes)
		}
	}
	return int64(least)
})

// reserve refuses a large table, or a job's tables, for which all that the process holds leaves no room.
func reserve(entries float64) error {
	const large = 16 << 20 // entries
	if entries < large {
		return nil
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if limit := ProcessMemory(); float64(memory.HeapAlloc)+8*entries > 0.9*float64(limit) {
		return source.Place{}.Errorf("this needs %s of memory, but the tables so far take %s of the %s that the process may use",
			humanize.Bytes(uint64(8*entries)), humanize.Bytes(memory.HeapAlloc), humanize.Bytes(uint64(limit)))
	}
	return nil
}
