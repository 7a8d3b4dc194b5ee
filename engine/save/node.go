package save

import (
	"cmp"
	"math"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

const visibility = "KHR_node_visibility"

// A need is what the rest of the scene has of a node.
type need struct {
	holdsJoint   bool // it is one, or is above one
	moved, shown bool // by a clip
}

func (w *writer) findNeeds() {
	for _, clip := range w.scene.Animations {
		for _, c := range clip.Channels {
			if c.Node == nil {
				continue
			}
			if t, ok := c.Node.Data.(schema.Target); ok {
				w.targets[t.Item] = append(w.targets[t.Item], t)
			}
			n := w.needs[c.Node]
			n.moved, n.shown = n.moved || c.Path <= engine.ScalePath, n.shown || c.Path == engine.VisiblePath
			w.needs[c.Node] = n
		}
	}
	for n := range w.scene.Root().All() {
		if n.Skin() == nil {
			continue
		}
		for _, joint := range n.Skin().Joints {
			for ; joint != nil && !w.needs[joint].holdsJoint; joint = joint.Parent() {
				needed := w.needs[joint]
				needed.holdsJoint = true
				w.needs[joint] = needed
			}
		}
	}
}

// addScene adds the nodes. The root is one only if it does more than hold its children.
func (w *writer) addScene() {
	root, scene := w.scene.Root(), new(gltf.Scene)
	if len(root.Extras) > 0 {
		scene.Extras = root.Extras
	}
	plain := root.Matrix() == math3d.Identity() && root.Mesh() == nil && root.Light() == nil && root.Camera() == nil && !root.Hidden() && !root.Helper()
	if need := w.needs[root]; plain && !need.moved && !need.shown && !w.isJoint(root) {
		for child := range root.Children() {
			scene.Nodes = w.addNode(scene.Nodes, child, root.Tint(), false)
		}
	} else {
		scene.Nodes = w.addNode(nil, root, render.Color{}, false)
	}
	if turn := w.upright(math3d.V3(0, 1, 0)); turn != math3d.Identity() {
		upright := &gltf.Node{Children: scene.Nodes}
		copy(upright.Matrix[:], widen(turn[:]))
		scene.Nodes = []int{add(&w.doc.Nodes, upright)}
	}
	w.doc.Scene = new(add(&w.doc.Scenes, scene))
	for n := range root.All() {
		if i, ok := w.nodes[n]; ok && n.Skin() != nil && w.doc.Nodes[i].Mesh != nil {
			w.bindSkin(n, w.doc.Nodes[i])
		}
	}
}

// isJoint reports whether a skin needs the root: as a joint, or as the one node above all its joints.
func (w *writer) isJoint(root *engine.Node) bool {
	top := func(n *engine.Node) *engine.Node {
		for n != nil && n != root && n.Parent() != root {
			n = n.Parent()
		}
		return n
	}
	for n := range root.All() {
		if s := n.Skin(); s != nil && slices.ContainsFunc(s.Joints, func(joint *engine.Node) bool { return joint == root || top(joint) != top(s.Joints[0]) }) {
			return true
		}
	}
	return false
}

// addNode adds a node and all below it, and appends it to its siblings. A bare node is below one that
// is left out, and is there only if it holds a joint.
func (w *writer) addNode(siblings []int, n *engine.Node, tint render.Color, bare bool) []int {
	need := w.needs[n]
	bare = bare || n.Helper() || w.OnlyVisible && n.Hidden() && !need.shown
	if bare && !need.holdsJoint || w.ctx.Err() != nil {
		return siblings
	}
	out := &gltf.Node{Name: n.Name}
	if len(n.Extras) > 0 && n != w.scene.Root() {
		out.Extras = n.Extras
	}
	w.nodes[n], tint = add(&w.doc.Nodes, out), tint.Tinted(n.Tint())
	siblings = append(siblings, w.place(n, out))
	if !bare {
		w.furnish(n, out, tint)
	}
	for child := range n.Children() {
		out.Children = w.addNode(out.Children, child, tint, bare)
	}
	return siblings
}

func (w *writer) furnish(n *engine.Node, out *gltf.Node, tint render.Color) {
	if n.Hidden() || w.needs[n].shown {
		w.extend(&out.Extensions, visibility, object{"visible": !n.Hidden()})
	}
	if n.Mesh() != nil {
		out.Mesh = w.addMesh(n, tint)
	}
	if targets := w.targetsOf(out); targets > 0 && len(n.Weights()) > 0 {
		out.Weights = make([]float64, targets)
		copy(out.Weights, widen(n.Weights()))
	}
	if n.Shadowless() || n.Light() != nil && n.Light().Shadowless {
		w.warn("what is shadowless will cast shadows")
	}
	if l := n.Light(); l != nil {
		w.extend(&out.Extensions, schema.Punctual, object{"light": w.once(l, func() int { return add(&w.lights, light(l)) })})
	}
	if c := n.Camera(); c != nil {
		holder := out
		if c.Position != (math3d.Vec3{}) || c.Rotation.Normalize() != (math3d.Quat{W: 1}) {
			holder = &gltf.Node{Name: n.Name}
			setTransform(holder, c.Position, c.Rotation, math3d.V3(1, 1, 1))
			out.Children = append(out.Children, add(&w.doc.Nodes, holder))
		}
		holder.Camera = new(w.once(c, func() int { return add(&w.doc.Cameras, w.camera(c)) }))
	}
}

// once returns the index of a light or a camera, which build makes only the first time.
func (w *writer) once(item any, build func() int) int {
	if w.indices[item] == nil {
		w.indices[item] = []int{build()}
	}
	return w.indices[item][0]
}

// targetsOf returns how many morph targets a node's mesh has.
func (w *writer) targetsOf(n *gltf.Node) int {
	if n.Mesh == nil {
		return 0
	}
	return len(w.doc.Meshes[*n.Mesh].Primitives[0].Targets)
}

func (w *writer) bindSkin(n *engine.Node, out *gltf.Node) {
	skin := n.Skin()
	isBound := func(p *gltf.Primitive) bool {
		_, ok := p.Attributes[gltf.JOINTS_0]
		return ok
	}
	if len(skin.Joints) == 0 || !slices.ContainsFunc(w.doc.Meshes[*out.Mesh].Primitives, isBound) {
		return
	}
	out.Skin = w.skins.get(skin, func() *int {
		binds, joints := slices.Repeat([]math3d.Mat4{math3d.Identity()}, len(skin.Joints)), make([]int, len(skin.Joints))
		copy(binds, skin.InverseBinds)
		for k, joint := range skin.Joints {
			var ok bool
			if joints[k], ok = w.nodes[joint]; !ok {
				w.warn("the skin of node %q is not saved: it has a joint outside the scene", n.Name)
				return nil
			}
		}
		return new(add(&w.doc.Skins, &gltf.Skin{Joints: joints, InverseBindMatrices: new(w.addFloats(floatsOf(binds), 16, gltf.TargetNone))}))
	})
}

var lightTypes = map[render.LightKind]string{render.DirectionalLight: "directional", render.PointLight: "point", render.SpotLight: "spot"}

func light(l *render.Light) object {
	c := cmp.Or(l.Color, white)
	excess := max(schema.Brightest(c), 1) // glTF's colors end at 1
	out := object{
		"type": lightTypes[l.Kind], "intensity": max(finite(float32(l.Intensity*excess)), 0),
		"color": []float32{unit(c.R / excess), unit(c.G / excess), unit(c.B / excess)},
	}
	if l.Kind != render.DirectionalLight && finite(l.Range) > 0 {
		out["range"] = l.Range
	}
	if l.Kind == render.SpotLight {
		const narrowest, widest = 1e-6, 1.5707963 // the inner cone must be less than the outer
		outer := min(max(cmp.Or(finite(l.OuterCone), max(math.Pi/4, finite(l.InnerCone))), narrowest), widest)
		out["spot"] = object{"outerConeAngle": outer, "innerConeAngle": min(max(finite(l.InnerCone), 0), outer-narrowest)}
	}
	return out
}

func (w *writer) camera(c *engine.Camera) *gltf.Camera {
	if c.Intrinsics != (engine.Intrinsics{}) {
		w.warn("the intrinsics of camera %q are not saved", c.Name)
	}
	// glTF needs limits that a Camera may leave to follow the scene.
	size := cmp.Or(float64(max(finite(w.scene.Bounds().Size().Len()), 0)), 1)
	near, far, aspect := float64(finite(c.Near)), float64(finite(c.Far)), float64(finite(c.MinAspect))
	if height := float64(c.OrthoHeight) / 2; height > 0 {
		return &gltf.Camera{Name: c.Name, Orthographic: &gltf.Orthographic{
			Xmag: height * cmp.Or(aspect, 1), Ymag: height, Znear: max(near, 0), Zfar: cmp.Or(far, near+float64(1e3*size)),
		}}
	}
	lens := &gltf.Perspective{Yfov: cmp.Or(float64(c.FOV), math.Pi/4), Znear: cmp.Or(near, size/1e4)}
	if far > lens.Znear {
		lens.Zfar = &far
	}
	if aspect > 0 {
		lens.AspectRatio = &aspect
	}
	return &gltf.Camera{Name: c.Name, Perspective: lens}
}
