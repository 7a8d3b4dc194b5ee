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
	vertices []vec
	bounds   box
	faces    []face
	// ring links the half-edges that lie on one edge in a circle. An open edge's leads to itself.
	ring []int32
}

type face struct {
	corners [3]int32
	source  int32 // the triangle that it is, or is a piece of; -1 if it fills a hole
}

// weld joins corners that are equal to the last bit of the largest coordinate, so that the sine of 2π
// closes a seam.
func weld(ctx context.Context, s *surface) *net {
	triangles := s.triangles
	n := &net{bounds: s.bounds, faces: make([]face, 0, len(triangles))}
	_, exponent := math.Frexp(n.bounds.times(1))
	scale := math.Ldexp(1, 24-exponent)
	snap := func(x float32) int32 { return int32(math.Round(float64(x) * scale)) }
	known := make(map[[3]int32]int32, len(triangles)/2)
	vertex := func(p math3d.Vec3) int32 {
		key := [3]int32{snap(p.X), snap(p.Y), snap(p.Z)}
		i, ok := known[key]
		if !ok {
			i = int32(len(n.vertices))
			known[key], n.vertices = i, append(n.vertices, fmath.Widen(p))
		}
		return i
	}
	for i, t := range triangles {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			break
		}
		n.add(face{[3]int32{vertex(t.A), vertex(t.B), vertex(t.C)}, int32(i)})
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

func (n *net) triangle(f int32) triangle {
	c := n.faces[f].corners
	return triangle{n.vertices[c[0]], n.vertices[c[1]], n.vertices[c[2]]}
}

func (n *net) ends(h int32) (from, to int32) {
	c := &n.faces[h/3].corners
	return c[h%3], c[(h+1)%3]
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

// zip closes cracks up to a width. It joins the vertices of open edges that are so near each other,
// and splits an open edge where it passes one, as at a T-junction. An edge's own length limits the
// width too, so that fine detail keeps its shape.
func (n *net) zip(width float64) {
	open := n.open()
	reach := make([]float64, len(n.vertices))
	var rim []int32
	for _, h := range open {
		from, to := n.ends(h)
		for _, v := range [...]int32{from, to} {
			if reach[v] == 0 {
				rim, reach[v] = append(rim, v), width
			}
			reach[v] = min(reach[v], n.vertices[to].Sub(n.vertices[from]).Len()/4)
		}
	}
	points := newTree(len(rim), func(i int) box { return box{n.vertices[rim[i]], n.vertices[rim[i]]} })
	same, changed := newForest(len(n.vertices)), false
	for _, v := range rim {
		around := box{n.vertices[v], n.vertices[v]}.grown(reach[v])
		for i := range points.search(around.touches) {
			if w := rim[i]; w != v && n.vertices[w].Sub(n.vertices[v]).Len() <= min(reach[v], reach[w]) {
				same.join(v, w)
				changed = true
			}
		}
	}
	passed := map[int32][]int32{}
	for _, h := range open {
		from, to := n.ends(h)
		c := n.faces[h/3].corners
		own := [...]int32{same.find(c[0]), same.find(c[1]), same.find(c[2])}
		e := newSegment(n.vertices[from], n.vertices[to], width)
		for i := range points.search(e.nears) {
			if v := rim[i]; same.find(v) == v && !slices.Contains(own[:], v) && e.passes(n.vertices[v]) {
				passed[h] = append(passed[h], v)
			}
		}
		slices.SortFunc(passed[h], func(v, w int32) int { return cmp.Compare(e.along(n.vertices[v]), e.along(n.vertices[w])) })
	}
	if !changed && len(passed) == 0 {
		return
	}
	faces := n.faces
	n.faces = make([]face, 0, len(faces)+len(passed))
	for i, f := range faces {
		var on [3][]int32
		for k, v := range f.corners {
			f.corners[k], on[k] = same.find(v), passed[int32(3*i+k)]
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
			n.split(face{[3]int32{c[i], v, c[k]}, f.source}, [3][]int32{list[:middle], nil, on[k]})
			n.split(face{[3]int32{v, c[j], c[k]}, f.source}, [3][]int32{list[middle+1:], on[j], nil})
			return
		}
	}
	n.add(f)
}

// A segment is an open edge, with the width of a crack beside it.
type segment struct {
	start, direction vec
	length, width    float64
	bounds           box
}

func newSegment(from, to vec, width float64) *segment {
	length := to.Sub(from).Len()
	width = min(width, length/16)
	return &segment{from, to.Sub(from).Normalize(), length, width, boxAround(from, to).grown(width)}
}

func (s *segment) along(p vec) float64 { return p.Sub(s.start).Dot(s.direction) }

// off returns how far a point is from the segment's line.
func (s *segment) off(p vec) float64 { return p.Sub(s.start).Cross(s.direction).Len() }

func (s *segment) passes(p vec) bool {
	return s.along(p) > 0 && s.along(p) < s.length && s.off(p) <= s.width
}

// nears reports whether the segment may pass a point of a box.
func (s *segment) nears(b *box) bool {
	return s.bounds.touches(b) && s.off(b.center()) <= float64(b.size().Len()/2)+s.width
}
