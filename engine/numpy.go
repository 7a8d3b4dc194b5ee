package engine

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// WriteDepth writes the depths as a NumPy .npy file: float32 of shape (height, width).
func WriteDepth(w io.Writer, b *render.Buffers) error {
	return writeNPY(w, "<f4", b.Depth, b.Height, b.Width)
}

// WriteNormals writes the normals as a NumPy .npy file: float32 of shape (height, width, 3).
func WriteNormals(w io.Writer, b *render.Buffers) error {
	return writeNPY(w, "<f4", b.Normals, b.Height, b.Width, 3)
}

// WriteIDs writes each pixel's node ID, primitive and triangle as a NumPy .npy file: int32 of
// shape (height, width, 3).
func WriteIDs(w io.Writer, b *render.Buffers) error {
	return writeNPY(w, "<i4", b.IDs, b.Height, b.Width, 3)
}

// WriteLinear writes a picture's light as a NumPy .npy file: float32 of shape (height, width, 4),
// with the colors premultiplied by alpha.
func WriteLinear(w io.Writer, picture *render.LinearImage) error {
	return writeNPY(w, "<f4", picture.Pix, picture.Rect.Dy(), picture.Rect.Dx(), 4)
}

// WriteNPZ writes the buffers of a picture of the scene as one NumPy .npz file, with the camera's
// matrices. Its arrays are depth, normals and ids; view_from_world and clip_from_view, 4×4 and to
// be applied to columns; and for a perspective camera intrinsics, the 3×3 matrix that OpenCV uses.
// With a [Distortion] there are also rays: each pixel's unit direction in the camera's space.
func WriteNPZ(w io.Writer, b *render.Buffers, s *Scene, c Camera) error {
	bounds := image.Rect(0, 0, b.Width, b.Height)
	archive := zip.NewWriter(w)
	var failed error
	add := func(name, dtype string, data any, shape ...int) {
		file, err := archive.Create(name + ".npy")
		if err == nil {
			err = writeNPY(file, dtype, data, shape...)
		}
		failed = cmp.Or(failed, err)
	}
	add("depth", "<f4", b.Depth, b.Height, b.Width)
	add("normals", "<f4", b.Normals, b.Height, b.Width, 3)
	add("ids", "<i4", b.IDs, b.Height, b.Width, 3)
	add("view_from_world", "<f4", c.ViewFromWorld().Transpose(), 4, 4)
	add("clip_from_view", "<f4", c.ClipFromView(s, bounds).Transpose(), 4, 4)
	if c.OrthoHeight <= 0 {
		size, ahead := c.pixelGrid(bounds) // OpenCV puts the first pixel's center at 0, not 0.5
		add("intrinsics", "<f4", [9]float32{1 / size.X, 0, ahead.X - 0.5, 0, 1 / size.Y, ahead.Y - 0.5, 0, 0, 1}, 3, 3)
	}
	if failed == nil && c.distorted() {
		rays, lens := make([]math3d.Vec3, len(b.Depth)), Camera{Intrinsics: c.Intrinsics}
		for i := range rays {
			rays[i] = lens.Ray(i%b.Width, i/b.Width, bounds).Direction
		}
		add("rays", "<f4", rays, b.Height, b.Width, 3)
	}
	if failed != nil {
		return failed
	}
	return archive.Close()
}

// writeNPY writes an array of 4-byte numbers in version 1.0 of NumPy's format.
func writeNPY(w io.Writer, dtype string, data any, shape ...int) error {
	size, sides := 4, ""
	for _, side := range shape {
		size *= side
		sides += fmt.Sprintf("%d, ", side)
	}
	if binary.Size(data) != size {
		return errors.New("engine: a buffer's length is not its width times its height")
	}
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", dtype, sides)
	header += strings.Repeat(" ", alignment-1-(len(magic)+2+len(header))%alignment) + "\n"
	start := binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header)))
	if _, err := w.Write(append(start, header...)); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, data)
}
