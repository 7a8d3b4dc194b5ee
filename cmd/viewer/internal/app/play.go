package app

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	stepTime = 1.0 / 30
	turnTime = 12 // seconds for a turntable's turn
)

// play moves the animation and the turntable on.
func (a *app) play() {
	if a.playing {
		a.advance(a.in.Elapsed)
		a.again(0)
	}
}

func (a *app) advance(seconds float32) {
	if a.Clip != nil {
		a.reshape()
		if length := float64(a.Clip.Duration()); length > 0 {
			t := float64(a.Time + seconds)
			a.Time = float32(t - length*math.Floor(t/length))
		}
		a.Pose(0)
	}
	if a.mode == orbiting && (a.Turntable || a.Clip == nil) {
		a.Shot = a.Turned(a.Scene.Up, seconds/turnTime)
	}
}

func (a *app) togglePlay() {
	a.needClip()
	a.playing = !a.playing
}

func (a *app) step(frames float32) {
	a.needClip()
	a.playing = false
	a.advance(frames * stepTime)
}

// needClip leaves the rest pose for the first clip, if there is one.
func (a *app) needClip() {
	if a.Clip == nil && len(a.Scene.Animations) > 0 {
		a.Clip = a.Scene.Animations[0]
	}
}

// nextClip goes through the clips, and then back to the rest pose.
func (a *app) nextClip() {
	clips := a.Scene.Animations
	if len(clips) == 0 {
		a.say("The model has no animations")
		return
	}
	a.reshape()
	a.Scene.ResetPose()
	next := a.clipIndex() + 1
	a.Clip, a.Time, a.playing = nil, 0, next < len(clips)
	if a.playing {
		a.Clip = clips[next]
	}
}

// clipIndex is -1 in the rest pose.
func (d *document) clipIndex() int { return slices.Index(d.Scene.Animations, d.Clip) }

func (d *document) clipName() string { return cmp.Or(d.Clip.Name, fmt.Sprint("Clip ", d.clipIndex())) }

// resume takes the animation up, from the rest pose, where an older version of the model left it.
func (d *document) resume(old *document) {
	d.Clip, d.Time, d.playing = nil, old.Time, old.playing
	if i := old.clipIndex(); i >= 0 && i < len(d.Scene.Animations) {
		d.Clip = d.Scene.Animations[i]
	}
	d.Pose(0)
}
