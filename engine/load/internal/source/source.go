// Package source gives every file format the same footing: the context, limits, warnings and
// progress of one load, the files that it may read, and the decoding of its images.
//
// Methods that return no error and are said to fail do so through package fail.
package source

import (
	"context"
	"fmt"
	"image"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/render"
)

const (
	maxWarnings = 100
	maxText     = 400 // bytes of one name or message
)

// Options says what a load may read and use.
type Options struct {
	// FS holds all files. If it is nil, names are this computer's paths, within Fence if that is set.
	FS     fs.FS
	Fence  *Fence
	Limits Limits
	// Progress, if set, hears the share of the work that is done. Calls never overlap.
	Progress func(fraction float64)
}

// A Source is the state of one load. One goroutine drives it; images decode in the background.
type Source struct {
	// Limits has its defaults filled in.
	Limits Limits

	ctx    context.Context
	cancel context.CancelFunc
	folder folder

	named            map[string]bool // see Source.Mention
	warnings         []string
	warnedOfEncoding bool
	memory           atomic.Int64
	progress         progress

	images   map[string]*Image
	decoded  map[image.Image]*Image
	textures map[textureKey]*render.Texture
	queued   []*Image
	decoding sync.WaitGroup
}

// New starts a load. The caller must close it.
func New(ctx context.Context, o Options) *Source {
	s := &Source{
		Limits:   o.Limits.withDefaults(),
		folder:   folder{fsys: o.FS},
		progress: progress{report: o.Progress},
		named:    map[string]bool{},
		images:   map[string]*Image{},
		decoded:  map[image.Image]*Image{},
		textures: map[textureKey]*render.Texture{},
	}
	if o.FS == nil {
		s.folder = folder{fsys: hostFS{}, host: true, fence: o.Fence}
	}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s
}

// Close stops what still runs in the background, and waits for it.
func (s *Source) Close() {
	s.cancel()
	s.decoding.Wait()
}

// Context returns the context of the load.
func (s *Source) Context() context.Context { return s.ctx }

// Err returns an error once the load is to stop.
func (s *Source) Err() error { return s.ctx.Err() }

// Poll fails at some steps of a long loop, once the load is to stop.
func (s *Source) Poll(step int) {
	if step&(1<<14-1) == 1<<14-1 {
		fail.On(s.Err())
	}
}

// InParallel calls do on all cores, for ranges that together cover n items. It fails once the load
// is to stop.
func (s *Source) InParallel(n int, do func(start, end int)) {
	const batch = 1 << 13
	fail.On(parallel.For(s.ctx, (n+batch-1)/batch, func(i int) { do(i*batch, min((i+1)*batch, n)) }))
}

// Optional reads a part that the model can do without, and reports whether it could. An error there
// is a warning that starts with text, unless it must end the load.
func (s *Source) Optional(text string, read func()) bool {
	err := fail.Try(read)
	if s.Fatal(err) {
		fail.On(err)
	} else if err != nil {
		s.Warn("%s: %v", text, err)
	}
	return err == nil
}

// Warn notes a fault that the load goes on from. It makes the text [Safe] and keeps it once.
func (s *Source) Warn(format string, args ...any) {
	if len(s.warnings) > maxWarnings {
		return
	}
	text := Safe(fmt.Sprintf(format, args...))
	if slices.Contains(s.warnings, text) {
		return
	}
	if len(s.warnings) == maxWarnings {
		text = "further warnings are left out"
	}
	s.warnings = append(s.warnings, text)
}

// Warnings returns the warnings in the order they came.
func (s *Source) Warnings() []string { return s.warnings }

// Safe makes text from a file fit to print: one line of valid UTF-8 with no control characters. A
// long text loses its middle, since the end of a message names its cause.
func Safe(text string) string {
	if len(text) > maxText {
		text = text[:maxText/2] + "..." + text[len(text)-maxText/2:]
	}
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(text, string(utf8.RuneError)) {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

// progress measures work in bytes of input. The total grows as files are found.
type progress struct {
	report func(float64)

	mutex       sync.Mutex
	done, total int64
	reported    float64
}

func (p *progress) add(done, total int64) {
	if p.report == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += done
	p.total += total
	// The spare megabyte keeps a small file that names large ones from counting as all the work.
	if f := float64(p.done) / float64(p.total+1<<20); f >= p.reported+0.01 && f < 1 {
		p.reported = f
		p.report(f)
	}
}
