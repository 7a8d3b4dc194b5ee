package fmath

// FromSRGB returns the linear light of an sRGB value from 0 to 1.
func FromSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return Pow((v+0.055)/1.055, 2.4)
}
