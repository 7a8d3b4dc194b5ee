module github.com/facet/facet/bench

go 1.26.0

require (
	github.com/facet/facet v0.0.0
	github.com/qmuntal/gltf v0.28.0
	github.com/spf13/pflag v1.1.0
)

replace github.com/facet/facet => ../
