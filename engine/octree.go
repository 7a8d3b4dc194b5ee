package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/spatial"
)

// BuildOctrees builds, on all cores, the octrees that queries would otherwise build once enough of
// them have reached a mesh. It reads the scene as a query does. Progress, if not nil, is told how
// many triangles and splats are done, by one goroutine at a time.
func (s *Scene) BuildOctrees(ctx context.Context, progress func(done, total int)) error {
	if err := s.update(ctx, 0); err != nil {
		return err
	}
	var meshes []*spatial.Mesh
	done, total, seen := 0, 0, map[*world.Geometry]bool{}
	for n := range s.root.withMeshes(world.Hidden) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if g := n.body().Geometry; !seen[g] {
			meshes, seen[g] = g.AppendIndices(meshes), true
		}
	}
	for _, m := range meshes {
		total += m.Len()
	}
	// The largest go first, so that no core is left with one at the end.
	slices.SortFunc(meshes, func(a, b *spatial.Mesh) int { return b.Len() - a.Len() })

	var (
		mu     sync.Mutex
		failed error
	)
	stopped := parallel.For(ctx, len(meshes), func(i int) {
		_, err := meshes[i].Octree(ctx)
		mu.Lock()
		defer mu.Unlock()
		done, failed = done+meshes[i].Len(), cmp.Or(failed, err)
		if progress != nil && failed == nil {
			progress(done, total)
		}
	})
	return cmp.Or(stopped, failed)
}

// Octree returns the index of the triangles of [Node.PosedMesh], in that mesh's space and numbered
// through its primitives in order. Nodes of a scene that show one mesh share it. It is empty if the
// node has no triangles or no scene.
func (n *Node) Octree() *spatial.Octree {
	if b := n.body(); b != nil {
		if tree, err := b.Geometry.Triangles.Octree(context.Background()); err == nil {
			return tree
		}
	}
	return new(spatial.Octree)
}
