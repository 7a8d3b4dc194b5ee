package spatial_test

import (
	"context"
	"fmt"
	"log"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

func ExampleOctree_Nearest() {
	floor := []math3d.Triangle{{A: math3d.V3(0, 0, 0), B: math3d.V3(0, 0, 4), C: math3d.V3(4, 0, 0)}}
	tree, err := spatial.Build(context.Background(), floor)
	if err != nil {
		log.Fatal(err)
	}
	down := math3d.Ray{Origin: math3d.V3(1, 3, 1), Direction: math3d.V3(0, -1, 0)}
	hit, ok := tree.Nearest(down, spatial.RayOptions{})
	fmt.Println(ok, hit.Triangle, hit.T, hit.Barycentric, hit.Front)
	// Output: true 0 3 {0.5 0.25 0.25} true
}
