// Package draco decodes triangle meshes in version 2.2 of the Draco bitstream, which is the one that
// KHR_draco_mesh_compression names, and point clouds in version 2.3. It follows the Draco Bitstream Specification,
// https://google.github.io/draco/spec/; comments say where real files differ from that text.
//
// A mesh is stored as its connectivity and then its attributes. Each attribute's values are
// quantized to integers, put in the order of a traversal of the triangles, predicted from those
// before them, and the corrections to the predictions are entropy coded.
package draco

import (
	"context"
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/facet/facet/engine/load/internal/fail"
)

// A Mesh is a list of triangles, or without Indices a point cloud. Its points are what glTF calls vertices.
type Mesh struct {
	Indices []uint32
	Points  int
	// Attributes are by their unique IDs.
	Attributes map[int]*Attribute
}

// An Attribute has Components numbers for each point.
type Attribute struct {
	Components int
	// Values holds integers too, which are exact up to 2²⁴.
	Values []float32
	// One is the value that stands for 1 if the attribute is normalized.
	One float32
}

// A Budget hears of triangles and bytes before they are made, and ends the decoding with its error.
type Budget func(triangles, bytes int64) error

// Decode decodes a mesh. It stops soon after ctx ends.
func Decode(ctx context.Context, data []byte, budget Budget) (mesh *Mesh, err error) {
	defer fail.Catch(&err)
	d := &decoder{ctx: ctx, budget: budget, data: data}
	switch cloud, method := d.readHeader(); {
	case cloud:
		d.readPointCount()
		d.inTree = method == kdTreeMethod
	case method == edgebreakerMethod:
		d.readEdgebreaker()
	default:
		d.readSequential()
	}
	d.readAttributes()
	return &d.mesh, nil
}

// A decoder is the state of one call of Decode.
type decoder struct {
	ctx    context.Context
	budget Budget
	data   []byte // what is still to be read
	mesh   Mesh
	inTree bool // it is a point cloud whose attributes are a k-d tree

	// Only Edgebreaker meshes have these.
	table        *cornerTable
	seamTables   []*cornerTable // the same triangles, cut along each attribute's seams
	pointCorners []int32        // a corner of each point

	positions *attribute // once they are decoded, if they are integers
	slots     []uint32   // the rANS look-up table, kept for the next stream
}

// poll looks at the context at some steps of a loop.
func (d *decoder) poll(step int) {
	if step%(1<<14) == 0 {
		fail.On(d.ctx.Err())
	}
}

// allocate is make, within the budget.
func allocate[T any](d *decoder, n int) []T {
	fail.On(d.budget(0, int64(n)*int64(unsafe.Sizeof(*new(T)))))
	fail.On(d.ctx.Err())
	return make([]T, n)
}

func (d *decoder) bytes(n int) []byte {
	if n > len(d.data) {
		fail.With("the data is cut short: %d bytes are needed, and %d are left", n, len(d.data))
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) byte() int        { return int(d.bytes(1)[0]) }
func (d *decoder) int32() int32     { return int32(littleEndian(d.bytes(4))) }
func (d *decoder) float32() float32 { return math.Float32frombits(littleEndian(d.bytes(4))) }

// littleEndian returns the number in up to four bytes.
func littleEndian(b []byte) (v uint32) {
	for i, part := range b {
		v |= uint32(part) << (8 * i)
	}
	return v
}

// maxCount leaves room to number the corners of that many triangles in an int32.
const maxCount = math.MaxInt32 / 4

// count reads a variable-length integer.
func (d *decoder) count() int {
	v, size := binary.Uvarint(d.data)
	if size == 0 {
		fail.With("the data is cut short inside a number")
	}
	if size < 0 || v > maxCount {
		fail.With("a count is over %d", maxCount)
	}
	d.data = d.data[size:]
	return int(v)
}

// triangleCount reads the number of triangles, and holds it to the budget.
func (d *decoder) triangleCount() int {
	n := d.count()
	fail.On(d.budget(int64(n), 0))
	return n
}

// readPointCount reads the size of a point cloud, and holds it to the budget.
func (d *decoder) readPointCount() {
	if d.mesh.Points = int(d.int32()); d.mesh.Points < 0 || d.mesh.Points > maxCount {
		fail.With("a count is over %d", maxCount)
	}
	fail.On(d.budget(int64(d.mesh.Points), 0))
}

// The ways to store a mesh's connectivity, or a cloud's points.
const sequentialMethod, edgebreakerMethod, kdTreeMethod = 0, 1, 1

func (d *decoder) readHeader() (cloud bool, method int) {
	const pointCloud, triangleMesh, hasMetadata = 0, 1, 1 << 15
	if string(d.bytes(5)) != "DRACO" {
		fail.With(`the data does not start with "DRACO"`)
	}
	major, minor, geometry, method := d.byte(), d.byte(), d.byte(), d.byte()
	switch cloud = geometry == pointCloud; {
	case geometry > triangleMesh:
		fail.With("unknown kind of geometry %d", geometry)
	case cloud && (major != 2 || minor != 3):
		fail.With("a point cloud of bitstream version %d.%d is not supported, only of 2.3", major, minor)
	case !cloud && (major != 2 || minor != 2):
		fail.With("bitstream version %d.%d is not supported, only glTF's 2.2", major, minor)
	case method != sequentialMethod && method != edgebreakerMethod:
		fail.With("unknown encoding method %d", method)
	}
	if littleEndian(d.bytes(2))&hasMetadata != 0 {
		for range d.count() {
			d.count() // the ID of the attribute that it describes
			d.skipMetadata()
		}
		d.skipMetadata()
	}
	return cloud, method
}

// skipMetadata passes over an element and those nested in it.
func (d *decoder) skipMetadata() {
	for pending := int64(1); ; {
		for range d.count() {
			d.bytes(d.byte())  // a key
			d.bytes(d.count()) // its value, whose size the specification has as one byte
		}
		if pending += int64(d.count()) - 1; pending == 0 {
			return
		}
		d.bytes(d.byte()) // the next element's name
	}
}

// readSequential reads connectivity that is a plain list of indices.
func (d *decoder) readSequential() {
	const compressed = 0
	indices := allocate[uint32](d, 3*d.triangleCount())
	points, method := d.count(), d.byte()
	var deltas []int32
	if method == compressed {
		deltas = d.symbols(len(indices), 1)
	}
	var index uint32
	for i := range indices {
		switch d.poll(i); {
		case method == compressed && deltas[i]&1 == 0:
			index += uint32(deltas[i]) >> 1
		case method == compressed:
			index -= uint32(deltas[i]) >> 1
		case points < 1<<8:
			index = uint32(d.byte())
		case points < 1<<16:
			index = littleEndian(d.bytes(2))
		case points < 1<<21:
			index = uint32(d.count())
		default:
			index = littleEndian(d.bytes(4))
		}
		if indices[i] = index; index >= uint32(points) {
			fail.With("index %d is past its %d points", index, points)
		}
	}
	d.mesh.Indices, d.mesh.Points = indices, points
}
