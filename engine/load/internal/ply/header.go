package ply

import (
	"cmp"
	"math"
	"strings"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
)

// maxHeaderLines is far more than any writer needs, and bounds the header's memory.
const maxHeaderLines = 1 << 16

type encoding uint8

const (
	ascii encoding = iota + 1
	littleEndian
	bigEndian
)

var encodings = map[string]encoding{"ascii": ascii, "binary_little_endian": littleEndian, "binary_big_endian": bigEndian}

// A kind is a type of number.
type kind struct {
	size          int // bytes
	signed, float bool
}

var kinds = map[string]kind{
	"char": {1, true, false}, "int8": {1, true, false}, "uchar": {size: 1}, "uint8": {size: 1},
	"short": {2, true, false}, "int16": {2, true, false}, "ushort": {size: 2}, "uint16": {size: 2},
	"int": {4, true, false}, "int32": {4, true, false}, "uint": {size: 4}, "uint32": {size: 4},
	"int64": {8, true, false}, "uint64": {size: 8},
	"float": {4, true, true}, "float32": {4, true, true}, "double": {8, true, true}, "float64": {8, true, true},
}

// A role is what a property means. Lists come last.
type role uint8

const (
	unused role = iota
	x
	y
	z
	nx
	ny
	nz
	u
	v
	red
	green
	blue
	alpha
	splatRed // the constant term of a Gaussian splat's spherical harmonics
	splatGreen
	splatBlue
	intensity
	vertex1
	vertex2
	textureNumber
	indices
	faceUVs
	firstColumn // of those that reader.eachRow is asked for
)

var roles = map[string]role{
	"x": x, "y": y, "z": z, "nx": nx, "ny": ny, "nz": nz, "normal_x": nx, "normal_y": ny, "normal_z": nz,
	"u": u, "v": v, "s": u, "t": v, "texture_u": u, "texture_v": v, "texture_s": u, "texture_t": v,
	"red": red, "green": green, "blue": blue, "alpha": alpha, "r": red, "g": green, "b": blue, "a": alpha,
	"diffuse_red": red, "diffuse_green": green, "diffuse_blue": blue, "diffuse_alpha": alpha,
	"f_dc_0": splatRed, "f_dc_1": splatGreen, "f_dc_2": splatBlue,
	"intensity": intensity, "scalar_intensity": intensity, "reflectance": intensity, "scalar_reflectance": intensity,
	"vertex1": vertex1, "vertex2": vertex2, "texnumber": textureNumber,
	"vertex_indices": indices, "vertex_index": indices, "texcoord": faceUVs,
}

type property struct {
	name string
	role role
	kind kind
	// length is the kind of a list's length. It is zero for a single number.
	length kind
}

func (p property) isFloat32() bool { return p.length.size == 0 && p.kind.float && p.kind.size == 4 }

// An element is a table of count rows.
type element struct {
	name       string
	count      int64
	properties []property
	kinds      [firstColumn]kind // zero for a role that no property has
	roles      uint32            // a bit for each that one has
}

// has reports whether the element has all roles from first to last.
func (e *element) has(first, last role) bool { return ^e.roles&(2<<last-1<<first) == 0 }

type header struct {
	encoding encoding
	elements []*element
	textures []string
	comments []string // the first three words of each other one, in lower case
	lastLine int
}

