package setup

import (
	"strings"

	"github.com/facet/facet/scenes"
)

// Help returns the text of --help.
func Help() string { return strings.Replace(help, "SCENES", strings.Join(scenes.Names(), ", "), 1) }

const help = `Usage: viewer [flags] [MODEL | SCENE]

Shows a glTF, OBJ, STL or PLY model in a window, where H lists the controls.
The built-in scenes are SCENES.

  viewer helmet.glb --env studio.hdr --shadows --ground
  viewer part.stl -o part.png --view top --ortho --background transparent
  viewer helmet.glb --turntable --size 480x480 -o spin.gif
  viewer fox.glb --animation Run --frames 24 -o run%03d.png
  viewer scan.ply --info --pick 640,360

Without a window
  -o, --output FILE      .png, .jpg or .gif; - is PNG on standard output
      --depth FILE       .npy, .pfm or .png; likewise --normals FILE
      --ids FILE         node, primitive and triangle (.npy), or node (.png)
      --buffers FILE     all three and the camera's matrices (.npz)
      --pick X,Y         print what is under a pixel, as JSON; repeatable
      --info             print what the scene holds, as JSON
      --bench N          time N frames, the octrees and rays, as JSON

Camera (by default it frames the whole model)
      --size WxH         pixels (1280x720)
      --eye X,Y,Z        where it is; --target X,Y,Z is where it looks
      --fov DEGREES      vertical (45)
      --view NAME        front, back, right, left, top, bottom or iso
      --ortho            orthographic
      --camera NAME|N    a camera of the file; --scene NAME|N, one of its scenes
      --up AXIS          x, y, z, -x, -y or -z (y, or z for STL)

Look
      --shading MODE     pbr, unlit, gouraud, flat, wireframe or normals (pbr)
      --samples N        anti-aliasing: 1, 4 or 16 (4)
      --env FILE.hdr     image-based light (a built-in studio)
      --exposure F       multiplies all light (1)
      --tonemap NAME     neutral, aces or none (neutral)
      --background WHAT  '#rrggbb', transparent or env (a neutral backdrop)
      --shadows          cast shadows
      --ground           add a floor that only catches shadows
      --clip A,B,C,D     keep ax + by + cz + d >= 0; repeatable

Motion
      --animation NAME|N pose or play a clip (stills show the rest pose)
      --time SECONDS     where in the clip
      --turntable        go once around the model
      --frames N         a sequence, to out%03d.png or a GIF
      --fps F            its frames a second (25)

Limits and speed
      --root DIR         the model may read nothing outside DIR
      --limit NAME=N     FileBytes, MemoryBytes, Expansion, Triangles, Nodes,
                         Nesting, TexturePixels or OutputPixels; repeatable
      --threads N        threads that draw (all cores)
      --simd LEVEL       avx512, avx2, neon or none (the best)
      --cpuprofile FILE  write a profile for go tool pprof
  -q, --quiet            no warnings or progress
  -h, --help, --version
`
