// Package toolname makes the names of tools that every model server takes: [A-Za-z_][A-Za-z0-9_-]{0,63}.
package toolname

import (
	"strings"

	"lull/internal/clip"
)

// MaxBytes is the length of the longest name.
const MaxBytes = 64

// Safe respells a name, and cuts it to MaxBytes.
func Safe(name string) string { return clip.End(Respell(name), MaxBytes) }

// Respell mends the characters of a name, whatever its length.
func Respell(name string) string {
	name = strings.Map(func(r rune) rune {
		if Allows(r) {
			return r
		}
		return '_'
	}, name)
	if name == "" || strings.ContainsAny(name[:1], "-0123456789") {
		return "_" + name
	}
	return name
}

// Allows reports whether a name may hold the character.
func Allows(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}
