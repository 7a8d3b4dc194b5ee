package engine

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/facet/facet/render"
)

// readNPY checks a file against NumPy's format, version 1.0, and returns its numbers.
func readNPY[T int32 | float32](t *testing.T, files fs.FS, name, wantHeader string) []T {
	t.Helper()
	data, err := fs.ReadFile(files, name+".npy")
	check(t, err)
	end := 10 + int(binary.LittleEndian.Uint16(data[8:]))
	if string(data[:8]) != "\x93NUMPY\x01\x00" || end%64 != 0 || data[end-1] != '\n' || strings.TrimSpace(string(data[10:end])) != wantHeader {
		t.Fatalf("%s begins %q", name, data[:end])
	}
	numbers := make([]T, (len(data)-end)/4)
	_, err = binary.Decode(data[end:], binary.LittleEndian, numbers)
	check(t, err)
	return numbers
}

func TestNPZHoldsWhatItTakesToFindPointsAgain(t *testing.T) {
	const width, height = 40, 30
	header := func(dtype, shape string) string {
		return "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (" + shape + ", )}"
	}
	floor := nodeAt("", NewPlane(999, 999, nil), v3(0, -1, 0))
	s, c := sceneOf(NewNode("", nil), floor), lookingAt(v3(1, 3, 2), v3(0, 0, 0))
	r := Renderer{Options: render.Options{Buffers: new(render.Buffers)}}
	picture(t, &r, s, c, width, height)
	var file bytes.Buffer
	check(t, WriteNPZ(&file, r.Buffers, s, c))
	files, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	check(t, err)

	depth := readNPY[float32](t, files, "depth", header("<f4", "30, 40"))
	normals := readNPY[float32](t, files, "normals", header("<f4", "30, 40, 3"))
	ids := readNPY[int32](t, files, "ids", header("<i4", "30, 40, 3"))
	view := readNPY[float32](t, files, "view_from_world", header("<f4", "4, 4"))
	clip := readNPY[float32](t, files, "clip_from_view", header("<f4", "4, 4"))
	k := readNPY[float32](t, files, "intrinsics", header("<f4", "3, 3"))
	if clip[14] != -1 || abs(clip[5]-float32(1/math.Tan(math.Pi/8))) > 1e-5 {
		t.Errorf("the projection is %v", clip)
	}
	for i, z := range depth {
		x, y := (float32(i%width)-k[2])/k[0]*z, (float32(i/width)-k[5])/k[4]*z
		// The inverse of a rigid transform undoes the translation, and applies the transpose.
		worldY := v3(x-view[3], -y-view[7], -z-view[11]).Dot(v3(view[1], view[5], view[9]))
		if abs(worldY+1) > 2e-3 || normals[3*i+1] < 0.999 || ids[3*i] != floor.ID() {
			t.Fatalf("pixel %d is at a height of %v, with normal %v and ID %v", i, worldY, normals[3*i:][:3], ids[3*i:][:3])
		}
	}
}

func TestWrongBuffersAreRefused(t *testing.T) {
	if WriteDepth(io.Discard, &render.Buffers{Width: 2, Height: 2, Depth: make([]float32, 3)}) == nil {
		t.Error("three depths passed for 2×2")
	}
}
