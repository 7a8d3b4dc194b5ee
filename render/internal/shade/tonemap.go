package shade

import "github.com/facet/facet/internal/lanes"

// ToneMap is a way to fit light into a display's range.
type ToneMap uint8

// The tone maps.
const (
	Neutral ToneMap = iota
	ACES
	Clip
	// Keep leaves light as it is, for a picture that is itself a source of light.
	Keep
	// Linear is Keep with almost no bound, also on what is unlit. It is slower to sum.
	Linear
)

// brightest bounds the light that a [ColorBuffer] can sum.
const brightest = 1000

// display returns what a light shows as, before sRGB encoding. A NaN shows as black.
func display(light vec3, exposure float32, toneMap ToneMap) vec3 {
	light = clampVector(light.Scale(exposure), 0, lanes.Select(toneMap == Linear, float32(brightestLinear), brightest))
	switch toneMap {
	case Neutral:
		return neutral(light)
	case ACES:
		return clampVector(aces(light), 0, 1)
	case Clip:
		return clampVector(light, 0, 1)
	}
	return light
}

// neutral is the Khronos PBR Neutral tone mapper.
func neutral(c vec3) vec3 {
	const start, desaturation = 0.76, 0.15
	const room = 1 - start
	toe := lanes.Min(least(c), 0.08)
	c = c.Sub(gray(mad(square(toe), -6.25, toe)))
	peak := greatest(c)
	if !lanes.Any(peak > start) {
		return c
	}
	squeezed := 1 - room*room/(peak+(room-start))
	white := 1 - 1/mad(desaturation, peak-squeezed, 1)
	return lanes.Select(peak > start, mixVectors(c.Scale(squeezed/peak), gray(squeezed), white), c)
}

// aces is Stephen Hill's fit of the ACES reference rendering, with the gain that glTF viewers use.
func aces(c vec3) vec3 {
	c = c.Scale(1 / 0.6)
	c = vec3{
		X: filmCurve(dot(c, vec3{X: 0.59719, Y: 0.35458, Z: 0.04823})),
		Y: filmCurve(dot(c, vec3{X: 0.07600, Y: 0.90834, Z: 0.01566})),
		Z: filmCurve(dot(c, vec3{X: 0.02840, Y: 0.13383, Z: 0.83777})),
	}
	return vec3{
		X: dot(c, vec3{X: 1.60475, Y: -0.53108, Z: -0.07367}),
		Y: dot(c, vec3{X: -0.10208, Y: 1.10813, Z: -0.00605}),
		Z: dot(c, vec3{X: -0.00327, Y: -0.07276, Z: 1.07602}),
	}
}

func filmCurve(x float32) float32 {
	return mad(x, x+0.0245786, -0.000090537) / mad(x, mad(x, 0.983729, 0.4329510), 0.238081)
}

// encodeSRGB takes linear light from 0 to 1 to sRGB from 0 to 255. The curved part is a minimax
// polynomial in the square root, good to 0.09 of a step.
func encodeSRGB(x float32) float32 {
	s := lanes.Sqrt(x)
	curved := mad(mad(mad(mad(mad(131.930449, s, -414.088898), s, 518.113963), s, -357.728563), s, 387.083901), s, -10.2283801)
	return lanes.Select(x > 0.0031308, curved, float32(x*(12.92*255)))
}

// encodeSRGBFinely takes linear light from 0 to 1 to sRGB from 0 to 1, good to 16 bits.
func encodeSRGBFinely(x float32) float32 { return lanes.Min(encodeUnbounded(x), 1) }

func encodeUnbounded(x float32) float32 {
	return lanes.Select(x > 0.0031308, mad(exp2(log2(x)*(1/2.4)), 1.055, -0.055), float32(x*12.92))
}

// decodeSRGB takes sRGB from 0 to 1 to linear light.
func decodeSRGB(x float32) float32 {
	return lanes.Select(x > 0.04045, exp2(float32(2.4*log2((x+0.055)/1.055))), x/12.92)
}
