package math3d_test

import (
	"fmt"

	"github.com/facet/facet/math3d"
)

func ExampleLine2_Intersect() {
	road := math3d.Line2Through(math3d.V2(0, 0), math3d.V2(4, 4))
	fmt.Println(road.Intersect(math3d.Line2Through(math3d.V2(0, 2), math3d.V2(2, 0))))
	fmt.Println(road.Intersect(math3d.Line2Through(math3d.V2(1, 0), math3d.V2(3, 2))))
	// Output:
	// {1 1} 0.25 0.5 crossing
	// {0 0} 0 0 parallel
}

func ExamplePlane_IntersectLine() {
	table := math3d.PlaneAt(math3d.V3(0, 1, 0), math3d.V3(0, 1, 0))
	fmt.Println(table.IntersectLine(math3d.Line3Through(math3d.V3(0, 3, 0), math3d.V3(1, 2, 0))))
	// Output: {2 1 0} 2 crossing outside
}

func ExampleMat4_Mul() {
	worldFromCar := math3d.Translation(math3d.V3(10, 0, 0))
	carFromWheel := math3d.Scaling(math3d.V3(2, 2, 2))
	fmt.Println(worldFromCar.Mul(carFromWheel).Point(math3d.V3(1, 1, 0)))
	// Output: {12 2 0}
}
