package output

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error { _, err := io.WriteString(w, s); return err }
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFailureKeepsOldFilesAndLeavesNoNewOnes(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "old.png")
	must(t, os.WriteFile(old, []byte("old"), 0o600))

	var files Files
	must(t, files.Write(old, text("new")))
	err := files.Write(filepath.Join(dir, "next.png"), func(io.Writer) error { return errors.New("disk full") })
	if err == nil || !strings.Contains(err.Error(), "next.png: disk full") {
		t.Errorf("error = %v", err)
	}
	files.Discard()

	entries, _ := os.ReadDir(dir)
	if data, _ := os.ReadFile(old); string(data) != "old" || len(entries) != 1 {
		t.Errorf("left %q among %v", data, entries)
	}
}

func TestCommitWritesThroughLinksAndKeepsModes(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target.png"), filepath.Join(dir, "link.png")
	must(t, os.WriteFile(target, nil, 0o600))
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(target)

	var files Files
	must(t, files.Write(link, text("new")))
	must(t, files.Commit())
	files.Discard()

	after, _ := os.Stat(target)
	if data, _ := os.ReadFile(target); string(data) != "new" || after.Mode() != before.Mode() {
		t.Errorf("the target holds %q with mode %v", data, after.Mode())
	}
}

func TestNumbered(t *testing.T) {
	for name, want := range map[string]string{
		"out%03d.png": "out007.png", "%d.png": "7.png", "50%done/a%02d.png": "50%done/a07.png", "100%.png": "100%.png",
	} {
		if got := Name(name, Subject{Frame: 7}); got != want || HoldsSequence(name) != (name != want) {
			t.Errorf("Name(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestJPEGPutsWhiteBehind(t *testing.T) {
	var b bytes.Buffer
	must(t, JPEG(&b, image.NewNRGBA(image.Rect(0, 0, 8, 8))))
	picture, err := jpeg.Decode(&b)
	must(t, err)
	if r, _, _, _ := picture.At(3, 3).RGBA(); r>>8 < 254 {
		t.Errorf("a transparent pixel became %v", picture.At(3, 3))
	}
}

func roundTrip(t *testing.T, g *GIF, frames ...*image.NRGBA) *gif.GIF {
	t.Helper()
	for _, frame := range frames {
		g.Sample(frame)
	}
	for _, frame := range frames {
		g.Add(frame)
	}
	var b bytes.Buffer
	must(t, g.Encode(&b))
	decoded, err := gif.DecodeAll(&b)
	must(t, err)
	return decoded
}

// Seen from a distance, as means of 8×8 blocks, a dithered gradient has no bands.
func TestGIFKeepsGradientsSmooth(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		picture.SetNRGBA(i%256, i/256, color.NRGBA{uint8(i % 256), uint8(i / 256), 90, 255})
	}
	frame := roundTrip(t, &GIF{}, picture).Image[0]
	var squares float64
	for block := range 32 * 32 {
		var miss float64
		for i := range 64 {
			x, y := block%32*8+i%8, block/32*8+i/8
			r, _, _, _ := frame.At(x, y).RGBA()
			miss += (float64(r>>8) - float64(x)) / 64
		}
		squares += miss * miss
	}
	// Undithered, 16 levels a channel would miss by 4.
	if rms := math.Sqrt(squares / 1024); rms > 2 {
		t.Errorf("blocks miss by %.2f levels", rms)
	}
}

func TestGIFKeepsFewColorsTransparencyAndLength(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	copy(picture.Pix, []byte{200, 10, 30, 255, 201, 10, 30, 255, 9, 9, 9, 20})
	decoded := roundTrip(t, &GIF{Seconds: 1.0 / 30}, picture, picture, picture)
	for x, want := range []color.RGBA{{200, 10, 30, 255}, {201, 10, 30, 255}, {}} {
		if got := decoded.Image[2].At(x, 0); got != want {
			t.Errorf("pixel %d = %v, want %v", x, got, want)
		}
	}
	if d := decoded.Delay; d[0]+d[1]+d[2] != 10 {
		t.Errorf("three frames at 30 a second last %v hundredths", d)
	}
	roundTrip(t, &GIF{}, image.NewNRGBA(picture.Rect)) // nothing but transparency
}

func TestACommitThatFailsHalfwayPutsAllBack(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old.png", []byte("old"), 0o600))
	var files Files
	for _, name := range []string{"old.png", "new/a.png", "blocked.png"} {
		must(t, files.Write(name, text("new")))
	}
	must(t, os.Mkdir("blocked.png", 0o700))
	err := files.Commit()
	files.Discard()
	entries, _ := os.ReadDir(".")
	if data, _ := os.ReadFile("old.png"); err == nil || string(data) != "old" || len(entries) != 2 {
		t.Errorf("%v, and %q among %v", err, data, entries)
	}
}
