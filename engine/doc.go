// Package engine joins the renderer and the spatial queries around a scene graph.
//
//	scene, err := load.File("helmet.glb")
//	cam := engine.Frame(scene)
//	var r engine.Renderer
//	err = r.Render(ctx, img, scene, cam)
//	hit, ok := scene.Pick(cam.Ray(x, y, img.Bounds()))
//
// A [Scene] is a tree of [Node] values, which place meshes, lights and cameras. A [Renderer] draws
// it as a [Camera] sees it. [Run] calls a function for each frame with the user's [Input].
//
// Any number of goroutines may render and query a scene at once. Change it, or its meshes, only
// while none does; the first reader after a change brings what is derived from it up to date.
//
// A field that is left at zero is not set, and means its natural default or no limit.
// The other conventions are those of package math3d: right-handed, +Y up, angles in radians.
package engine
