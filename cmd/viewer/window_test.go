//go:build xvfb && cgo && linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/window"
)

// This makes the test's binary a program that prints its input. Only init has the first thread.
func init() {
	if os.Getenv("FACET_TEST_AS_ECHO") == "" {
		return
	}
	var text string
	var travel float32
	err := window.Run(context.Background(), window.Options{Size: image.Pt(400, 300)}, func(l *engine.Loop) error {
		if text += l.Text; l.Captured {
			travel += l.Motion.X
		}
		if l.Pressed(engine.KeyTab) {
			l.CaptureCursor(!l.Captured)
		}
		right, ahead := l.Steering()
		fmt.Printf("held %c steering %v,%v text %q captured %v cursor %v travel %v\n", l.Held, right, ahead, text, l.Captured, l.Pixel(), travel)
		if l.Idle(engine.Forever); l.Pressed(engine.KeyEscape) {
			l.Quit()
		}
		return nil
	})
	fmt.Println("ended with", err, errors.Is(err, window.ErrUnavailable))
	os.Exit(0)
}

// startEcho starts that program, and returns a function that waits for words in its last line.
func startEcho(t *testing.T) (await func(words string)) {
	name := filepath.Join(t.TempDir(), "printed")
	printed, err := os.Create(name)
	must(t, err)
	defer printed.Close()
	process := viewerProcess(t, "")
	process.Env, process.Stdout = append(process.Env, "FACET_TEST_AS_ECHO=1"), printed
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	return func(words string) {
		t.Helper()
		eventually(t, "it prints "+words, func() bool {
			all := strings.TrimSpace(read(t, name))
			return strings.Contains(all[strings.LastIndex(all, "\n")+1:], words)
		})
	}
}

// startXvfb starts an X server for the test, and returns a function that reads a pixel of its screen.
func startXvfb(t *testing.T) (grab func() func(x, y int) color.NRGBA) {
	dir := t.TempDir()
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1100x640x24", "-fbdir", dir)
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // so that it frees its socket
	said, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	number, err := bufio.NewReader(said).ReadString('\n')
	must(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	return func() func(x, y int) color.NRGBA {
		// The file is in XWD format: a header of big-endian words, a color map, and rows of BGRX.
		xwd := []byte(read(t, filepath.Join(dir, "Xvfb_screen0")))
		word := func(i int) int { return int(binary.BigEndian.Uint32(xwd[4*i:])) }
		pixels, stride := xwd[word(0)+12*word(19):], word(12)
		return func(x, y int) color.NRGBA {
			p := pixels[y*stride+4*x:]
			return color.NRGBA{p[2], p[1], p[0], 255}
		}
	}
}

// eventually waits for something that must come about, however slow the machine.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func xdotool(t *testing.T, line string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "xdotool", strings.Fields(line)...).CombinedOutput()
	if err != nil {
		t.Fatalf("xdotool %s: %v: %s", line, err, out)
	}
	return strings.TrimSpace(string(out))
}

// TestRealWindow drives the window as a user does, and holds what it shows and prints to what the
// same flags give without one.
func TestRealWindow(t *testing.T) {
	inFolder(t)
	grab := startXvfb(t)
	const flags = "card.gltf --size 640x480 --eye 1,1,5 --target 0,0,0 "
	// The overlays keep to the edges.
	shows := func(flags string) func() bool {
		want := decode(t, succeed(t, flags+" -o -"))
		area := want.Bounds().Inset(140)
		return func() bool {
			screen := grab()
			for i := range area.Dx() * area.Dy() {
				if p := area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx())); screen(p.X, p.Y) != pixel(want, p.X, p.Y) {
					return false
				}
			}
			return true
		}
	}
	printed, err := os.Create("printed")
	must(t, err)
	defer printed.Close()
	process := viewerProcess(t, flags+" --look plain")
	process.Stdout, process.Stderr = printed, os.Stderr
	xdotool(t, "mousemove 5 200")
	must(t, process.Start())
	home := shows(flags)
	eventually(t, "the window shows the model", home)

	xdotool(t, "mousemove 300 220 click 1")
	pick := succeed(t, flags+"--pick 300,220")
	eventually(t, "a click prints "+pick, func() bool { return read(t, "printed") == pick })
	eventually(t, "the pick is marked", func() bool { return grab()(300, 220).B > 200 })
	xdotool(t, "mousemove 5 200 key Escape")
	eventually(t, "Esc clears the marks", home)

	for _, gesture := range []string{"mousedown 1 mousemove 60 220 mouseup 1", "mousedown 3 mousemove 60 220 mouseup 3", "click 5", "key h"} {
		xdotool(t, gesture+" mousemove 5 200")
		eventually(t, gesture+" changes the picture", func() bool { return !home() })
		xdotool(t, "key Return key Escape")
		eventually(t, "the picture is back after "+gesture, home)
	}

	xdotool(t, "key 1 key z search --name card.gltf windowsize 700 560")
	const front = "card.gltf --size 700x560 --view front --shading unlit"
	eventually(t, "keys and a new size take effect", shows(front))
	xdotool(t, "key F12")
	want := succeed(t, front+" -o -")
	eventually(t, "the screenshot is saved", func() bool { saved, _ := os.ReadFile("facet-card-001.png"); return string(saved) == want })

	paint := func(color string) {
		must(t, os.WriteFile("card.gltf", []byte(strings.Replace(card("Card"), "[1, 0, 0, 1]", color, 1)), 0o600))
	}
	paint("[0, 1, 0, 1]")
	eventually(t, "the saved file is reloaded", shows(front))

	// The card fills the middle. A drag takes it so far to the right that its left edge passes this pixel.
	xdotool(t, "key t mousemove 350 280 mousedown 1 mousemove 400 280 mousemove 500 280 mouseup 1 key t key Escape mousemove 5 200")
	eventually(t, "the card is moved", func() bool { c := grab()(250, 280); return c.R > c.G/2 })
	paint("[0, 0, 1, 1]")
	eventually(t, "the moved card is reloaded", func() bool { c := grab()(450, 280); return c.B > 200 && c.G < 100 })
	if c := grab()(250, 280); c.R < c.B/2 {
		t.Errorf("the reload has put the card back: %v", c)
	}
	xdotool(t, "key super+z")
	eventually(t, "the move is undone after the reload", shows(front))

	awaitIdle(t, process)

	xdotool(t, "key ctrl+q")
	must(t, process.Wait())
}

