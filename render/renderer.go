package render

import (
	"context"
	"errors"
	imagedraw "image/draw"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/shade"
)

// A Renderer draws frames. The zero value works. It keeps its memory, so that a frame like the last
// allocates nothing. It must not be copied after use, and draws one frame at a time: give each
// goroutine its own.
type Renderer struct {
	Options

	// The frame in progress.
	ctx            context.Context
	frame          *Frame
	err            error // the first failure, after which the steps do nothing
	camera         lens
	scene          shade.Scene
	background     shade.Background
	lighting       shade.Needs // what its lights read of a surface
	programs       programs
	parts, casters []part
	wire           Material
	shadows        shadows
	ground         ground
	picture        picture
	stats          Stats

	passes
	group   parallel.Group
	workers []*worker
}

// Render draws f into all of dst, fastest if that is an [image.NRGBA] or an [image.RGBA]. It fails
// if ctx ends, if the options or the view make no sense, or if a mesh or a texture in sight is built wrongly.
// What dst then holds is unspecified.
func (r *Renderer) Render(ctx context.Context, dst imagedraw.Image, f *Frame) error {
	r.stats = Stats{}
	if dst == nil || f == nil {
		return errors.New("render: no image or no frame")
	}
	size := dst.Bounds().Size()
	if err := errors.Join(r.check(), f.View.check(), checkSize(size)); err != nil || dst.Bounds().Empty() {
		return err
	}
	r.ctx, r.frame, r.err = ctx, f, nil
	defer r.forget()

	// Put the frame into the kernels' terms, as a part for each primitive of each instance.
	r.aim(size)
	r.light()
	r.listParts()

	// Draw what shading will look up. Each is a pass of the same rasterizer, if it is needed at all.
	r.drawShadows()
	r.drawContact()
	r.drawBehind()

	// Each tile finds what its samples see, shades that, and stores its pixels: see worker.go.
	r.picture.open(dst)
	r.run(pass{lens: r.camera, parts: r.parts, counted: true, finish: (*worker).storePixels})
	r.picture.close(dst)

	r.drawBuffers()
	return r.err
}

// Stats describes the last frame.
func (r *Renderer) Stats() Stats { return r.stats }

// forget lets go of the caller's frame and its meshes.
func (r *Renderer) forget() {
	r.programs.reset()
	clear(r.parts)
	clear(r.casters)
	clear(r.draws)
	r.ctx, r.frame, r.parts, r.casters, r.draws = nil, nil, r.parts[:0], r.casters[:0], r.draws[:0]
}

// fail keeps the frame's first error, and reports whether there is one.
func (r *Renderer) fail(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err != nil
}
