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

// A player runs the model's clip, or turns the camera around it.
type player struct {
	*session
	navigator *navigator
	playing   bool
}

// update moves the animation on, and in an orbit the turntable.
func (p *player) update() {
	if p.playing {
		p.advance(p.in.Elapsed)
		p.again(0)
	}
}

func (p *player) advance(seconds float32) {
	if p.doc.Clip != nil {
		p.doc.reshape()
		if length := float64(p.doc.Clip.Duration()); length > 0 {
			t := float64(p.doc.Time + seconds)
			p.doc.Time = float32(t - length*math.Floor(t/length))
		}
		p.doc.Pose(0)
	}
	if p.navigator.mode == orbiting && (p.doc.Turntable || p.doc.Clip == nil) {
		p.doc.Shot = p.doc.Turned(p.doc.Scene.Up, seconds/turnTime)
	}
}

func (p *player) toggle() {
	p.needClip()
	p.playing = !p.playing
}

func (p *player) step(frames float32) {
	p.needClip()
	p.playing = false
	p.advance(frames * stepTime)
}

// needClip leaves the rest pose for the first clip, if there is one.
func (p *player) needClip() {
	if p.doc.Clip == nil && len(p.doc.Scene.Animations) > 0 {
		p.doc.Clip = p.doc.Scene.Animations[0]
	}
}

// nextClip goes through the clips, and then back to the rest pose.
func (p *player) nextClip() {
	clips := p.doc.Scene.Animations
	if len(clips) == 0 {
		p.say("The model has no animations")
		return
	}
	p.doc.reshape()
	p.doc.Rearrange(p.doc.Scene.ResetPose)
	next := p.doc.clipIndex() + 1
	p.doc.Clip, p.doc.Time, p.playing = nil, 0, next < len(clips)
	if p.playing {
		p.doc.Clip = clips[next]
	}
}

// clipIndex is -1 in the rest pose.
func (d *document) clipIndex() int { return slices.Index(d.Scene.Animations, d.Clip) }

func (p *player) card() card {
	d := p.doc
	if d.Clip == nil {
		return nil
	}
	name, length := cmp.Or(d.Clip.Name, fmt.Sprint("Clip ", d.clipIndex())), d.Clip.Duration()
	return card{
		heading(brief(name, 60), nil),
		slider(d.Time/cmp.Or(length, 1), fmt.Sprintf("%.2f s", d.Time), func(share float32) {
			p.doc.reshape()
			p.doc.Time, p.playing = share*length, false
			p.doc.Pose(0)
		}),
		{Parts: card{button("Play", p.playing, p.toggle), button("Next clip", false, p.nextClip)}},
	}
}

// resume takes the animation up, from the rest pose, where an older version of the model left it.
func (d *document) resume(old *document) {
	d.Clip, d.Time = nil, old.Time
	if i := old.clipIndex(); i >= 0 && i < len(d.Scene.Animations) {
		d.Clip = d.Scene.Animations[i]
	}
	d.Pose(0)
}
