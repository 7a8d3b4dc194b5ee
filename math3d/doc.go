// Package math3d holds Facet's vectors, rotations, matrices, lines, planes and simple shapes.
//
// # Conventions
//
// All of Facet follows glTF. Space is right-handed with +Y up, and a camera looks down its own -Z.
// A triangle's front is the side from which its vertices run counter-clockwise. Vectors are
// columns, so a.Mul(b) applies b first; naming transforms like clipFromWorld makes a wrong product
// show. Angles are in radians and numbers are float32. Pixels start at the top left, with centers
// at +0.5. Light is linear inside the engine and sRGB outside.
//
// # Guarantees
//
// Every function gives the same bits on every processor, and none allocates. There is no fixed
// epsilon: "parallel" and "in the plane" are judged relative to the sizes of the arguments, and
// lengths, inverses and intersections are worked out in float64, so they hold from 1e-20 to 1e20.
package math3d
