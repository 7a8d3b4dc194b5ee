// Package render draws meshes on the CPU. It knows no scene graph, file or window: a [Renderer]
// turns a [Frame], which is a flat list of instances and lights, into a standard image. Most
// programs take the meshes and materials from here, and leave the frames to package engine.
//
// A picture is the same bytes on every processor, at every SIMD level and with any number of
// threads. Colors are linear light, and pictures are sRGB.
package render
