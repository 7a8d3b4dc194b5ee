// Package solid is the project's one notion of what triangles enclose. Caps, volumes, sections,
// clashes and tests for inside all ask it, so they agree.
//
// [Mend] turns a mesh's triangles into a boundary: closed shells that face outward, and cavities that
// face inward. It welds corners, zips T-junctions and cracks, turns flipped faces, fills pinholes
// and leaves out what bounds nothing. [Assemble] places meshes, and mends together those that are
// pieces of one surface. A point is then inside where the boundaries' winding number is positive
// (Jacobson, Kavan and Sorkine-Hornung, "Robust Inside-Outside Segmentation using Generalized
// Winding Numbers"). As boundaries are closed, one ray counts that number exactly.
//
// Coordinates come as float32, and all work on them is in float64. So faces that truly coincide can
// be told from all others.
package solid
