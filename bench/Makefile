# Races the viewer against Mesa's llvmpipe (frames) and Embree (rays), on Linux.
#
#   make race
#   make race ARGS="model.glb --rounds 5"
#   make race PEERS=conda
#
# The peers come from Debian. PEERS=conda takes newer and faster ones from conda-forge, with micromamba.

PEERS ?= debian
OUT := $(abspath ../bin/race-$(PEERS))
PACKAGES := g++ libtinygltf-dev libglm-dev libstb-dev libegl-dev libgl-dev libopengl-dev
COMPILE = $(CXX) -std=c++17 -O2 -Wall $< -o $@ -ltinygltf

ifeq ($(PEERS),conda)
LIBRARIES := $(OUT)/env/lib
EMBREE = -I$(OUT)/env/include $(LIBRARIES)/libembree4.so -Wl,-rpath,$(LIBRARIES),--allow-shlib-undefined
MESA := --mesa $(OUT)/env
else ifeq ($(PEERS),debian)
PACKAGES += libegl-mesa0 libgl1-mesa-dri libembree-dev
EMBREE = $(if $(wildcard /usr/include/embree4),-lembree4,-DEMBREE3 -lembree3)
else
$(error PEERS must be conda or debian)
endif

.PHONY: race packages

race: $(OUT)/llvmpipe $(OUT)/splats $(OUT)/embree
	CGO_ENABLED=0 go -C .. build -o $(OUT)/viewer ./cmd/viewer
	go build -o $(OUT)/bench .
	cd .. && $(OUT)/bench --programs $(OUT) $(MESA) $(ARGS)

packages:
	@../.ci/need $(PACKAGES)
	@mkdir -p $(OUT)

$(OUT)/env/lib:
	micromamba create -qy -p $(OUT)/env -c conda-forge mesa-llvmpipe=26.2.3 embree=4.4.1

$(OUT)/llvmpipe $(OUT)/splats: $(OUT)/%: peers/%.cpp $(wildcard peers/*.h) | packages $(LIBRARIES)
	$(COMPILE) -lstb -lEGL -lOpenGL

$(OUT)/embree: peers/embree.cpp $(wildcard peers/*.h) | packages $(LIBRARIES)
	$(COMPILE) $(EMBREE)
