// Package fused is what the search for fused instructions must find.
package fused

func Add(a, b, c float32) float32 { return a*b + c }

func Subtract(a, b, c float64) float64 { return c - a*b }
