package render

import (
	"cmp"
	"math"
)

// Lighting changes the light of whatever is drawn. The zero value changes nothing.
type Lighting struct {
	// Environment, if set, takes the place of the scene's, and of its intensity and rotation.
	Environment *Environment
	// Intensity multiplies the environment's light. Zero means 1.
	Intensity float32
	// Rotation turns the environment further about the up axis, in radians.
	Rotation float32
	// BuiltInRotation turns the built-in environment, if nothing else does.
	BuiltInRotation float32
	// NoLights leaves out the scene's lights, and NoEnvironment puts out the environment's.
	NoLights, NoEnvironment bool
	// Daylight says where a high sun takes the built-in environment's place, in a scene that has no
	// light of its own. Like [Metering], it is for the renderer of package engine.
	Daylight Daylight
}

// Daylight says which pictures are lit by a high sun. It gets into buildings, as the built-in
// environment's lamps do not.
type Daylight uint8

// The choices of daylight.
const (
	NoDaylight Daylight = iota
	// DaylightIndoors lights the pictures whose eye the scene surrounds.
	DaylightIndoors
	DaylightAlways
)

// applyTo returns a frame with its light changed.
func (l Lighting) applyTo(f Frame) Frame {
	if l.Environment != nil {
		f.Environment, f.EnvironmentIntensity, f.EnvironmentRotation = l.Environment, 1, 0
	}
	f.EnvironmentIntensity = cmp.Or(f.EnvironmentIntensity, 1) * cmp.Or(l.Intensity, 1)
	if l.NoEnvironment {
		f.EnvironmentIntensity = math.SmallestNonzeroFloat32
	}
	f.EnvironmentRotation += l.Rotation
	if f.Environment == nil && f.EnvironmentRotation == 0 {
		f.EnvironmentRotation = l.BuiltInRotation
	}
	if l.NoLights {
		f.Lights = nil
	}
	return f
}

// Metering chooses the exposure where [Options].Exposure is zero. Measuring takes a scene, so it is
// the renderer of package engine that does it.
type Metering struct {
	Mode MeteringMode
	// Held, if set, is the exposure to use without measuring. It keeps the frames of a sequence
	// alike, and spares each of them the measuring.
	Held float32
	// Fill strengthens the built-in environment where the metered exposure would leave it less than
	// this share of its light, so that strong lamps do not leave black shadows. An intensity that
	// the scene or [Lighting] sets stays as it is.
	Fill float32
}

// A MeteringMode says which pictures are metered. Each takes in those of the one before, and the
// others have an exposure of 1.
type MeteringMode uint8

// The metering modes.
const (
	// MeterNothing meters no picture.
	MeterNothing MeteringMode = iota
	// MeterBlownOut meters a picture that the scene's lights or environment would blow out. A
	// [LinearImage] cannot be blown out, so this mode leaves it alone.
	MeterBlownOut
	// MeterLightsAndInteriors also meters wherever the scene has lights, which may be in any units,
	// or surrounds the eye, where little of the environment's light gets in.
	MeterLightsAndInteriors
	// MeterEverything meters every picture.
	MeterEverything
)
