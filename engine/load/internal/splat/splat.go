// Package splat reads scans that are made of Gaussian splats: SOG, SPZ and .splat files. Their
// readers, and that of PLY, fill a [Scan].
package splat

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

const (
	// ConstantHarmonic is the spherical harmonic of degree 0: 1 / (2 sqrt(pi)).
	ConstantHarmonic = 0.28209479177387814
	// MaxDegree is that of the highest harmonics that are drawn.
	MaxDegree = 3
)

// Down is the up direction of most scans: the cameras that they are trained from have Y point down.
var Down = math3d.V3(0, -1, 0)

// A Scan is the splats of one file. Its lists have their final lengths, but for the model's
// positions, which a reader adds to.
type Scan struct {
	*model.Model
	render.Splats
	coefficients int // of each splat
}

// New makes room for the count of splats that files of input bytes claim, if the limits allow it.
func New(m *model.Model, count int64, degree int, input int64) *Scan {
	if count <= 0 {
		fail.With("the file has no splats")
	}
	if degree > MaxDegree {
		m.Warn("spherical harmonics above degree %d are left out", MaxDegree)
		degree = MaxDegree
	}
	const bytesPerSplat, bytesPerCoefficient = 44, 12
	s := &Scan{Model: m, coefficients: (degree + 1) * (degree + 1)}
	fail.On(m.Limits.CheckTriangles(count))
	if count > math.MaxInt32/int64(s.coefficients) {
		fail.With("%d splats are more than a model can have", count)
	}
	bytes := count * int64(bytesPerSplat+bytesPerCoefficient*s.coefficients)
	fail.On(m.Limits.CheckExpansion(bytes, input), m.Limits.CheckMemory(bytes))
	n := int(count)
	m.Positions = model.Grow(m, m.Positions, n)
	s.Scales, s.Rotations = model.Zeros[math3d.Vec3](m, n), model.Zeros[math3d.Quat](m, n)
	s.Opacities, s.Harmonics = model.Zeros[float32](m, n), model.Zeros[math3d.Vec3](m, n*s.coefficients)
	return s
}

// Colors returns the coefficients of splat i, from the constant one on.
func (s *Scan) Colors(i int) []math3d.Vec3 { return s.Harmonics[i*s.coefficients:][:s.coefficients] }

// Scene returns the finished scan.
func (s *Scan) Scene(up math3d.Vec3) *engine.Scene {
	scene := s.SplatScene(new(s.Splats))
	scene.Up = up
	return scene
}

// Vec returns the vector whose component for each axis is given.
func Vec(component func(axis int) float64) math3d.Vec3 {
	return math3d.V3(float32(component(0)), float32(component(1)), float32(component(2)))
}

// Lerp returns the number that is the share t of the way from a to b.
func Lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

// Coefficient returns the constant coefficient that gives a color's channel a level from 0 to 1.
func Coefficient(level float64) float64 { return (level - 0.5) / ConstantHarmonic }

// WXYZ returns the rotation whose components are given in the order of most formats, with W first.
func WXYZ(q [4]float64) math3d.Quat {
	return math3d.Quat{W: float32(q[0]), X: float32(q[1]), Y: float32(q[2]), Z: float32(q[3])}
}

// SmallestThree completes a unit quaternion of which a file keeps the place of the largest component
// and the three others. Those are at most 1/√2, and are given as shares of that, from -1 to 1.
func SmallestThree(largest int, others math3d.Vec3) [4]float64 {
	v := fmath.Widen(others).Scale(1 / math.Sqrt2)
	rest := append(make([]float64, 0, 4), v.X, v.Y, v.Z)
	return [4]float64(slices.Insert(rest, largest, math.Sqrt(max(1-v.Dot(v), 0))))
}

// Load reads a .splat file, which has no header. Each splat is its center and its scales as floats,
// and then its color, opacity and rotation as bytes.
func Load(src *source.Source, f *source.File) *engine.Scene {
	const size = 32
	if f.Size%size != 0 {
		fail.With("the file is cut short, or of another format: its %d bytes are no whole number of splats of %d", f.Size, size)
	}
	s := New(model.New(src, model.Name(f.Name)), f.Size/size, 0, f.Size)
	s.eachRecord(f, size, func(i int, b []byte) {
		float := func(k int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b[4*k:]))) }
		s.Positions = append(s.Positions, Vec(float))
		s.Scales[i] = Vec(func(axis int) float64 { return float(3 + axis) })
		s.Harmonics[i] = Vec(func(channel int) float64 { return Coefficient(float64(b[24+channel]) / 255) })
		s.Opacities[i] = float32(b[27]) / 255
		s.Rotations[i] = WXYZ([4]float64{centered(b[28]), centered(b[29]), centered(b[30]), centered(b[31])})
	})
	return s.Scene(Down)
}

// centered returns the number from -1 to nearly 1 that a byte stands for if 128 is zero.
func centered(b byte) float64 { return (float64(b) - 128) / 128 }
