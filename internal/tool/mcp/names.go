package mcp

import (
	"fmt"
	"hash/crc32"
	"strings"

	"lull/internal/clip"
	"lull/internal/toolname"
)

// offeredName is SERVER__TOOL in the characters that every model service takes.
func offeredName(server, name string) string {
	safe := toolname.Respell(server + "__" + name)
	if len(safe) > toolname.MaxBytes {
		return withChecksum(safe, server, name)
	}
	return safe
}

// withChecksum tells apart two tools whose safe names are the same.
func withChecksum(safe, server, name string) string {
	suffix := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(server+"\x00"+name)))
	return clip.End(safe, toolname.MaxBytes-len(suffix)) + suffix
}

// mayOffer reports whether an offered name could be one of a server's.
func mayOffer(server, offered string) bool {
	const surelyKept = toolname.MaxBytes / 2 // a checksum takes the place of a long name's end
	return strings.HasPrefix(offered, clip.End(toolname.Respell(server+"__"), surelyKept))
}