var windowPicture = flag.String("picture", "", "where TestRealWindowByMouse saves a picture of the window")

// TestRealWindowByMouse selects, measures, moves and saves with no key, and makes the manual's picture.
func TestRealWindowByMouse(t *testing.T) {
	inFolder(t)
	grab := startXvfb(t)
	printed, err := os.Create("printed")
	must(t, err)
	defer printed.Close()
	process := viewerProcess(t, "showcase --size 1100x640 --look studio")
	process.Stdout, process.Stderr = printed, os.Stderr
	must(t, process.Start())
	eventually(t, "the toolbar shows", func() bool { return grab()(550, 11) == color.NRGBA{31, 34, 41, 255} })
	click := func(places ...string) {
		for _, place := range places {
			xdotool(t, "mousemove "+place+" click 1")
		}
	}
	const save, outline, measure, move = "325 27", "475 27", "565 27", "595 27"
	click(outline, measure, "360 370", "645 410", measure, "615 175")
	xdotool(t, "mousemove "+measure)
	eventually(t, "all is printed", func() bool { return strings.Count(read(t, "printed"), "\n") == 4 })
	if all := read(t, "printed"); !strings.Contains(all, `"nodes":["Gold pawn","Gold pawn"]`) {
		t.Errorf("the window printed %s", all)
	}
	awaitIdle(t, process)
	if *windowPicture != "" {
		screen, img, file := grab(), image.NewNRGBA(image.Rect(0, 0, 1100, 640)), new(bytes.Buffer)
		for i := range len(img.Pix) / 4 {
			img.SetNRGBA(i%1100, i/1100, screen(i%1100, i/1100))
		}
		must(t, png.Encode(file, img))
		must(t, os.WriteFile(*windowPicture, file.Bytes(), 0o644))
	}

	click(move)
	xdotool(t, "mousemove 645 410 mousedown 1 mousemove 600 410 mousemove 560 410 mouseup 1")
	click(save, "680 495")
	eventually(t, "the model is saved", func() bool { _, err := os.Stat("showcase-edited.glb"); return err == nil })
	xdotool(t, "key ctrl+q") // which has nothing left to ask
	must(t, process.Wait())
}

func awaitIdle(t *testing.T, process *exec.Cmd) {
	busy := func() []string {
		return strings.Fields(read(t, fmt.Sprintf("/proc/%d/stat", process.Process.Pid)))[13:15]
	}
	eventually(t, "the viewer uses no processor time for two seconds", func() bool {
		before := busy()
		time.Sleep(2 * time.Second)
		return fmt.Sprint(busy()) == fmt.Sprint(before)
	})
}

func TestRealWindowWithNoDisplayPointsToOutput(t *testing.T) {
	t.Setenv("DISPLAY", "")
	process := viewerProcess(t, "")
	if said, _ := process.CombinedOutput(); process.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "--output") {
		t.Errorf("%v: %s", process.ProcessState, said)
	}
}

func TestRealWindowWithAFrenchKeyboardAndACapturedCursor(t *testing.T) {
	startXvfb(t)
	xdotool(t, "mousemove 50 60 key Shift_L") // the first key brings up the keyboard that xdotool uses
	must(t, exec.CommandContext(t.Context(), "setxkbmap", "fr").Run())
	await := startEcho(t)
	await("cursor (50,60)")
	xdotool(t, "keydown z keydown q")
	await("held [Z Q] steering -1,1")
	xdotool(t, "keyup z keyup q key eacute key shift+a")
	await(`éA" captured`)

	xdotool(t, "key Tab")
	await("captured true cursor (200,150) travel 0")
	for i := 1; i <= 12; i++ { // farther than the screen is wide
		xdotool(t, "mousemove_relative 100 0")
		await(fmt.Sprint("cursor (200,150) travel ", 100*i))
	}
	xdotool(t, "key Tab")
	await("captured false cursor (50,60) travel 1200")
	xdotool(t, "key Escape")
	await("ended with <nil>")
}

func TestRealWindowOnDriversThatLackSomething(t *testing.T) {
	startXvfb(t)
	for version, want := range map[string]string{"3.1": "it needs OpenGL 4.1", "3.2": "captured false"} {
		t.Run(version, func(t *testing.T) {
			t.Setenv("MESA_GL_VERSION_OVERRIDE", version)
			startEcho(t)(want)
		})
	}
	// This hides all pixel formats of the real driver from GLFW, which looks its functions up by name.
	driver := filepath.Join(t.TempDir(), "driver.so")
	cc := exec.CommandContext(t.Context(), "cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", driver, "-xc", "-")
	cc.Stdin = strings.NewReader(`#include <dlfcn.h>
		#include <string.h>
		static int useless(void *display, void *format, int attribute, int *value) { return *value = 0; }
		void *dlsym(void *library, const char *name) {
			void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
			return strcmp(name, "glXGetFBConfigAttrib") ? real(library, name) : useless;
		}`)
	must(t, cc.Run())
	t.Setenv("LD_PRELOAD", driver)
	startEcho(t)("Failed to find a suitable GLXFBConfig true")
}
