package save

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// writeSTL writes a binary file: 80 free bytes and a count, and then for each triangle its normal, its
// corners and two spare bytes. An error in writing stays with w.
func (j *job) writeSTL(w *bufio.Writer) error {
	count, bounds := int64(0), math3d.EmptyBox()
	j.eachTriangle(j.scene.Root(), func(corners [3]math3d.Vec3) {
		count, bounds = count+1, bounds.Union(math3d.Box{Min: corners[0].Min(corners[1]), Max: corners[0].Max(corners[1])})
	})
	switch {
	case count == 0:
		return errors.New("an STL file holds only triangles, and the scene shows none")
	case count > math.MaxUint32:
		return fmt.Errorf("%d triangles are more than an STL file can hold", count)
	case bounds.Center().Len() > 1e3*bounds.Size().Len():
		j.warn("the model is so far from the origin that an STL file's numbers lose its detail")
	}
	_, _ = w.Write(binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80s", "Facet"), uint32(count)))
	upright := j.upright(math3d.V3(0, 0, 1))
	j.eachTriangle(j.scene.Root(), func(corners [3]math3d.Vec3) {
		a, b, c := upright.Point(corners[0]), upright.Point(corners[1]), upright.Point(corners[2])
		normal := fmath.Widen(b.Sub(a)).Cross(fmath.Widen(c.Sub(a))).Normalize().Narrow()
		record := appendFloats(w.AvailableBuffer(), floatsOf([]math3d.Vec3{normal, a, b, c}))
		_, _ = w.Write(append(record, 0, 0))
	})
	return nil
}

// eachTriangle visits the triangles that show from a node down, posed and in the world's space.
func (j *job) eachTriangle(n *engine.Node, visit func([3]math3d.Vec3)) {
	if n.Hidden() || n.Helper() || j.ctx.Err() != nil {
		return
	}
	if n.Mesh() != nil {
		mesh, worldFromMesh := n.PosedMesh()
		mirrored := n.WorldMatrix().Mirrors()
		for k, p := range mesh.Primitives {
			if n.Override(k).Hidden {
				continue
			}
			if p.Topology != render.Triangles {
				j.warn("lines, points and splats are left out: an STL file holds only triangles")
				continue
			}
			for i := range p.Len() {
				c, drawn := finiteCorners(p, i)
				if mirrored { // the outside is where the corners run counter-clockwise
					c[1], c[2] = c[2], c[1]
				}
				if at := worldFromMesh.Point; drawn {
					visit([3]math3d.Vec3{at(p.Positions[c[0]]), at(p.Positions[c[1]]), at(p.Positions[c[2]])})
				}
			}
		}
	}
	for child := range n.Children() {
		j.eachTriangle(child, visit)
	}
}
