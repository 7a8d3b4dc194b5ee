package polygon

import "container/heap"

// A rank says how good a corner is to cut off. The last three are cut only from an outline that has
// no ear, so that there are always n-2 triangles.
type rank uint8

const (
	empty    rank = iota // a repeated point, or the tip of a spike with no width
	convex               // an ear, unless the search finds a vertex in its way
	blocked              // the search found one
	straight             // on the line between its neighbors
	reflex
)

// A queue is a heap of the vertices that are left, the best to cut off first.
type queue struct {
	entries []entry
	places  []int32 // of each vertex in entries
}

type entry struct {
	cut    float64 // the squared distance between the vertex's neighbors
	vertex int32
	rank   rank
}

// reset fills the queue with n vertices of the lowest rank.
func (q *queue) reset(n int) {
	if cap(q.entries) < n {
		q.entries, q.places = make([]entry, n), make([]int32, n)
	}
	q.entries = q.entries[:n]
	for i := range int32(n) {
		q.entries[i], q.places[i] = entry{vertex: i, rank: reflex}, i
	}
}

func (q *queue) update(vertex int32, r rank, cut float64) {
	q.entries[q.places[vertex]] = entry{cut, vertex, r}
	heap.Fix(q, int(q.places[vertex]))
}

func (q *queue) Len() int { return len(q.entries) }

func (q *queue) Less(i, j int) bool {
	a, b := &q.entries[i], &q.entries[j]
	return a.rank < b.rank || a.rank == b.rank && a.cut < b.cut
}

func (q *queue) Swap(i, j int) {
	e := q.entries
	e[i], e[j] = e[j], e[i]
	q.places[e[i].vertex], q.places[e[j].vertex] = int32(i), int32(j)
}

// Push is never called: the queue starts full.
func (q *queue) Push(any) {}

func (q *queue) Pop() any {
	q.entries = q.entries[:len(q.entries)-1]
	return nil
}
