package document

import (
	"encoding/binary"
	"io"
	"strings"

	"lull/internal/document/fault"
)

// identifyRecording knows sound files, and the videos and pictures that share their containers.
func identifyRecording(source *io.SectionReader, head string) (kind, error) {
	at := func(offset int, signatures ...string) bool {
		return len(head) > offset && startsWithAny(head[offset:], signatures...)
	}
	soundUnless := func(video bool, extension string) (kind, error) {
		if video {
			return kind{}, fault.Video
		}
		return kind{sound, extension}, nil
	}
	switch {
	case at(4, "ftypheic", "ftypheix", "ftyphevc", "ftypmif1", "ftypmsf1", "ftypavif", "ftypavis", "ftypcrx"):
		return kind{format: photo}, fault.PictureFormat
	case at(4, "ftyp"):
		return soundUnless(!onlySound(source), "m4a")
	case at(0, "OggS"):
		return soundUnless(strings.Contains(head, "\x80theora"), "ogg")
	case at(0, "\x1a\x45\xdf\xa3"): // WebM and Matroska name their codecs early
		return soundUnless(strings.Contains(head, "V_VP") || strings.Contains(head, "V_MPEG") || strings.Contains(head, "V_AV1"), "webm")
	case at(8, "AVI "), at(0, "FLV\x01", "\x00\x00\x01\xba"):
		return kind{}, fault.Video
	case at(8, "WAVE"):
		return kind{sound, "wav"}, nil
	case at(8, "AIFF", "AIFC"):
		return kind{sound, "aiff"}, nil
	case at(0, "fLaC"):
		return kind{sound, "flac"}, nil
	case at(0, "#!AMR"):
		return kind{sound, "amr"}, nil
	case at(0, "\xff\xf1", "\xff\xf9"):
		return kind{sound, "aac"}, nil
	case at(0, "ID3", "\xff\xfb", "\xff\xfa", "\xff\xf3", "\xff\xf2", "\xff\xe3", "\xff\xe2"):
		return kind{sound, "mp3"}, nil
	}
	return kind{}, fault.Unknown
}

// onlySound reports whether an MP4 file has sound and no video. Phones record
// both under the same brands, so only the tracks' handlers tell.
func onlySound(source *io.SectionReader) bool {
	const (
		maxBoxes    = 1000
		header      = 8 // a size and a name
		longHeader  = 16
		handlerType = 16 // where it starts in an hdlr box
		peeked      = handlerType + 4
	)
	hasSound := strings.HasPrefix(bytesAt(source, header, peeked), "M4A")
	offset := int64(0)
	for range maxBoxes {
		box := []byte(bytesAt(source, offset, peeked))
		if len(box) < peeked {
			break
		}
		size := int64(binary.BigEndian.Uint32(box))
		if size == 1 {
			size = int64(binary.BigEndian.Uint64(box[header:longHeader]))
		}
		switch string(box[4:header]) {
		case "moov", "trak", "mdia":
			size = header // step inside
		case "hdlr":
			if string(box[handlerType:]) == "vide" {
				return false
			}
			hasSound = hasSound || string(box[handlerType:]) == "soun"
		}
		if size < header {
			break
		}
		offset += size
	}
	return hasSound
}
