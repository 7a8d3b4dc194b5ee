module github.com/facet/facet/internal/lanegen

go 1.26.0
