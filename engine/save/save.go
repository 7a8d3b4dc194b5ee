// Package save writes scenes as GLB and STL files.
//
//	warnings, err := save.File("level.glb", scene)
//
// A GLB file keeps all that package load reads, and an STL file the triangles that show. Warnings name
// what the format has no place for, such as a shader. Helpers are never saved.
//
// A scene is saved in its present pose, with its Up turned to the format's: +Y in GLB, and +Z in STL.
// Its unit of length is not changed. Saving only reads it, and the same scene gives the same bytes.
package save

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Extensions returns the file name extensions of the formats that can be written.
func Extensions() []string { return []string{".glb", ".stl"} }

// Options say how to save. With the zero value, a GLB file keeps hidden nodes and marks them so.
type Options struct {
	// OnlyVisible leaves hidden nodes out, unless a clip can show them. One that is a joint stays,
	// with nothing on it.
	OnlyVisible bool
}

// File saves a scene with the default [Options].
func File(name string, scene *engine.Scene) (warnings []string, err error) {
	return Options{}.File(context.Background(), name, scene)
}

// File saves a scene in the format of the name's extension. A file of that name is replaced, but only
// once the new one is complete.
func (o Options) File(ctx context.Context, name string, scene *engine.Scene) (warnings []string, err error) {
	format := filepath.Ext(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	old, _ := os.Stat(name) // there may be none
	if old != nil && (!old.Mode().IsRegular() || old.Mode()&0o200 == 0) {
		return nil, fmt.Errorf("save: %s is write-protected, or no regular file", name)
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(name), ".save-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("save: cannot write %s: %w", name, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	warnings, err = o.Write(ctx, file, format, scene)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return nil, err
	}
	return warnings, os.Rename(file.Name(), name)
}

// Write writes a scene in the format that one of the [Extensions] stands for, in any letter case.
func (o Options) Write(ctx context.Context, w io.Writer, extension string, scene *engine.Scene) (warnings []string, err error) {
	if scene == nil || scene.Root() == nil {
		return nil, errors.New("save: there is no scene")
	}
	for n := range scene.Root().All() {
		if n.Mesh() != nil && n.Mesh().Validate() != nil {
			return nil, fmt.Errorf("node %q: %w", n.Name, n.Mesh().Validate())
		}
	}
	j, out := &job{Options: o, ctx: ctx, scene: scene}, bufio.NewWriterSize(w, 1<<16) // which keeps the first error
	if len(scene.Sections) > 0 {
		j.warn("sections are not saved: the model is whole")
	}
	switch strings.ToLower(extension) {
	case ".glb":
		err = j.writeGLB(out)
	case ".stl":
		err = j.writeSTL(out)
	default:
		err = fmt.Errorf("the extension %q is none of %s", extension, strings.Join(Extensions(), ", "))
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return j.warnings, out.Flush()
}

// A job is one saving of a scene.
type job struct {
	Options
	ctx      context.Context
	scene    *engine.Scene
	warnings []string
}

// warn notes something that is lost, once.
func (j *job) warn(format string, args ...any) {
	const most = 100
	if text := fmt.Sprintf(format, args...); len(j.warnings) < most && !slices.Contains(j.warnings, text) {
		j.warnings = append(j.warnings, text)
	}
}

// upright returns the rotation that turns the scene's up direction into a format's.
func (j *job) upright(up math3d.Vec3) math3d.Mat4 {
	m := math3d.Rotation(math3d.Upright(up).Mul(math3d.Upright(j.scene.Up).Inverse()))
	for i, v := range m { // quarter turns are to be exact, so that flat faces stay flat
		if whole := math.Round(float64(v)); math.Abs(whole-float64(v)) < 1e-6 {
			m[i] = float32(whole)
		}
	}
	return m
}

// finiteCorners returns the vertices of an element, and whether it is drawn.
func finiteCorners(p *render.Primitive, i int) (c [3]uint32, drawn bool) {
	c = p.Corners(i)
	return c, p.Positions[c[0]].IsFinite() && p.Positions[c[1]].IsFinite() && p.Positions[c[2]].IsFinite()
}

// A cache makes each shared thing once. The zero value is ready to use.
type cache[K comparable, V any] map[K]V

func (c *cache[K, V]) get(key K, build func() V) V {
	v, ok := (*c)[key]
	if !ok {
		v = build()
		if *c == nil {
			*c = cache[K, V]{}
		}
		(*c)[key] = v
	}
	return v
}

// add appends an item to one of a document's lists, and returns its index.
func add[T any](list *[]T, item T) int {
	*list = append(*list, item)
	return len(*list) - 1
}
