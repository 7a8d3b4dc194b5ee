# make run       open the viewer (ARGS="model.glb --shadows"); with no display, write a PNG
# make test      the tests, on this machine's processor
# make test-all  those, and other instruction sets, the race detector, the window and cross-builds
# make api       check that programs written against the last release still compile, or CHANGELOG.md says why not
# make lint      go vet and golangci-lint
# make generate  remake the SIMD kernels from their Go source
# make pictures  remake docs/images from the built-in scenes, and the window's under Xvfb
# make race      race the viewer against llvmpipe and Embree (see bench/Makefile)
# make dist      release archives, in dist/
#
# Each installs the Debian packages that it needs, or names them where it cannot.

WINDOW_PACKAGES := gcc libc6-dev pkg-config libgl-dev libx11-dev libxrandr-dev libxinerama-dev \
	libxcursor-dev libxi-dev libxxf86vm-dev libgl1-mesa-dri
GOLANGCI_VERSION := v2.15.0
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5

HOST := $(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH)
MODULES := . $(patsubst %/go.mod,%,$(wildcard */go.mod */*/go.mod))
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
GOLANGCI := $(CURDIR)/bin/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
APIDIFF := $(CURDIR)/bin/apidiff-$(APIDIFF_VERSION)/apidiff

# The packages whose results must be the same bytes on every processor.
EXACT = $(shell CGO_ENABLED=0 go list ./... | grep -vE '/(cmd|examples|window|layout)(/|$$)')

# Only Linux can be without a display.
HEADLESS := $(if $(filter linux-%,$(HOST)),$(if $(DISPLAY),,yes))

.PHONY: run viewer test test-all test-native test-race test-purego test-v3 test-arm64 test-window test-builds \
	test-generated generate api api-record lint pictures race dist clean window-packages
.NOTPARALLEL:

run:
ifdef HEADLESS
	@mkdir -p out
	CGO_ENABLED=0 go run ./cmd/viewer --output out/facet.png $(ARGS)
	@echo "There is no display, so the picture is in $(CURDIR)/out/facet.png"
else
	@$(MAKE) --no-print-directory viewer
	bin/viewer $(ARGS)
endif

viewer: window-packages
	CGO_ENABLED=1 go build -o bin/ ./cmd/viewer

window-packages:
	@.ci/need $(WINDOW_PACKAGES)

test: test-native

test-all: test-native test-generated test-builds test-race test-purego test-v3 test-arm64 test-window

# TestNothingIsFused compiles for two other processors, so test-builds runs it.
test-native:
	for module in $(MODULES); do CGO_ENABLED=0 go -C $$module test -skip '^TestNothingIsFused$$' ./... || exit; done

test-race: window-packages
	CGO_ENABLED=1 go test -race -short ./...

test-purego:
	CGO_ENABLED=0 go test -tags purego -short $(EXACT)

# At this level the compiler fuses multiplies and adds wherever the code lets it.
test-v3:
ifeq ($(filter %-amd64,$(HOST)),)
	@echo "skipped: GOAMD64=v3 needs an amd64 host"
else
	CGO_ENABLED=0 GOAMD64=v3 go test -short $(EXACT)
endif

test-arm64:
ifeq ($(HOST),linux-amd64)
	@.ci/need qemu-user
	CGO_ENABLED=0 GOARCH=arm64 go test -exec qemu-aarch64 -short -timeout 60m $(EXACT)
else
	@echo "skipped: arm64 is emulated only on linux-amd64"
endif

test-window: window-packages
	CGO_ENABLED=1 go test ./engine/window ./cmd/viewer
ifeq ($(filter linux-%,$(HOST)),)
	@echo "skipped: the window is driven through Xvfb, on Linux"
else
	@.ci/need xvfb xdotool
	CGO_ENABLED=1 go test -tags xvfb -count 1 -run RealWindow ./cmd/viewer
endif

test-builds:
	for platform in $(PLATFORMS) js-wasm wasip1-wasm; do \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} go build ./... || exit; \
	done
	CGO_ENABLED=0 go test -count 1 -run '^TestNothingIsFused$$' ./internal/layout

# Compares the tree before and after, so that other uncommitted work does not count.
CHECKSUMS = find . -name '*.go' -o -name '*.s' | sort | xargs cksum
test-generated:
	@before=$$($(CHECKSUMS)) && $(MAKE) --no-print-directory generate && [ "$$before" = "$$($(CHECKSUMS))" ] || \
		{ echo "The generated files were not current: run make generate, and commit them." >&2; exit 1; }

generate:
	CGO_ENABLED=0 go generate ./...

# .ci/api.zip records the exported API of the last release. apidiff itself succeeds whatever it finds.
api: $(APIDIFF)
	@CGO_ENABLED=0 $(APIDIFF) -m -incompatible .ci/api.zip $$(go list -m) >bin/breaks.txt 2>&1 || { cat bin/breaks.txt; exit 1; }
	@.ci/unnamed-breaks CHANGELOG.md <bin/breaks.txt

# Run this at a release. -trimpath keeps the machine's folders out of the record.
api-record: $(APIDIFF)
	@.ci/need zip
	CGO_ENABLED=0 GOFLAGS=-trimpath $(APIDIFF) -m -w .ci/api.zip $$(go list -m)
	zip -qd .ci/api.zip '*/internal/*' '*/cmd/*' '*/examples/*'

$(APIDIFF):
	GOBIN=$(@D) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

lint: window-packages $(GOLANGCI)
	for module in $(MODULES); do \
		(cd $$module && go vet -tags xvfb ./... && $(GOLANGCI) run --config $(CURDIR)/.golangci.yml) || exit; \
	done
	CGO_ENABLED=0 GOARCH=arm64 go vet ./...

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

PICTURE = CGO_ENABLED=0 go run ./cmd/viewer --samples 16 --look studio
pictures: window-packages
	@.ci/need xvfb xdotool
	@mkdir -p docs/images
	$(PICTURE) showcase --size 960x540 -o docs/images/showcase.png
	$(PICTURE) materials terrain city --size 480x270 -o 'docs/images/{name}.png'
	$(PICTURE) geometry --size 480x270 --background backdrop -o docs/images/geometry.png
	$(PICTURE) splats --size 640x400 -o docs/images/splats.png
	$(PICTURE) part --size 640x400 --margin 0.06 -o docs/images/part.png
	$(PICTURE) part --size 640x400 --look technical --ortho --view iso --clip 0,0,-1,0 -o docs/images/section.png
	CGO_ENABLED=1 go test -tags xvfb -count 1 -run RealWindowByMouse ./cmd/viewer -picture $(CURDIR)/docs/images/window.png

race:
	@$(MAKE) --no-print-directory -C bench

dist: window-packages
	@.ci/need zip
	rm -rf dist
	for platform in $(PLATFORMS); do .ci/archive "$(VERSION)" $$platform || exit; done
	.ci/archive "$(VERSION)" $(HOST) window

clean:
	rm -rf bin dist out
