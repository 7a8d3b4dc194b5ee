package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// This file is KHR_materials_diffuse_transmission, which turns a share of the base layer's diffuse
// lobe to the other side of the surface.

// translucency is the layer's scratch memory.
type translucency struct {
	// tint is the layer's color, less what a volume absorbs.
	tint Vectors
	// sky is the environment's irradiance on the far side, divided by π.
	sky Vectors
	// The mesh's box spans from -half to half in a space of its own.
	boxFromWorld raster.Rows
	half         vec3
	_            [4]byte // up to a whole vector
}

// prepareTranslucency fills b.translucent.
func (b *Batch) prepareTranslucency(s *Scene, m *Material, mesh *Mesh) {
	world, box := &mesh.WorldFromMesh, mesh.Geometry.Bounds()
	x, y, z := world.Vector(vec3{X: 1}), world.Vector(vec3{Y: 1}), world.Vector(vec3{Z: 1})
	center, volume := world.Point(box.Center()), x.Dot(y.Cross(z))
	row := func(u, v vec3) math3d.Vec4 {
		r := u.Cross(v).Scale(1 / volume)
		return math3d.V4(r.X, r.Y, r.Z, -r.Dot(center))
	}
	b.translucent.boxFromWorld, b.translucent.half = raster.Rows{X: row(y, z), Y: row(z, x), Z: row(x, y)}, box.Size().Scale(0.5)
	lookBehind(b, s, m, (x.Len()+y.Len()+z.Len())/3)
}

// lookBehind sets the tint and the sky. Scale takes a thickness to the world.
//
//lanes:kernel lookBehind
func lookBehindLanes(b *Batch, s *Scene, m *Material, scale float32) {
	for i := range lanes.Each(b.Len) {
		tint := b.Color(DiffuseTransmissionColor, i)
		if m.Has(Thickness) {
			tint = tint.Mul(m.transmittance(b.Slots[Thickness][i] * scale))
		}
		b.translucent.tint.Set(i, tint)
		b.translucent.sky.Set(i, s.Environment.Specular(s.toEnvironment(b.Normal.At(i).Neg()), 1))
	}
}

// translucentDirect blends the diffuse light with what passes of a punctual light behind the
// surface. What the far side reflects is what this one would of the light's mirror image.
func (b *Batch) translucentDirect(i int, m *Material, s surface, a angles, diffuse vec3) vec3 {
	image := anglesOf(a.normal, a.view, a.toLight.Sub(a.normal.Scale(2*a.normal.Dot(a.toLight))))
	passed := b.translucent.tint.At(i).Scale(image.nl * (1 / math.Pi) * b.fresnel(i, m, s, image).entering(s))
	return mixVectors(diffuse, passed, b.Slots[DiffuseTransmission][i])
}

// translucentEnvironment returns what passes of the environment's light that enters the far side.
// Specular transmission takes its share first.
func (b *Batch) translucentEnvironment(i int, m *Material) vec3 {
	share := b.Slots[DiffuseTransmission][i]
	if m.Has(Transmission) {
		share *= 1 - b.Slots[Transmission][i]
	}
	return b.translucent.sky.At(i).Mul(b.translucent.tint.At(i)).Scale(share)
}

// shadowBehind takes the main light from the far side's sky, where b.visibility says it is hidden.
func (b *Batch) shadowBehind(i int, s *Scene) {
	sky := b.translucent.sky.At(i)
	b.translucent.sky.Set(i, sky.Scale(1-float32(s.keyShare(b.Normal.At(i).Neg(), sky)*(1-b.visibility[i]))))
}

// wayThrough returns how far a light behind fragment i travels within the mesh's box. Nothing there
// may count as a blocker, or the far wall of a cup or a candle would keep all light from the near one.
func (b *Batch) wayThrough(i int, l *Light, toward vec3) float32 {
	t, position := &b.translucent, b.Position.At(i)
	from, along := t.boxFromWorld.Point(position), t.boxFromWorld.Vector(toward)
	way := lanes.Min(leaveSlab(from.X, along.X, t.half.X), lanes.Min(leaveSlab(from.Y, along.Y, t.half.Y), leaveSlab(from.Z, along.Z, t.half.Z)))
	if l.Local { // it may be inside
		way = lanes.Min(way, float32(0.9*l.Position.Sub(position).Dot(toward)))
	}
	return lanes.Select(way > 0 && b.Normal.At(i).Dot(toward) < 0, way, 0)
}

// leaveSlab returns when a point that moves at some speed leaves the range from -half to half.
func leaveSlab(from, speed, half float32) float32 {
	return (half + lanes.Select(speed < 0, from, -from)) / lanes.Abs(speed)
}
