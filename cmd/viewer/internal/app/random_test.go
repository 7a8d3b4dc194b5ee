package app

import (
	"image"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// TestAnyOrderOfInputCanBeUndone presses keys and clicks at random.
func TestAnyOrderOfInputCanBeUndone(t *testing.T) {
	d := sitDown(t)
	d.mergeYard()
	d.do(engine.Event{Kind: engine.ResizeEvent, Size: image.Pt(240, 140), Scale: 0.5})
	before, warnings := d.Scene.Counts(), d.errors.String()
	keys := append([]engine.Key("YYIIMTFKVRCON J15ZGXH"), engine.KeyDelete, engine.KeyDelete, engine.KeyEscape, engine.KeyEnter, engine.KeyEnter)
	random := rand.New(rand.NewPCG(1, 2))
	somewhere := func() math3d.Vec2 { return math3d.V2(200*random.Float32()*random.Float32()+6, 140*random.Float32()) }
	for range 400 {
		modifiers := [][]engine.Key{nil, nil, nil, {shift}, {ctrl}}[random.IntN(5)]
		switch random.IntN(6) {
		case 0, 1:
			d.press(append(modifiers, keys[random.IntN(len(keys))])...)
		case 2, 3:
			d.clickAt(somewhere(), modifiers...)
		case 4:
			d.dragBetween(somewhere(), somewhere(), append(modifiers, engine.MouseLeft)...)
		default:
			d.do(engine.Event{Kind: engine.WheelEvent, Wheel: 2*random.Float32() - 1})
		}
	}
	d.dialog, d.outline.searching = nil, false
	d.press('U')
	equal(t, "triangles", d.Scene.Counts().Triangles, before.Triangles)
	for n := range d.Scene.Root().All() {
		equal(t, n.Name+" is hidden", n.Hidden(), false)
		equal(t, n.Name+" is a ghost", n.Mesh() != nil && len(n.Mesh().Primitives) > 0 && !isSolid(n), false)
	}
	equal(t, "errors", regexp.MustCompile("viewer: saved.*\n").ReplaceAllString(d.errors.String(), ""), warnings)
}
