// Package load reads glTF, GLB, OBJ, STL, PLY and 3MF models, Gaussian splats (also as SOG, SPZ and
// .splat), and Radiance HDR environments.
//
//	scene, err := load.File("helmet.glb")
//
// A model reads only the files that lie with it, as [Options] says. Those also add a context, progress
// and a choice of scene, and bound the loading of files that cannot be trusted:
//
//	o := load.Options{Root: "uploads", Limits: load.Limits{MemoryBytes: 1 << 30}}
//	scene, err := o.File(ctx, "uploads/helmet.glb")
//
// A broken file gives an error that names the cause. What a model can do without, such as a missing
// texture, goes in its scene's Warnings. Nothing is ever fetched from a URL.
package load

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/hdr"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/render"
)

// File loads a model with the default [Options].
func File(name string) (*engine.Scene, error) { return Options{}.File(context.Background(), name) }

// Options say how to load. The zero value has limits far above real use. Any number of goroutines
// may load with the same Options.
//
// Without Root or FS, a model may read its own folder with all below it, and a folder named
// "textures" beside that one. A symbolic link is followed only if it stays there or, where the
// model's file is itself a link, as in a content-addressed store, within its target's folder.
type Options struct {
	// Folder, if set, is one more folder that a model may read, such as that of a collection whose
	// models share their textures.
	Folder string
	// Root, if set, is the only folder that is read, even through a symbolic link. Names are still
	// this computer's paths, and must lead into it.
	Root string
	// FS, if set, is where all files come from, and takes the place of Root. Names are then paths
	// in it. Symbolic links that lead out of it are refused, even where it would follow them.
	FS fs.FS
	// Scene is the name or the number, from 0, of a glTF file's scene. Empty means its default one.
	Scene  string
	Limits Limits
	// Progress, if set, is told the share of the work that is done, which rises to 1. It is called
	// from any goroutine, but by one at a time, and never after the load has returned.
	Progress func(fraction float64)
}

// File loads a model. Its format goes by the name's extension, or else by its first bytes.
func (o Options) File(ctx context.Context, name string) (*engine.Scene, error) {
	return run(ctx, o, name, (*source.Source).Open, o.model)
}

// Bytes loads a model from data, as if that were the file of this name, which may be empty. Files
// that it refers to are read only if Root or FS is set. The scene does not keep data.
func (o Options) Bytes(ctx context.Context, name string, data []byte) (*engine.Scene, error) {
	if o.Root == "" && o.FS == nil {
		o.FS = noFiles{}
	}
	open := func(src *source.Source, name string) *source.File { return src.OpenBytes(name, data) }
	return run(ctx, o, name, open, o.model)
}

// Environment loads an equirectangular Radiance picture (.hdr), to light a scene with.
func (o Options) Environment(ctx context.Context, name string) (*render.Environment, error) {
	return run(ctx, o, name, (*source.Source).Open, func(src *source.Source, f *source.File) *render.Environment {
		width, height, rgb := hdr.Decode(src, f)
		return fail.Or(render.NewEnvironment(ctx, width, height, rgb))
	})
}

// run opens a file as the options allow, and reads it. Nothing of it goes on afterward.
func run[T any](ctx context.Context, o Options, name string,
	open func(*source.Source, string) *source.File, read func(*source.Source, *source.File) *T,
) (result *T, err error) {
	defer func() {
		if err != nil {
			result, err = nil, fileError{name, err}
		} else if o.Progress != nil {
			o.Progress(1)
		}
	}()
	fence, err := o.fence(name)
	if err != nil {
		return nil, err
	}
	src := source.New(ctx, source.Options{FS: o.FS, Fence: fence, Limits: source.Limits(o.Limits), Progress: o.Progress})
	defer src.Close()
	err = fail.Try(func() {
		f := open(src, filepath.ToSlash(name))
		defer f.Close()
		result = read(src, f)
	})
	if ctx.Err() != nil { // whatever a reader made of being stopped
		return nil, ctx.Err()
	}
	return result, err
}

// fence returns what the named model may read of this computer's files.
func (o Options) fence(name string) (*source.Fence, error) {
	switch {
	case o.FS != nil:
		return nil, nil
	case o.Root != "":
		return source.Within(o.Root)
	}
	return source.Around(name, o.Folder), nil
}

// noFiles is an empty file system.
type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

// A fileError says which file failed. It may quote the file, so it is made safe to print.
type fileError struct {
	name string
	err  error
}

func (e fileError) Error() string {
	if e.name == "" {
		return source.Safe(e.err.Error())
	}
	return fmt.Sprintf("%s: %s", source.Safe(e.name), source.Safe(e.err.Error()))
}

func (e fileError) Unwrap() error { return e.err }

// ErrLimit is what [errors.Is] finds in an error that one of the [Limits] caused. The error's text
// names that limit.
var ErrLimit = source.ErrLimit

// Limits bound one load. A zero field means its default. What a file claims is checked before it is
// allocated, and anything else as soon as its count passes.
type Limits struct {
	// FileBytes bounds each file that is read or unpacked. The default is 16 GiB.
	FileBytes int64
	// MemoryBytes bounds an estimate of all that the load allocates: files, geometry, nodes and
	// decoded images. The default is 16 GiB.
	MemoryBytes int64
	// Expansion bounds the bytes of geometry and nodes that a glTF file or a file of splats makes, or
	// that an archive unpacks to, beyond the first 32 MiB, for each byte of it and of the files that
	// hold its data. The default is 1,000.
	Expansion int64
	// Triangles bounds triangles, lines, points and splats, counting each instance again. The default
	// is 500 million.
	Triangles int64
	// Nodes bounds nodes, instances and objects. The default is 2 million.
	Nodes int64
	// Nesting bounds the depth of the tree of nodes or components, and of JSON. The default is 1,000.
	Nesting int64
	// TexturePixels bounds the width times the height of each texture or environment. The default
	// is 16384×16384.
	TexturePixels int64
}
