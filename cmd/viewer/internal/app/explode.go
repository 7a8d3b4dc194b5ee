package app

// An exploder is the tool that moves an assembly's parts apart.
type exploder struct {
	*session
	open bool
}

// The factor that the tool starts at, and the one at the end of its slider.
const firstExplosion, widestExplosion = 0.5, 2

func (e *exploder) inUse() bool { return e.open || e.doc.Explode() != 0 }

// set also backs the camera off by as much as the model grows, so that what was in view stays there.
func (e *exploder) set(factor float32) {
	d, before := e.doc, e.doc.Scene.Bounds().Size().Len()
	d.reshape()
	d.SetExplode(factor)
	if growth := d.Scene.Bounds().Size().Len() / before; growth > 0 {
		d.Camera.Position = d.Target.Lerp(d.Camera.Position, growth)
		d.Camera.OrthoHeight, d.Camera.Near, d.Camera.Far = growth*d.Camera.OrthoHeight, 0, 0
	}
}

func (e *exploder) toggle() {
	e.open = !e.inUse()
	if e.open {
		e.set(firstExplosion)
	} else {
		e.set(0)
	}
}

func (e *exploder) card() card {
	if !e.inUse() {
		return nil
	}
	return card{
		heading("Explode", e.toggle),
		slider(e.doc.Explode()/widestExplosion, number(e.doc.Explode()), func(share float32) {
			e.open = true
			e.set(float32(int(100*share*widestExplosion)) / 100)
		}),
	}
}
