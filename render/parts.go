package render

import (
	"errors"
	"fmt"
	"math"

	"github.com/facet/facet/internal/raster"
)

// A part is one primitive of one instance, from whichever side it is seen.
type part struct {
	instance  *Instance
	shape     *shape
	program   *program
	primitive int32
	// firstID numbers its triangles among the frame's, which settles ties of depth.
	firstID int32
	// wired draws the edges of its triangles.
	wired bool
}

// listParts lists what the camera and the lights will draw.
func (r *Renderer) listParts() {
	f := r.frame
	for i := range f.Instances {
		r.parts = r.appendParts(r.parts, &f.Instances[i], false)
	}
	for _, p := range r.parts {
		r.stats.Triangles += p.triangles()
	}
	if !r.Shadows && !r.Ground {
		return
	}
	casters := f.Casters
	if casters == nil {
		casters = f.Instances
	}
	for i := range casters {
		if !casters[i].Helper {
			r.casters = r.appendParts(r.casters, &casters[i], true)
		}
	}
	r.shadows.bound(casters)
	r.addGround()
}

func (p *part) triangles() int {
	if p.shape.Segments {
		return 0
	}
	return len(p.shape.Triangles)
}

func (r *Renderer) appendParts(list []part, in *Instance, casting bool) []part {
	if in.Mesh == nil || r.err != nil {
		return list
	}
	shapes, err := in.Mesh.prepare(r.ctx)
	if r.failIn(err) {
		return list
	}
	for i, primitive := range in.Mesh.Primitives {
		p := part{instance: in, shape: &shapes[i], primitive: int32(i), firstID: raster.Fanout}
		if primitive == nil || len(p.shape.Triangles) == 0 || casting && p.shape.Segments {
			continue
		}
		st := r.styleOf(&p, primitive.Material, casting)
		if n := len(list); n > 0 {
			last := &list[n-1]
			if p.firstID = last.endID(); last.program.style == st {
				p.program = last.program
			}
		}
		if len(p.shape.Triangles) > math.MaxInt32-2*raster.Fanout-int(p.firstID) {
			r.failIn(errors.New("a frame cannot hold more than 2³¹ triangles"))
			return list
		}
		if p.program == nil {
			p.program = r.programs.get(st)
		}
		list = append(list, p)
	}
	return list
}

// failIn is [Renderer.fail] for the faults of a frame's contents.
func (r *Renderer) failIn(err error) bool {
	if err != nil && !r.fail(r.ctx.Err()) {
		r.fail(fmt.Errorf("render: %w", err))
	}
	return r.err != nil
}

// endID is the first ID that a later part may take.
func (p *part) endID() int32 {
	return p.firstID + int32(p.shape.Packets())*raster.Fanout
}

func (r *Renderer) styleOf(p *part, m *Material, casting bool) style {
	if p.instance.Material != nil {
		m = p.instance.Material
	} else if m == nil {
		m = &plainMaterial
	}
	mode := r.Shading
	if p.instance.Helper {
		mode = PBR
	}
	switch {
	case casting:
		return style{m, silhouette}
	case mode == Wireframe && !p.shape.Segments:
		p.wired = true
		return style{&r.wire, Unlit}
	case p.shape.Segments && (!p.shape.HasNormals || mode == Wireframe), m.Unlit && mode != Normals:
		return style{m, Unlit}
	}
	return style{m, mode}
}
