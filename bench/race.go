package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"math"
	"path/filepath"
	"slices"

	"github.com/facet/facet/math3d"
)

// A race is one model seen from one camera.
type race struct {
	programs, mesa           string
	model, size, eye, target string
	look                     string
	fov                      float64
	rounds, frames, samples  int

	viewer, llvmpipe, embree contender
	fastest                  contender // llvmpipe in its best configuration for frames
}

// A round is one turn of every contender.
type round struct {
	viewer, llvmpipe, embree   result
	viewerStill, llvmpipeStill float64
}

func (r *race) run(w io.Writer) error {
	info, err := contender{program: filepath.Join(r.programs, "viewer")}.with(r.model, "--info").measure()
	if err != nil {
		return err
	}
	if info.Triangles == 0 && !r.hasSplats() {
		return fmt.Errorf("%s has no triangles, and is no .splat file", r.model)
	}
	r.enter(info)
	if err := r.tuneLLVMpipe(); err != nil {
		return err
	}
	rounds := make([]round, r.rounds)
	for i := range rounds {
		log.Printf("round %d of %d", i+1, len(rounds))
		if rounds[i], err = r.round(); err != nil {
			return err
		}
		if r.hasSplats() {
			continue // Embree has none, so there are no hits to compare
		}
		if err := rounds[i].check(info.Triangles); err != nil {
			return err
		}
	}
	first := rounds[0]
	fmt.Fprintf(w, "%s: %d triangles, %d points or splats\n", filepath.Base(r.model), info.Triangles, info.Points)
	fmt.Fprintf(w, "%s look at %s, samples: %d, best of %d\n", r.look, r.size, r.samples, r.rounds)
	fmt.Fprintf(w, "Facet with %s on %d threads\n%s\n%s\n", first.viewer.SIMD, first.viewer.Threads, first.llvmpipe.Version, first.embree.Version)
	printRatios(w, rounds)
	fmt.Fprintln(w)
	return nil
}

func (r *race) hasSplats() bool { return filepath.Ext(r.model) == ".splat" }

// enter gives all contenders the same model and camera.
func (r *race) enter(info result) {
	lo, hi := info.Bounds.Min, info.Bounds.Max
	bounds := math3d.Box{Min: math3d.V3(lo[0], lo[1], lo[2]), Max: math3d.V3(hi[0], hi[1], hi[2])}
	// Close enough for the model to fill much of the picture.
	eye := bounds.Center().Add(math3d.V3(0.25, 0.33, 0.58).Scale(bounds.Size().Len()))
	text := func(v math3d.Vec3) string { return fmt.Sprintf("%g,%g,%g", v.X, v.Y, v.Z) }
	scene := []string{r.model, "--eye=" + cmp.Or(r.eye, text(eye)), "--target=" + cmp.Or(r.target, text(bounds.Center())), fmt.Sprint("--fov=", r.fov), fmt.Sprint("--samples=", r.samples)}
	peer := "llvmpipe"
	if r.hasSplats() {
		peer, scene = "splats", append(scene, "--up=y")
	}

	r.viewer = contender{program: filepath.Join(r.programs, "viewer"), args: scene}.with("--look=" + r.look)
	r.embree = contender{program: filepath.Join(r.programs, "embree"), args: scene}
	r.llvmpipe = contender{filepath.Join(r.programs, peer), scene, []string{"LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe"}}
	if r.mesa != "" {
		r.llvmpipe.env = append(r.llvmpipe.env, "LD_LIBRARY_PATH="+filepath.Join(r.mesa, "lib"),
			"__EGL_VENDOR_LIBRARY_FILENAMES="+filepath.Join(r.mesa, "share/glvnd/egl_vendor.d/50_mesa.json"))
	}
}

func (r *race) bench(c contender) (result, error) {
	return c.with("--size="+r.size, fmt.Sprint("--bench=", r.frames)).measure()
}

