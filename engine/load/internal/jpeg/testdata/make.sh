#!/bin/sh
# Makes this folder's pictures with cjpeg, of libjpeg-turbo, from a pattern of ramps and noise.
set -e
cd "$(dirname "$0")"
encode() {
	name=$1
	shift
	awk 'BEGIN {
		print "P3 43 27 255"
		for (y = 0; y < 27; y++) for (x = 0; x < 43; x++) print 6 * x, (x < 20 ? 9 * y : (x * x * 37 + y * y * x * 11) % 256), (x + y) % 9 < 4 ? 255 : 0
	}' | cjpeg "$@" >"$name.jpg"
}
for sample in 1x1 2x1 1x2 2x2 4x1 4x2; do
	encode "baseline-$sample" -sample $sample -optimize -quality 60
done
encode baseline-restarts -restart 2B
encode extended -quality 3 -optimize
encode gray -grayscale -sample 2x2 -optimize
encode progressive-1x1 -progressive -sample 1x1 -quality 98
encode progressive-2x2 -progressive -sample 2x2
encode progressive-gray -progressive -grayscale
encode progressive-restarts -progressive -sample 1x1 -restart 5B
encode rare-rgb -rgb -optimize -quality 30
encode rare-chroma -sample 2x2,2x1,2x1 -optimize -quality 30
