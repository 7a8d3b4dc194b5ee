package pipeline

import (
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A Shader is a program's own way to find the light and the alpha of a batch.
type Shader interface{ Run(c *ShaderCall) }

// A ShaderCall is a batch with its surfaces filled in, and all that is needed to light it.
type ShaderCall struct {
	Batch    *shade.Batch
	Scene    *shade.Scene
	Material *shade.Material
	Mesh     *shade.Mesh
	Item     *Item
	// Lit is false during an alpha test, whose scene may have no light.
	Lit bool
	// Eye is what the batch's positions are measured from.
	Eye math3d.Vec3
	// Tile is where the batch's fragments are.
	Tile *raster.Tile
	// Scratch is the shader's to keep from one call of a worker to the next.
	Scratch any

	tile tile
}

// Sample fills the batch's slots from further inputs.
func (c *ShaderCall) Sample(inputs *prepared.Inputs) {
	c.Batch.Sample(&c.tile.linked(c.Item, inputs).Material, false)
}

func (t tile) runShader(it *Item, shader Shader, m *shade.Material, lit bool) {
	t.call = ShaderCall{
		Batch: &t.batch, Scene: &t.pass.scene, Material: m, Mesh: &t.mesh, Item: it, Lit: lit,
		Eye: t.pass.camera.Eye, Tile: &t.raster, Scratch: t.call.Scratch, tile: t,
	}
	shader.Run(&t.call)
	t.call = ShaderCall{Scratch: t.call.Scratch}
}
