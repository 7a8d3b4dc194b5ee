//go:build cgo

package window

import (
	"image"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

func TestCursorIsInFramebufferPixels(t *testing.T) {
	if got := toPixels(600, 150, image.Pt(800, 600), image.Pt(1600, 1200)); got != math3d.V2(1200, 300) {
		t.Errorf("on a HiDPI screen the cursor is at %v", got)
	}
	if got := toPixels(5, 5, image.Point{}, image.Point{}); !got.IsFinite() {
		t.Errorf("in a minimized window the cursor is at %v", got)
	}
}

func TestKeysFollowTheLayout(t *testing.T) {
	for _, c := range []struct {
		key   glfw.Key
		label string
		want  engine.Key
	}{
		{glfw.KeyQ, "q", 'Q'},
		{glfw.KeyA, "q", 'Q'}, // French
		{glfw.Key1, "&", '1'},
		{glfw.KeyQ, "й", 'Q'}, // Russian
		{glfw.KeyKP7, "7", '7'},
		{glfw.KeySpace, "", engine.KeySpace},
		{glfw.KeyF12, "", engine.KeyF12},
		{glfw.KeyRightShift, "", engine.KeyShift},
		{glfw.KeyUnknown, "", 0},
	} {
		if got := translate(c.key, c.label); got != c.want {
			t.Errorf("key %d labelled %q is %d, want %d", c.key, c.label, got, c.want)
		}
	}
}
