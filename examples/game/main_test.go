package main

import (
	"image"
	"testing"
	"time"

	"github.com/facet/facet/engine"
)

// play holds keys down for some twentieths of a second, through the loop that the window uses.
func play(t *testing.T, g *game, frames int, keys ...engine.Key) {
	t.Helper()
	script := &engine.Script{Size: image.Pt(32, 18), Frames: make([][]engine.Event, frames), FrameTime: time.Second / 20}
	for _, key := range keys {
		script.Frames[0] = append(script.Frames[0], engine.Event{Kind: engine.PressEvent, Key: key})
	}
	g.renderer.Shadows = false
	if err := engine.Run(t.Context(), script, g.frame); err != nil {
		t.Fatal(err)
	}
}

func TestTheBallSlidesAlongAWallIntoACorner(t *testing.T) {
	g := newGame()
	play(t, g, 30, 'S', 'D')
	if got, want := g.ball.Position(), v3(9.5-radius, 0, 7.5-radius); got.Sub(want).Len() > 0.01 {
		t.Errorf("the ball is at %v, want %v", got, want)
	}
}

func TestRingsAreCollected(t *testing.T) {
	g := newGame()
	g.ball.SetPosition(v3(3, 0, 7))
	if play(t, g, 20, engine.KeyLeft); g.left != 4 || g.scene.Counts().Instances != newGame().scene.Counts().Instances-1 {
		t.Errorf("%d rings are left, want 4", g.left)
	}
}

func TestAGuardSendsTheBallBack(t *testing.T) {
	g := newGame()
	g.ball.SetPosition(v3(4, 0, 3))
	if play(t, g, 40); g.ball.Position() != g.start {
		t.Errorf("the ball is at %v", g.ball.Position())
	}
}
