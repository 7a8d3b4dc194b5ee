package gltf

import (
	"cmp"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
)

// camera returns a node's own copy of camera i, unless a pointer drives it for all its nodes.
func (l *loader) camera(i int) *engine.Camera {
	text, of := at(l.doc.Cameras, i, "camera"), item{"cameras", i}
	defer fail.In("camera", i)
	c := l.cameras.get(i, func(int) *engine.Camera { return readCamera(l.object(of, text), i) })
	if l.driven[of] == nil {
		return new(*c)
	}
	return c
}

// narrowest keeps a view that a clip closes from becoming the default one.
const narrowest = 1e-12

func readCamera(o object, number int) *engine.Camera {
	c, lens, ortho := new(engine.Camera), o.child("perspective"), o.child("orthographic")
	var fov, height float64
	o.get("name", &c.Name)
	lens.get("yfov", &fov)
	switch ortho.get("ymag", &height); {
	case fov > 0 && fov < math.Pi:
		lens.Number("yfov", &c.FOV, func(v float64) float32 { return min(max(finite(v), narrowest), 3.14) }, 0)
		lens.Number("aspectRatio", &c.MinAspect, positive, 0)
	case height != 0:
		var halfWidth, halfHeight float32
		resize := func() {
			c.OrthoHeight, c.MinAspect = positive(2*float64(halfHeight)), positive(float64(halfWidth/cmp.Or(halfHeight, 1)))
		}
		size := func(v float64) float32 { return positive(math.Abs(v)) }
		lens = ortho
		lens.read("xmag", numbers(size, &halfWidth).then(resize), 0)
		lens.read("ymag", numbers(func(v float64) float32 { return max(size(v), narrowest) }, &halfHeight).then(resize), 0)
	default:
		o.src.Warn("camera %d has no valid projection, and gets the default one", number)
		return c
	}
	lens.Number("znear", &c.Near, positive, 0)
	if lens.Number("zfar", &c.Far, positive, 0); c.Far <= c.Near {
		c.Far = 0 // as far as the scene reaches
	}
	return c
}