// tuneLLVMpipe tries it with and without a depth pre-pass, at its default and its widest vectors.
func (r *race) tuneLLVMpipe() error {
	log.Print("finding llvmpipe's fastest configuration")
	best := math.Inf(1)
	for _, width := range [][]string{nil, {"LP_NATIVE_VECTOR_WIDTH=512"}} {
		for _, c := range []contender{r.llvmpipe, r.llvmpipe.with("--prepass")} {
			c.env = slices.Concat(c.env, width)
			got, err := r.bench(c)
			if err != nil && width == nil { // the wide mode crashes on some scenes, and then just loses
				return err
			}
			if err == nil && got.FrameMs < best {
				best, r.fastest = got.FrameMs, c
			}
		}
	}
	return nil
}

// round runs the contenders one after another, so that a slow spell of the machine hits them alike.
func (r *race) round() (got round, err error) {
	if got.llvmpipe, err = r.bench(r.fastest); err != nil {
		return got, err
	}
	if got.viewer, err = r.bench(r.viewer); err != nil {
		return got, err
	}
	if !r.hasSplats() {
		if got.embree, err = r.bench(r.embree); err != nil {
			return got, err
		}
	}
	if got.llvmpipeStill, err = r.llvmpipe.still(r.model); err != nil {
		return got, err
	}
	got.viewerStill, err = r.viewer.still(r.model)
	return got, err
}

// check refuses a round in which the contenders did different work.
func (r round) check(triangles int) error {
	if r.embree.Triangles != triangles {
		return fmt.Errorf("the viewer reads %d triangles, but the peers %d", triangles, r.embree.Triangles)
	}
	// Rays that graze a silhouette may round either way.
	for _, hits := range [][2]int{{r.viewer.Hits, r.embree.Hits}, {r.viewer.BatchHits, r.embree.BatchHits}} {
		if ours, theirs := hits[0], hits[1]; max(ours-theirs, theirs-ours) > 4+theirs/10_000 {
			return fmt.Errorf("the viewer's rays hit %d times, but Embree's %d", ours, theirs)
		}
	}
	return nil
}

// figures are the rows of the table.
var figures = []struct {
	name, peer   string
	moreIsBetter bool
	of           func(round) (ours, theirs float64)
}{
	{"frame_ms", "llvmpipe", false, func(r round) (float64, float64) { return r.viewer.FrameMs, r.llvmpipe.FrameMs }},
	{"still_ms", "llvmpipe", false, func(r round) (float64, float64) { return r.viewerStill, r.llvmpipeStill }},
	{"build_ms", "Embree", false, func(r round) (float64, float64) { return r.viewer.BuildMs, r.embree.BuildMs }},
	{"mrays_per_s", "Embree", true, func(r round) (float64, float64) { return r.viewer.MRaysPerS, r.embree.MRaysPerS }},
	{"batch_mrays_per_s", "Embree", true, func(r round) (float64, float64) { return r.viewer.BatchRate, r.embree.BatchRate }},
	// Pick also passes through back faces and holes, and describes the surface. Embree does neither.
	{"mpicks_per_s", "Embree", true, func(r round) (float64, float64) { return r.viewer.MPicksPerS, r.embree.MRaysPerS }},
}

func printRatios(w io.Writer, rounds []round) {
	fmt.Fprintf(w, "%-17s %-9s %9s %9s %8s\n", "figure", "peer", "theirs", "Facet", "ratio")
	for _, f := range figures {
		ours, theirs := make([]float64, len(rounds)), make([]float64, len(rounds))
		for i, r := range rounds {
			ours[i], theirs[i] = f.of(r)
		}
		our, their := slices.Min(ours), slices.Min(theirs)
		ratio := their / our
		if f.moreIsBetter {
			our, their = slices.Max(ours), slices.Max(theirs)
			ratio = our / their
		}
		if their > 0 { // Embree has no splats
			fmt.Fprintf(w, "%-17s %-9s %9.2f %9.2f %7.2fx\n", f.name, f.peer, their, our, ratio)
		}
	}
}
