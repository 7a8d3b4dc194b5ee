package raster

import (
	"math/rand/v2"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/math3d"
)

// covers decides in 64-bit integers whether a point is inside a triangle, by the top-left rule.
func covers(corners [3][2]int64, x, y int64) bool {
	a, b, c := corners[0], corners[1], corners[2]
	area := (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0])
	if area < 0 {
		b, c = c, b
	}
	for _, edge := range [][2][2]int64{{a, b}, {b, c}, {c, a}} {
		p, q := edge[0], edge[1]
		side := (q[0]-p[0])*(y-p[1]) - (q[1]-p[1])*(x-p[0])
		topOrLeft := q[1] < p[1] || q[1] == p[1] && q[0] > p[0]
		if side < 0 || side == 0 && !topOrLeft {
			return false
		}
	}
	return area != 0
}

// tally is a sink that counts how often each sample is listed.
type tally struct {
	tile   *Tile
	counts [maxSamples][Pixels]int
}

func (s *tally) Take(f *Listed) bool {
	if s.tile.EachSample {
		for _, location := range f.Location[:f.Len] {
			s.counts[SampleOf(location)][location&(Pixels-1)]++
		}
	}
	for _, p := range f.Pieces[:f.PiecesLen] {
		for at := range 4 * BlockPixels {
			if i, sample := at/4, at%4; p.Shows(i, sample) {
				fragment := p.Fragment(i)
				s.counts[sample][f.Location[fragment]&(Pixels-1)]++
			}
		}
	}
	return true
}

func TestEveryPathCoversExactlyTheSamplesInside(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		random, tile := rand.New(rand.NewPCG(1, 2)), new(Tile)
		for round := range 90 {
			// Corners lie on the samples' own grid in half the rounds, so that edges run through them.
			reach, grid := []int64{300, 2000, 20_000, 1_500_000}[round%4], []int64{1, 16}[round/4%2]
			var corners [3][2]int64
			g := &Geometry{Triangles: []Corners{{A: 0, B: 1, C: 2}}}
			middle := [2]int64{random.Int64N(Size * subpixels), random.Int64N(Size * subpixels)}
			for k := range corners {
				for axis := range 2 {
					corners[k][axis] = (middle[axis] + random.Int64N(2*reach) - reach) / grid * grid
				}
				at := math3d.V3(float32(corners[k][0])/subpixels-Size/2, float32(corners[k][1])/subpixels-Size/2, 1)
				g.Vertices = append(g.Vertices, Vertex{Position: at})
			}
			if err := g.Build(t.Context()); err != nil {
				t.Fatal(err)
			}
			view := View{Width: Size, Height: Size, Far: 2, Samples: Pattern([]int{1, 4, 16}[round%3])}
			d := Draw{Geometry: g, FirstID: Fanout, FromMesh: Linear(math3d.V3(1, 0, 0), math3d.V3(0, 1, 0), math3d.V3(0, 0, 1))}
			view.Locate(&d)
			tile.Start(&view, 0, 0)
			tile.Target = make([]VisibilityBuffer, len(view.Samples))
			tile.Clear(tile.Target)

			sink, want := &tally{tile: tile}, 1
			tile.Sink, tile.EachSample = sink, true
			tile.Draw(&d)
			if len(view.Samples) <= 4 {
				tile.EachSample, want = false, 2
				tile.Draw(&d)
			}
			tile.Sink = nil
			tile.Draw(&d)

			for s, offset := range view.Samples {
				for pixel := range int32(Pixels) {
					x, y := Position(pixel)
					inside := covers(corners, int64(x*subpixels+(8+offset.X)*16), int64(y*subpixels+(8+offset.Y)*16))
					written, listed := tile.Target[s].ID[pixel] != 0, sink.counts[s][pixel]
					if written != inside || inside && listed != want || !inside && listed != 0 {
						t.Fatalf("triangle %v, pixel (%d, %d), sample %v: inside %v, written %v, listed %d times", corners, x, y, offset, inside, written, listed)
					}
				}
			}
		}
	})
}
