// Viewer shows 3D models in a window, and without one renders them to files and answers questions
// about them. Run it with --help, or read docs/viewer.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/facet/facet/cmd/viewer/internal/app"
	"github.com/facet/facet/cmd/viewer/internal/batch"
	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/engine/window"
)

// version is set by the linker in a release. Other builds take it from their module.
var version string

// The exit statuses but 0.
const (
	failure    = 1
	wrongUsage = 2
)

// stopSignals end the work, and leave no unfinished file.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// grace is how long the work may take to stop by itself. Some steps cannot be cut short, such as a
// write to a full pipe.
const grace = 400 * time.Millisecond

func main() {
	log.SetFlags(0) // GLFW reports through the log
	log.SetPrefix("viewer: ")
	// Go's collector, and through it a run over many models, keeps to the container's memory or else the
	// machine's. Where neither is known, there is no limit.
	_, _ = memlimit.Set(memlimit.WithProvider(memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)))
	ctx, _ := signal.NotifyContext(context.Background(), stopSignals...)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		output.Abandon()
		log.Print("interrupted")
		os.Exit(failure)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	c, err := setup.Parse(args)
	if err == nil && c.SIMD != "" {
		err = engine.SetSIMD(strings.ToLower(c.SIMD))
	}
	if err != nil {
		fmt.Fprintf(stderr, "viewer: %s\nRun viewer --help for the flags.\n", report.Plain(err.Error()))
		return wrongUsage
	}
	warnings := stderr
	if c.Quiet {
		warnings = io.Discard
	}
	err = work(ctx, c, stdout, warnings)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	} else if errors.Is(err, load.ErrLimit) {
		err = fmt.Errorf("%w; --limit NAME=N changes a limit", err)
	}
	if err != nil {
		fmt.Fprintln(stderr, "viewer:", report.Plain(err.Error()))
		if errors.As(err, new(setup.UsageError)) {
			return wrongUsage
		}
		return failure
	}
	return 0
}

func work(ctx context.Context, c *setup.Config, stdout, stderr io.Writer) (err error) {
	switch {
	case c.Help:
		_, err = io.WriteString(stdout, setup.Help())
	case c.Version:
		if info, ok := debug.ReadBuildInfo(); ok {
			version = cmp.Or(version, info.Main.Version)
		}
		_, err = fmt.Fprintf(stdout, "Facet viewer %s (%s, %s/%s, %s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH, engine.SIMD())
	default:
		var b *batch.Batch
		if b, err = batch.New(ctx, c, stdout, stderr); err != nil {
			return err
		}
		err = profiled(c.CPUProfile, func() error {
			if c.Windowless() {
				return b.Run(ctx)
			}
			return show(ctx, c, stdout, stderr)
		})
	}
	return err
}

func show(ctx context.Context, c *setup.Config, stdout, stderr io.Writer) error {
	w, err := window.Open(window.Options{Title: "Facet", Size: c.Size})
	if err != nil {
		return fmt.Errorf("%w; to render to a file, add --output picture.png", err)
	}
	defer w.Close()
	return app.Run(ctx, w, c, stdout, stderr)
}

// profiled calls f, and writes a CPU profile of it to the named file, if any.
func profiled(name string, f func() error) error {
	if name == "" {
		return f()
	}
	var failed error
	// The file is staged first, so that a run cannot fail for it after its pictures are in place.
	err := output.WriteFile(name, func(w io.Writer) error {
		if err := pprof.StartCPUProfile(w); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		failed = f()
		return failed
	})
	return cmp.Or(failed, err)
}
