// Game is a maze. Roll the ball with WASD or the arrows, collect the rings, and dodge the guards.
//
//	go run ./examples/game
package main

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/window"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// The maze has walls (#), rings (o), guards (G) and the ball (B).
var maze = []string{
	"###############",
	"#o    #     #o#",
	"# ### # ### # #",
	"#    G        #",
	"### ## o ## ###",
	"#        G    #",
	"# ### ### ### #",
	"#o  #  B  #  o#",
	"###############",
}

const radius = 0.3 // of the ball

var v3, up = math3d.V3, math3d.V3(0, 1, 0)

type game struct {
	scene                      *engine.Scene
	walls, rings, guards, ball *engine.Node
	start, velocity            math3d.Vec3
	left                       int // rings
	renderer                   engine.Renderer
}

func main() {
	if err := window.Run(context.Background(), window.Options{Title: "Maze"}, newGame().frame); err != nil {
		log.Fatal(err)
	}
}

func newGame() *game {
	g := &game{scene: engine.NewScene(), renderer: engine.Renderer{Options: render.Options{Shadows: true}}}
	add := func(parent *engine.Node, name string, mesh *render.Mesh, at math3d.Vec3) *engine.Node {
		n := engine.NewNode(name, mesh)
		n.SetPosition(at)
		_ = parent.Add(n) // only a nil node or a cycle is refused
		return n
	}
	paint := func(r, g, b, metallic float32) *render.Material {
		return &render.Material{BaseColor: render.RGB(r, g, b), Metallic: metallic, Roughness: 0.35}
	}
	root, origin := g.scene.Root(), v3(0, 0, 0)
	add(root, "Floor", engine.NewPlane(15, 9, paint(0.5, 0.47, 0.4, 0)), v3(7, -radius, 4))
	g.walls, g.rings, g.guards = add(root, "Walls", nil, origin), add(root, "Rings", nil, origin), add(root, "Guards", nil, origin)

	wall := engine.NewBox(v3(1, 2*radius, 1), paint(0.04, 0.14, 0.25, 0))
	ring := engine.NewTorus(0.22, 0.07, 32, paint(1, 0.65, 0.15, 1))
	guard := engine.NewCylinder(0.35, 0.1, 2*radius, 32, paint(0.8, 0.03, 0.03, 0))
	for z, row := range maze {
		for x, cell := range row {
			switch at := v3(float32(x), 0, float32(z)); cell {
			case '#':
				add(g.walls, "Wall", wall, at)
			case 'o':
				add(g.rings, "Ring", ring, at)
				g.left++
			case 'G':
				add(g.guards, "Guard", guard, at)
			case 'B':
				g.ball, g.start = add(root, "Ball", engine.NewSphere(radius, 32, paint(0.05, 0.7, 0.3, 0)), at), at
			}
		}
	}
	return g
}

func (g *game) frame(l *engine.Loop) error {
	if l.Pressed(engine.KeyEscape) {
		l.Quit()
	}
	if l.Pressed(engine.KeyEnter) {
		*g = *newGame()
	}
	g.animate(l.Time)
	g.roll(&l.Input)
	g.collide()
	return g.draw(l)
}

func (g *game) animate(time float64) {
	for ring := range g.rings.Children() {
		ring.SetRotation(math3d.Euler(float32(2*time), math.Pi/2, 0))
	}
	for guard := range g.guards.Children() {
		at := guard.Position()
		at.X = 7 + 6*float32(math.Sin(0.5*time+float64(at.Z)))
		guard.SetPosition(at)
	}
}

// roll moves the ball, which slides along the walls and loses its speed toward them.
func (g *game) roll(in *engine.Input) {
	elapsed := min(in.Elapsed, 0.1) // so that a stall does not become a leap
	if elapsed == 0 {
		return
	}
	push := v3(in.Axis('A', 'D')+in.Axis(engine.KeyLeft, engine.KeyRight), 0, in.Axis('W', 'S')+in.Axis(engine.KeyUp, engine.KeyDown))
	g.velocity = g.velocity.Lerp(push.Normalize().Scale(5), 6*elapsed)
	at := g.ball.Position()
	moved := g.scene.Slide(math3d.Capsule{A: at, B: at, Radius: radius}, g.velocity.Scale(elapsed), engine.Filter{Accept: g.walls.Contains})
	moved.Y = 0
	g.ball.SetPosition(at.Add(moved))
	g.velocity = moved.Scale(1 / elapsed)
}

func (g *game) collide() {
	for _, n := range g.scene.InSphere(math3d.Sphere{Center: g.ball.Position(), Radius: radius}, engine.Filter{}) {
		switch n.Parent() {
		case g.rings:
			n.Remove()
			g.left--
		case g.guards:
			g.ball.SetPosition(g.start)
			g.velocity = math3d.Vec3{}
		}
	}
}

func (g *game) draw(l *engine.Loop) error {
	target := v3(7, 0, 4).Lerp(g.ball.Position(), 0.2)
	camera := engine.Camera{Position: target.Add(v3(0, 12, 6)), MinAspect: 1.7}
	camera.LookAt(target, up)
	if err := g.renderer.Render(context.Background(), l.Canvas(), g.scene, camera); err != nil {
		return err
	}
	status := fmt.Sprintf("Rings left: %d", g.left)
	if g.left == 0 {
		status = "You win! Enter plays again."
	}
	engine.Text{Size: 20 * l.Scale, Background: color.Black}.Draw(l.Canvas(), image.Pt(12, 12), status)
	return nil
}
