// Editor rearranges a model, and saves it as a GLB file. Click on a part, and drag the gizmo's handles.
//
//	go run ./examples/editor model.glb edited.glb
package main

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"log"
	"os"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/engine/save"
	"github.com/facet/facet/engine/window"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: editor MODEL OUTPUT.glb")
	}
	scene, err := load.File(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	e, err := newEditor(scene, os.Args[2])
	if err == nil {
		err = window.Run(context.Background(), window.Options{Title: "Editor"}, e.frame)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type editor struct {
	scene           *engine.Scene
	output, status  string
	camera, above   engine.Camera
	orbit           *engine.Orbit
	view, minimap   engine.Renderer
	gizmo, selected *engine.Node
	grip            *math3d.Line3 // the axis that is being dragged along, from the point that is held
}

func newEditor(scene *engine.Scene, output string) (*editor, error) {
	e := &editor{scene: scene, output: output, camera: engine.Frame(scene), orbit: engine.NewOrbit(scene), gizmo: engine.NewNode("Gizmo", nil)}
	e.above.LookAt(scene.Up.Neg(), math3d.V3(0, 1, -1))
	e.minimap.Omit = []*engine.Node{e.gizmo}
	e.gizmo.SetHelper(true)
	rod := engine.NewCylinder(0.05, 0.05, 1, 12, &render.Material{BaseColor: render.RGB(1, 1, 1), Unlit: true, DepthOffset: 1})
	for _, axis := range []math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		handle := engine.NewNode("Handle", rod)
		handle.Data = axis
		handle.SetTint(render.RGB(axis.X, axis.Y, axis.Z))
		handle.SetPosition(axis.Scale(0.5))
		handle.SetRotation(math3d.Upright(axis))
		if err := e.gizmo.Add(handle); err != nil {
			return nil, err
		}
	}
	return e, scene.Add(e.gizmo)
}

func (e *editor) frame(l *engine.Loop) error {
	ray := e.camera.RayAt(l.Cursor, l.Bounds())
	if !e.drag(l, ray) {
		e.orbit.Update(&e.camera, &l.Input)
		if err := e.edit(l, ray); err != nil {
			e.status = err.Error()
		}
	}
	l.Idle(engine.Forever)
	return e.draw(l)
}

// drag moves the selection along a handle of the gizmo, and reports whether one is held.
func (e *editor) drag(l *engine.Loop, ray engine.Ray) bool {
	if l.Pressed(engine.MouseLeft) {
		if hit, ok := e.scene.Raycast(ray, engine.Filter{Helpers: true, Accept: e.gizmo.Contains}); ok {
			e.grip = &math3d.Line3{Origin: hit.Point, Direction: hit.Node.Data.(math3d.Vec3)}
		}
	}
	if e.grip == nil {
		return false
	}
	along, _, crosses := e.grip.ClosestToLine(ray.Line())
	if parentFromWorld, ok := e.selected.Parent().WorldMatrix().Inverse(); ok && crosses {
		e.selected.SetPosition(e.selected.Position().Add(parentFromWorld.Vector(e.grip.Direction.Scale(along))))
		e.grip.Origin = e.grip.At(along)
	}
	if !l.Down(engine.MouseLeft) {
		e.grip = nil
	}
	return true
}

func (e *editor) edit(l *engine.Loop, ray engine.Ray) error {
	pointed, _ := e.scene.Pick(ray)
	switch n := e.selected; {
	case l.Clicks > 0:
		e.selected, e.status = pointed.Node, ""
		if pointed.Node != nil {
			e.status = fmt.Sprintf("%s %s", pointed.Node.Name, pointed.Node.Extras)
		}
	case l.Pressed(engine.KeyS):
		warnings, err := save.File(e.output, e.scene)
		e.status = fmt.Sprint("Saved ", e.output, " ", warnings)
		return err
	case n == nil:
	case l.Pressed(engine.KeyD):
		e.selected = n.Clone()
		return n.Parent().Insert(slices.Index(slices.Collect(n.Parent().Children()), n)+1, e.selected)
	case l.Pressed(engine.KeyP) && pointed.Node != nil:
		return pointed.Node.Attach(n)
	case l.Pressed(engine.KeyX):
		n.Remove()
		e.selected = nil
	}
	return nil
}

func (e *editor) draw(l *engine.Loop) error {
	e.gizmo.SetHidden(e.selected == nil)
	if n := e.selected; n != nil {
		defer n.SetTint(n.Tint()) // so that the highlight is never copied or saved
		n.SetTint(render.RGB(1, 0.6, 0.2))
		center := n.Bounds().Center()
		e.gizmo.SetPosition(center)
		e.gizmo.SetScale(math3d.V3(1, 1, 1).Scale(center.Sub(e.camera.Position).Len() / 8))
	}
	ctx, canvas := context.Background(), l.Canvas()
	if err := e.view.Render(ctx, canvas, e.scene, e.camera); err != nil {
		return err
	}
	text := "D duplicates, X deletes, P parents to the part under the cursor, S saves\n" + e.status
	engine.Text{Size: 14 * l.Scale, Background: color.Black}.Draw(canvas, image.Pt(8, 8), text)
	corner := canvas.SubImage(image.Rectangle{Min: l.Size.Mul(3).Div(4), Max: l.Size}).(*image.NRGBA)
	e.above.FitScene(e.scene)
	return e.minimap.Render(ctx, corner, e.scene, e.above)
}
