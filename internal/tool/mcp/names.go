package mcp

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"
)

// maxNameBytes is the longest name that every model service takes.
const maxNameBytes = 64

// offeredName is SERVER__TOOL in the characters that every model service takes.
func offeredName(server, name string) string {
	safe := strings.Map(func(r rune) rune {
		if r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, server+"__"+name)
	if safe[0] == '-' || unicode.IsDigit(rune(safe[0])) {
		safe = "_" + safe
	}
	if len(safe) > maxNameBytes {
		return withChecksum(safe, server, name)
	}
	return safe
}

// withChecksum tells apart two tools whose safe names are the same.
func withChecksum(safe, server, name string) string {
	suffix := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(server+"\x00"+name)))
	return clip(safe, maxNameBytes-len(suffix)) + suffix
}
