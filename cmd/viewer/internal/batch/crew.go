package batch

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine/load"
)

// What a job is expected to take, in bytes. A seat is the room for a small model and a 1080p picture.
const (
	seatBytes     = 128 << 20
	bytesPerByte  = 16 // of a model's file
	bytesPerPixel = 60 // with a look's passes, the extra outputs and the encoders
)

// posterPixels is the size past which one picture has work for all cores, so that a second at the
// same time would cost much memory and gain little.
const posterPixels = 2048 * 2048

// A crew shares the cores and the memory among the models of a run. It has a seat for each core, or
// fewer if memory is short, and a job takes as many as it is large. So the memory of a run depends on
// the cores and the largest job, and not on the number of models.
type crew struct {
	config    *setup.Config
	cores     int
	loadBytes int64 // what a load may allocate for each seat that it has

	seats    chan *shooter // those that are free, each with the shooter that last sat there
	running  atomic.Int64
	together sync.RWMutex // a job that has outgrown its seats locks the others out
}

func newCrew(c *setup.Config) *crew {
	// The limit is the container's or the machine's, or GOMEMLIMIT. The collector needs half of it.
	cores, room := cmp.Or(c.Render.Threads, runtime.GOMAXPROCS(0)), debug.SetMemoryLimit(-1)/2
	seats := max(min(int64(cores), room/seatBytes), 1)
	// Drawing takes about as much again as loading.
	w := &crew{config: c, cores: cores, loadBytes: room / seats / 2, seats: make(chan *shooter, seats)}
	for range seats {
		w.seats <- new(shooter)
	}
	return w
}

// seatsFor returns how many seats a model needs, by the size of its file, its .bin file and its pictures.
func (w *crew) seatsFor(file string) int {
	c := w.config
	if c.Bench > 0 { // nothing may disturb the timing
		return cap(w.seats)
	}
	var bytes int64
	for _, name := range []string{file, strings.TrimSuffix(file, filepath.Ext(file)) + ".bin"} {
		if info, err := os.Stat(name); err == nil {
			bytes += bytesPerByte * info.Size()
		}
	}
	frames, _ := c.KnownFrames()
	var pixels int64
	for frame := 0; frame < max(len(c.Calibrated), 1) && len(c.Files()) > 0; frame++ {
		pixels = max(pixels, int64(c.FrameSize(frame).X)*int64(c.FrameSize(frame).Y))
	}
	if pixels > posterPixels {
		return cap(w.seats)
	}
	bytes += bytesPerPixel * pixels
	if c.MakesGIF() { // it keeps a byte for each pixel of each frame, and a clip lasts some seconds
		bytes += pixels * int64(max(frames, 100))
	}
	return int(min(1+bytes/seatBytes, int64(cap(w.seats))))
}

// A turn is one job's time in its seats.
type turn struct {
	*crew
	taken   int
	shooter *shooter
}

// await waits for seats. Only one goroutine may call it.
func (w *crew) await(seats int) *turn {
	t := &turn{w, seats, <-w.seats}
	w.dismiss(seats - 1) // their shooters' memory is the job's now
	w.running.Add(1)
	return t
}

// dismiss waits for some seats, and lets their shooters go.
func (w *crew) dismiss(seats int) {
	for range seats {
		(<-w.seats).files.Discard()
	}
}

func (t *turn) end() {
	t.running.Add(-1)
	t.seats <- t.shooter
	for range t.taken - 1 {
		t.seats <- new(shooter)
	}
}

// run does a job. A file's size says little of its textures', so a load that shares the memory is
// held to its share. One that needs more is done again once it can be alone.
func (t *turn) run(ctx context.Context, j *job) error {
	limit := &j.config.Load.Limits.MemoryBytes
	own, share := *limit, t.loadBytes*int64(t.taken)
	j.threads = func() int { return max(t.cores*t.taken/cap(t.seats), t.cores/int(t.running.Load())) }
	shares := t.taken < cap(t.seats) && share < cmp.Or(own, defaultLoadBytes)
	if shares {
		*limit = share
	}
	t.together.RLock()
	err := j.run(ctx, t.shooter)
	t.together.RUnlock()
	if !shares || !errors.Is(err, load.ErrLimit) {
		return err
	}
	t.together.Lock()
	defer t.together.Unlock()
	*limit, j.threads = own, func() int { return t.cores }
	return j.run(ctx, t.shooter)
}

// defaultLoadBytes is the default of [load.Limits].MemoryBytes, which a share must not raise.
const defaultLoadBytes = 16 << 30
