package splat

import (
	"cmp"
	"encoding/json"
	"image"
	"image/color"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/archive"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// SOGIndex is the name of the file that describes a SOG's images.
const SOGIndex = "meta.json"

// A sogIndex is that file, as PlayCanvas's manual specifies it.
type sogIndex struct {
	Version                        int
	Count                          int64
	Model                          string
	Means, Scales, Quats, SH0, SHN sogAttribute
}

type sogAttribute struct {
	Files      []string
	Mins, Maxs []float64
	Codebook   []float64
	Bands      int
}

// A sog is an index, and the pixels of its images. All but the palette have one for each splat.
type sog struct {
	sogIndex
	meansLow, meansHigh, scales, quats, sh0, palette, labels []color.NRGBA
}

func (x *sogIndex) files() []string {
	return slices.Concat(x.Means.Files, x.Scales.Files, x.Quats.Files, x.SH0.Files, x.SHN.Files)
}

func isZip(f *source.File) bool { return string(f.Peek(2)) == "PK" }

// MentionSOG mentions the images that a SOG's index names.
func MentionSOG(src *source.Source, f *source.File) {
	if isZip(f) {
		return
	}
	var x sogIndex
	_ = json.Unmarshal(scan.Text(f.ReadAll()), &x) // the names may have been read all the same
	for _, ref := range x.files() {
		src.Mention(f.Name, ref)
	}
}

// LoadSOG reads version 2 or 3 of PlayCanvas's SOG: a zip archive, or the index of an unpacked one.
func LoadSOG(src *source.Source, f *source.File) *engine.Scene {
	name, input := model.Name(f.Name), f.Size
	var g sog
	var images []*source.Image
	if isZip(f) {
		zip := archive.Open(src, f, "SOG")
		read := func(ref string) []byte {
			defer fail.In(source.Safe(ref))
			return zip.ReadAll(ref)
		}
		g.readIndex(read(SOGIndex))
		for _, ref := range g.files() {
			images = append(images, src.ImageFrom(ref, func() []byte { return zip.ReadAll(ref) }))
		}
	} else {
		g.readIndex(f.ReadAll())
		for _, ref := range g.files() {
			images = append(images, src.ImageFile(f.Name, ref))
			found, _ := src.Find(f.Name, ref) // the image reports a failure
			input += src.Size(found)
		}
		if folder := path.Base(path.Dir(f.Name)); strings.EqualFold(path.Base(f.Name), SOGIndex) && folder != "." {
			name = folder
		}
	}
	var decoded int64 // a few bytes can hold a huge blank image
	for _, img := range images {
		decoded += img.Memory()
	}
	fail.On(src.Limits.CheckTriangles(g.Count), src.Limits.CheckExpansion(decoded, input))
	g.takePixels(src, images)
	s := New(model.New(src, name), g.Count, g.SHN.Bands, input)
	s.Positions, s.Antialiased = s.Positions[:g.Count], g.Model == "antialiased"
	src.InParallel(int(g.Count), func(start, end int) {
		for i := start; i < end; i++ {
			g.decodeShape(s, i)
			g.decodeColors(s.Colors(i), i)
		}
	})
	return s.Scene(Down)
}

// readIndex reads the index, and checks it so that no pixel can lead out of its lists.
func (g *sog) readIndex(data []byte) {
	text := scan.Text(data)
	err := json.Unmarshal(text, &g.sogIndex)
	if g.Version != 2 && g.Version != 3 && json.Valid(text) {
		fail.With("SOG version %d is not supported, only 2 and 3: convert it with splat-transform", cmp.Or(g.Version, 1))
	} else if err != nil {
		fail.With("%s is broken: %w", SOGIndex, err)
	}
	need := func(name string, have, want int) {
		if have != want {
			fail.With("%s is broken: %s has %d items, not %d", SOGIndex, name, have, want)
		}
	}
	need("means.files", len(g.Means.Files), 2)
	need("means.mins", len(g.Means.Mins), 3)
	need("means.maxs", len(g.Means.Maxs), 3)
	need("scales.files", len(g.Scales.Files), 1)
	need("scales.codebook", len(g.Scales.Codebook), 256)
	need("quats.files", len(g.Quats.Files), 1)
	need("sh0.files", len(g.SH0.Files), 1)
	need("sh0.codebook", len(g.SH0.Codebook), 256)
	if g.SHN.Files != nil || g.SHN.Bands != 0 {
		need("shN.files", len(g.SHN.Files), 2)
		need("shN.codebook", len(g.SHN.Codebook), 256)
	}
	for i, logarithm := range g.Scales.Codebook {
		g.Scales.Codebook[i] = fmath.Exp(logarithm)
	}
}

// takePixels waits for the images, which are in the order of [sogIndex.files].
func (g *sog) takePixels(src *source.Source, images []*source.Image) {
	lists := []*[]color.NRGBA{&g.meansLow, &g.meansHigh, &g.scales, &g.quats, &g.sh0, &g.palette, &g.labels}
	for i, pending := range images {
		img, err := pending.Pixels()
		if err != nil {
			fail.With("%q: %w", g.files()[i], err)
		}
		src.Reserve(4 * int64(img.Bounds().Dx()) * int64(img.Bounds().Dy()))
		*lists[i] = rawPixels(img)
		if lists[i] == &g.palette {
			g.checkBands(img.Bounds().Dx())
		} else if int64(len(*lists[i])) < g.Count {
			fail.With("%q has %d pixels for %d splats", g.files()[i], len(*lists[i]), g.Count)
		}
	}
}

// checkBands holds the number of bands to the palette's width, at 64 entries to a row. Early files
// leave it to be found from that.
func (g *sog) checkBands(width int) {
	bands := slices.Index([]int{64 * 3, 64 * 8, 64 * 15, 64 * 24}, width) + 1
	if bands == 0 || cmp.Or(g.SHN.Bands, bands) != bands {
		fail.With("a palette of %d bands of harmonics cannot be %d pixels wide", g.SHN.Bands, width)
	}
	g.SHN.Bands = bands
}

// rawPixels returns an image's bytes, row after row, and not multiplied by alpha.
func rawPixels(img image.Image) []color.NRGBA {
	size := img.Bounds().Size()
	pixels := make([]color.NRGBA, size.X*size.Y)
	for i := range pixels {
		pixels[i] = model.Texel(img, image.Pt(i%size.X, i/size.X), size)
	}
	return pixels
}

func rgb(c color.NRGBA) [3]uint8 { return [...]uint8{c.R, c.G, c.B} }

func (a *sogAttribute) lookUp(c color.NRGBA) math3d.Vec3 {
	return math3d.V3(float32(a.Codebook[c.R]), float32(a.Codebook[c.G]), float32(a.Codebook[c.B]))
}

func (g *sog) decodeShape(s *Scan, i int) {
	low, high := rgb(g.meansLow[i]), rgb(g.meansHigh[i])
	s.Positions[i] = Vec(func(axis int) float64 {
		logarithm := Lerp(g.Means.Mins[axis], g.Means.Maxs[axis], float64(int(high[axis])<<8|int(low[axis]))/65535)
		return math.Copysign(fmath.Exp(math.Abs(logarithm))-1, logarithm)
	})
	s.Scales[i] = g.Scales.lookUp(g.scales[i])
	turn, alpha := rgb(g.quats[i]), float32(g.sh0[i].A)
	if g.Version == 2 {
		others := Vec(func(k int) float64 { return float64(turn[k])/127.5 - 1 })
		s.Rotations[i], s.Opacities[i] = WXYZ(SmallestThree(int(g.quats[i].A&3), others)), alpha/255
		return
	}
	// The exponential map: a vector along the axis, whose length is 1 for half a turn.
	v := fmath.Widen(Vec(func(axis int) float64 { return (float64(turn[axis]) - 128) / 127 }))
	sin, cos := fmath.Sincos(v.Len() * (math.Pi / 2))
	v = v.Normalize().Scale(sin)
	s.Rotations[i], s.Opacities[i] = WXYZ([4]float64{cos, v.X, v.Y, v.Z}), min(alpha*alpha/(204*204), 1)
}

func (g *sog) decodeColors(colors []math3d.Vec3, i int) {
	colors[0] = g.SH0.lookUp(g.sh0[i])
	if g.labels == nil {
		return
	}
	label, entrySize := int(g.labels[i].R)|int(g.labels[i].G)<<8, g.SHN.Bands*(g.SHN.Bands+2)
	if g.Version == 3 {
		label |= int(g.labels[i].B) << 16
	}
	if (label+1)*entrySize > len(g.palette) {
		fail.With("a splat's harmonics are past the end of the palette's %d", len(g.palette)/entrySize)
	}
	for k := range colors[1:] {
		colors[1+k] = g.SHN.lookUp(g.palette[label*entrySize+k])
	}
}