// readHeader leaves s at the first byte of the body.
func readHeader(src *source.Source, s *scan.Scanner) *header {
	if !s.Next() || string(s.Keyword()) != "ply" {
		s.Fail(`a PLY file starts with "ply"`)
	}
	s.More()
	bareCR := string(s.Ahead(2)) != "\r\n" && s.Peek() == '\r'
	h := &header{}
	for lines := 0; s.Next(); s.SkipLine() {
		if lines++; lines > maxHeaderLines {
			s.Fail("the header has more than %d lines", maxHeaderLines)
		}
		switch keyword := s.Keyword(); string(keyword) {
		case "format":
			word := s.Keyword()
			if h.encoding = encodings[string(word)]; h.encoding == 0 {
				s.Fail("unknown format %.40q", word)
			}
		case "element":
			e := &element{name: string(s.Keyword())}
			s.More()
			if e.count = s.Int(); e.count < 0 {
				s.Fail("the count of %.40q is negative", e.name)
			}
			h.elements = append(h.elements, e)
		case "property":
			h.readProperty(s)
		case "comment":
			if first := string(s.Keyword()); first == "texturefile" {
				h.textures = append(h.textures, strings.Trim(s.Rest(), `"`))
			} else {
				h.comments = append(h.comments, strings.TrimSpace(first+" "+strings.ToLower(string(s.Keyword())+" "+string(s.Keyword()))))
			}
		case "end_header":
			if h.encoding == 0 {
				s.Fail("the header has no format")
			}
			h.lastLine = s.Line()
			endHeader(s, h.encoding, bareCR)
			return h
		case "obj_info":
		default:
			src.Warn("line %d of the header starts with %.40q, and is ignored", s.Line(), keyword)
		}
	}
	s.Fail("the header has no end_header")
	return nil
}

// endHeader steps over the line's end, and no further: a binary body may start with a line feed.
func endHeader(s *scan.Scanner, e encoding, bareCR bool) {
	if e == ascii {
		return
	}
	s.More()
	if cr := s.Accept('\r'); !cr || !bareCR {
		s.Accept('\n')
	}
}

func (h *header) readProperty(s *scan.Scanner) {
	if len(h.elements) == 0 {
		s.Fail("a property comes before any element")
	}
	kindOf := func(word []byte) kind {
		k, known := kinds[string(word)]
		if !known {
			s.Fail("unknown type %.40q", word)
		}
		return k
	}
	var p property
	word := s.Keyword()
	if string(word) == "list" {
		p.length = kindOf(s.Keyword())
		word = s.Keyword()
	}
	p.kind = kindOf(word)
	e := h.elements[len(h.elements)-1]
	p.name = string(s.Keyword())
	if r := roles[p.name]; (r >= indices) == (p.length.size > 0) && !e.has(r, r) {
		p.role, e.kinds[r], e.roles = r, p.kind, e.roles|1<<r
	}
	e.properties = append(e.properties, p)
}

// checkSize refuses counts that a file of size bytes cannot hold.
func (h *header) checkSize(size int64) {
	for _, e := range h.elements {
		least := h.leastRow(e)
		if e.drawn() && e.count > min(size/max(least, 1), math.MaxInt32) {
			fail.With("the file is cut short: it has no room for the header's %d of %.40q", e.count, e.name)
		}
		size -= min(e.count, size/max(least, 1)) * least
	}
}

// leastRow returns the size in bytes of the element's shortest possible row.
func (h *header) leastRow(e *element) (size int64) {
	for _, p := range e.properties {
		if h.encoding == ascii {
			size += 2
		} else {
			size += int64(cmp.Or(p.length, p.kind).size)
		}
	}
	return size
}

// drawn reports whether the element holds geometry.
func (e *element) drawn() bool {
	switch e.name {
	case "vertex":
		return true
	case "face", "tristrips":
		return e.has(indices, indices)
	case "edge":
		return e.has(vertex1, vertex2) || e.has(indices, indices)
	}
	return false
}

// MentionFiles mentions the textures that the header names, even if the rest of it is broken.
func MentionFiles(src *source.Source, f *source.File) {
	for s := scan.New(f); s.Next(); s.SkipLine() {
		keyword := string(s.Keyword())
		if keyword == "end_header" {
			return
		}
		if keyword == "comment" && string(s.Keyword()) == "texturefile" {
			src.Mention(f.Name, strings.Trim(s.Rest(), `"`))
		}
	}
}
