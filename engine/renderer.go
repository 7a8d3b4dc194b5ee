package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Renderer draws scenes. The zero value works. It keeps its memory from frame to frame, so reuse
// it, and give each goroutine its own.
type Renderer struct {
	render.Options
	// Effects change each picture's linear light, one after another; see [render.Bloom].
	Effects []render.Effect
	// Omit leaves the meshes of these nodes, and of all below them, out of this renderer's pictures,
	// shadows and framing.
	Omit []*Node

	raster   render.Renderer
	meter    lightMeter
	lens     lens
	frame    render.Frame
	casters  []render.Instance
	marks    []uint64 // a bit for each of the scene's slots
	posed    []*Node  // the marked ones, for eachNode
	eachNode forEach[*Node]
	stats    Stats
}

// Stats count the work of a frame. Helpers are among what they count.
type Stats struct {
	// Instances is how many nodes' meshes were at least partly in view.
	Instances int
	// Drawn and Culled share out the triangles of the nodes that are not hidden. Culled ones were
	// skipped in whole meshes or groups, as out of view or covered.
	Drawn, Culled int
}

// Render draws the scene into all of dst, fastest if it is an [image.NRGBA] or an [image.RGBA]. It
// fails if ctx ends, if the options or the camera make no sense, or if a mesh is built wrongly.
func (r *Renderer) Render(ctx context.Context, dst draw.Image, s *Scene, c Camera) error {
	r.stats = Stats{}
	if dst == nil || s == nil {
		return errors.New("engine: Render needs a picture and a scene")
	}
	if err := s.update(ctx, r.Threads); err != nil {
		return err
	}
	options, err := r.optionsFor(ctx, dst, s, c)
	if err != nil {
		return err
	}
	if c.distorted() && !dst.Bounds().Empty() {
		return r.drawDistorted(ctx, dst, s, c, options)
	}
	return r.drawPinhole(ctx, dst, s, c, options)
}

// drawPinhole draws a picture whose straight lines stay straight, and adds to the frame's stats.
func (r *Renderer) drawPinhole(ctx context.Context, dst draw.Image, s *Scene, c Camera, options render.Options) error {
	defer r.release()
	if err := r.compose(ctx, s, c, dst.Bounds()); err != nil {
		return err
	}
	r.raster.Options, r.raster.Effects = options, r.Effects
	if err := r.raster.Render(ctx, dst, &r.frame); err != nil {
		return err
	}
	drawn := r.stats.Drawn + r.raster.Stats().Drawn
	total := s.snapshot().Triangles(world.Shown) + s.snapshot().Triangles(world.Helper)
	r.stats = Stats{Instances: r.stats.Instances + len(r.frame.Instances), Drawn: drawn, Culled: max(total-drawn, 0)}
	return nil
}

// release lets go of the scene, so that the renderer does not keep it alive.
func (r *Renderer) release() {
	r.frame = render.Frame{Instances: emptied(r.frame.Instances), Lights: r.frame.Lights[:0]}
	r.casters = emptied(r.casters)
}

// Stats describes the last frame.
func (r *Renderer) Stats() Stats { return r.stats }

// cullMargin is how many pixels outside the picture a wide line or point may be and still show.
const cullMargin = 32

// compose fills in r.frame.
func (r *Renderer) compose(ctx context.Context, s *Scene, c Camera, bounds image.Rectangle) error {
	snapshot := s.snapshot()
	if len(s.broken) > 0 {
		return s.broken[0].fault()
	}
	f := &r.frame
	f.View, f.Environment, f.Sections, f.Up = c.view(s, bounds), s.Environment, s.Sections, s.Up
	f.EnvironmentIntensity, f.EnvironmentRotation = s.EnvironmentIntensity, s.EnvironmentRotation

	r.marks = resized(r.marks, (len(s.nodes)+63)/64)
	frustum := loosen(c.Frustum(bounds.Inset(-cullMargin), bounds), c.Position)
	snapshot.Cull(world.Shown, &frustum, r.marks)
	snapshot.Cull(world.Helper, &frustum, r.marks)
	if err := r.takeMarked(ctx, &f.Instances, s); err != nil {
		return err
	}
	if r.Shadows || r.Ground || r.Caps && len(s.Sections) > 0 {
		snapshot.Cull(world.Shown, nil, r.marks)
		if err := r.takeMarked(ctx, &r.casters, s); err != nil {
			return err
		}
		f.Casters = r.casters
	}

	for _, n := range s.lights {
		if n.layer&world.Hidden == 0 {
			f.Lights = append(f.Lights, render.PlacedLight{
				Light:     *n.light,
				Position:  n.world.Point(math3d.Vec3{}),
				Direction: n.world.Vector(math3d.V3(0, 0, -1)).Normalize(),
			})
		}
	}
	return nil
}

// loosen moves a frustum's planes out by more than their rounding, which grows with the eye's
// distance from the origin.
func loosen(f math3d.Frustum, eye math3d.Vec3) math3d.Frustum {
	for i := range f {
		f[i].D += float32((eye.Len() + max(f[i].D, -f[i].D)) / (1 << 20))
	}
	return f
}

// takeMarked readies the marked nodes' poses on all threads, appends their instances in the scene's
// order, and clears the marks.
func (r *Renderer) takeMarked(ctx context.Context, list *[]render.Instance, s *Scene) error {
	for _, top := range r.Omit {
		for n := top; !s.lacks(n); n = n.successor(top) {
			r.marks[n.slot/64] &^= 1 << (n.slot % 64)
		}
	}
	for _, n := range s.posed {
		if r.marks[n.slot/64]>>(n.slot%64)&1 != 0 {
			r.posed = append(r.posed, n)
		}
	}
	err := r.eachNode.run(ctx, r.Threads, r.posed, 1, func(_ int, n *Node) { n.scene.snapshot().PrepareToDraw(n.slot) })
	for i := 0; err == nil && i < len(r.posed); i++ {
		err = r.posed[i].fault()
	}
	r.posed = emptied(r.posed)
	if err == nil {
		*list = s.snapshot().AppendInstances(*list, r.marks)
	}
	clear(r.marks)
	return err
}

// fault says why the node's mesh cannot be drawn, or is nil.
func (n *Node) fault() error {
	if err := n.scene.snapshot().Err(n.slot); err != nil {
		return fmt.Errorf("engine: node %q: %w", n.Name, err)
	}
	return nil
}
