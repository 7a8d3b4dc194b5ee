package solid

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// A net is faces that share vertices. Half-edge h runs from corner h%3 of face h/3 to the next.
type net struct {
	vertices []math3d.Vec3
	faces    []face
	// ring links the half-edges that lie on one edge in a circle. An open edge's leads to itself.
	ring []int32
}

type face struct {
	corners Corners
	source  int32 // the triangle that it is, or is a piece of
	flipped bool  // it has to be reversed
}

// wound returns the face's corners the right way round.
func (f face) wound() Corners { return f.corners.reversedIf(f.flipped) }

// weld returns the vertex that stands for each, or -1 for one that no triangle uses. It joins those that
// are equal to the last bit of the largest coordinate, so that the sine of 2π closes a seam.
func weld(ctx context.Context, s *surface) ([]int32, error) {
	_, exponent := math.Frexp(magnitude(s.bounds))
	scale := math.Ldexp(1, 24-exponent)
	snap := func(x float32) int32 { return int32(math.Round(float64(x) * scale)) }
	welds, known := slices.Repeat([]int32{-1}, len(s.vertices)), make(map[[3]int32]int32, len(s.triangles)/2)
	for i, c := range s.triangles {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, v := range c {
			if welds[v] >= 0 {
				continue
			}
			key := [3]int32{snap(s.vertices[v].X), snap(s.vertices[v].Y), snap(s.vertices[v].Z)}
			first, ok := known[key]
			if !ok {
				first, known[key] = v, v
			}
			welds[v] = first
		}
	}
	return welds, nil
}

func newNet(s *surface, welds []int32) *net {
	n := &net{vertices: s.vertices, faces: make([]face, 0, len(s.triangles))}
	for i, c := range s.triangles {
		n.add(face{corners: Corners{welds[c[0]], welds[c[1]], welds[c[2]]}, source: int32(i)})
	}
	n.link()
	return n
}

// add appends a face, unless two of its corners are one.
func (n *net) add(f face) {
	if c := f.corners; c[0] != c[1] && c[1] != c[2] && c[2] != c[0] {
		n.faces = append(n.faces, f)
	}
}

// ends returns a half-edge's vertices, as its face runs the right way round.
func (n *net) ends(h int32) (from, to int32) {
	f := &n.faces[h/3]
	if f.flipped {
		return f.corners[(h+1)%3], f.corners[h%3]
	}
	return f.corners[h%3], f.corners[(h+1)%3]
}

// link fills in ring. It lists the half-edges by their lower vertex, and sorts each short list by the
// higher one, which brings those of one edge together.
func (n *net) link() {
	heads, next := slices.Repeat([]int32{-1}, len(n.vertices)), make([]int32, 3*len(n.faces))
	for h := range int32(len(next)) {
		from, to := n.ends(h)
		heads[min(from, to)], next[h] = h, heads[min(from, to)]
	}
	n.ring = next // a half-edge's entry is read before it is written
	var spokes []int64
	for _, h := range heads {
		for spokes = spokes[:0]; h >= 0; h = next[h] {
			from, to := n.ends(h)
			spokes = append(spokes, int64(max(from, to))<<32|int64(h))
		}
		slices.Sort(spokes)
		first := 0
		for i, spoke := range spokes {
			if i+1 < len(spokes) && spokes[i+1]>>32 == spoke>>32 {
				n.ring[int32(spoke)] = int32(spokes[i+1])
			} else {
				n.ring[int32(spoke)], first = int32(spokes[first]), i+1
			}
		}
	}
}

// open returns the half-edges that have an edge to themselves.
func (n *net) open() (list []int32) {
	for h, next := range n.ring {
		if next == int32(h) {
			list = append(list, next)
		}
	}
	return list
}

// crack is the width of the widest that is zipped, as a share of a mesh's diagonal.
const crack = 1.0 / 2048

// crackBeside limits the width of a crack by an edge's own length, so that fine detail keeps its shape.
func crackBeside(a, b vec, width float64) float64 { return min(width, b.Sub(a).Len()/16) }

// zip closes cracks up to a width. It joins the vertices of open edges that are so near each other,
// and splits an open edge where it passes one, as at a T-junction.
func (n *net) zip(width float64) {
	open := n.open()
	if len(open) == 0 {
		return
	}
	var rim []int32
	var points []vec
	onRim := make([]bool, len(n.vertices))
	for _, h := range open {
		from, to := n.ends(h)
		for _, v := range [...]int32{from, to} {
			if !onRim[v] {
				onRim[v], rim, points = true, append(rim, v), append(points, fmath.Widen(n.vertices[v]))
			}
		}
	}
	cloud, same, passed := newCloud(points), newForest(len(n.vertices)), map[int32][]int32{}
	for _, h := range open {
		from, to := n.ends(h)
		a, b := fmath.Widen(n.vertices[from]), fmath.Widen(n.vertices[to])
		reach := crackBeside(a, b, width)
		for i := range cloud.near(a, b, reach) {
			switch {
			case slices.Contains(n.faces[h/3].corners[:], rim[i]):
			case points[i].Sub(a).Len() <= reach:
				same.join(from, rim[i])
			case points[i].Sub(b).Len() <= reach:
				same.join(to, rim[i])
			default:
				passed[h] = append(passed[h], rim[i])
			}
		}
		away := func(v int32) float32 { return n.vertices[v].Sub(n.vertices[from]).Len() }
		slices.SortFunc(passed[h], func(v, w int32) int { return cmp.Compare(away(v), away(w)) })
	}
	faces := n.faces
	n.faces = make([]face, 0, len(faces)+len(passed))
	for i, f := range faces {
		var on [3][]int32
		for k, v := range f.corners {
			f.corners[k] = same.find(v)
			if onRim[v] {
				for _, w := range passed[int32(3*i+k)] {
					on[k] = append(on[k], same.find(w))
				}
			}
		}
		n.split(f, on)
	}
	n.link()
}

// split adds a face in pieces, so that the vertices on each of its edges become corners.
func (n *net) split(f face, on [3][]int32) {
	for i, list := range on {
		if middle, j, k := len(list)/2, (i+1)%3, (i+2)%3; len(list) > 0 {
			c, v := f.corners, list[middle]
			n.split(face{corners: Corners{c[i], v, c[k]}, source: f.source}, [3][]int32{list[:middle], nil, on[k]})
			n.split(face{corners: Corners{v, c[j], c[k]}, source: f.source}, [3][]int32{list[middle+1:], on[j], nil})
			return
		}
	}
	n.add(f)
}
