package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
)

// orientation is EXIF's number for how a picture is stored. Model servers ignore it.
type orientation uint16

const (
	upright orientation = iota + 1
	mirrored
	upsideDown
	flipped
	transposed
	needsRightTurn
	transversed
	needsLeftTurn
)

func (o orientation) size(stored image.Point) image.Point {
	if o >= transposed {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// place returns where a stored pixel belongs.
func (o orientation) place(p, stored image.Point) image.Point {
	switch o {
	case mirrored, upsideDown, transversed, needsLeftTurn:
		p.X = stored.X - 1 - p.X
	}
	switch o {
	case flipped, upsideDown, transversed, needsRightTurn:
		p.Y = stored.Y - 1 - p.Y
	}
	return o.size(p)
}

const exifPrefix = "Exif\x00\x00"

func orientationOf(source *io.SectionReader, format string) orientation {
	return parseOrientation(bytes.TrimPrefix(findEXIF(source, format), []byte(exifPrefix)))
}

// findEXIF walks a file's chunks, which each format frames in its own way.
func findEXIF(source *io.SectionReader, format string) []byte {
	const maxChunks, maxEXIF = 10_000, 64 << 10
	const app1, startOfScan = 0xe1, 0xda
	offset := map[string]int64{"jpeg": 2, "png": 8, "webp": 12}[format] // past the signature
	header := make([]byte, 4+len(exifPrefix))
	for range maxChunks {
		if _, err := source.ReadAt(header, offset); err != nil {
			return nil
		}
		var headerBytes, size, trailerBytes int64
		var found bool
		switch {
		case format == "jpeg" && header[1] != startOfScan:
			headerBytes, size = 4, int64(binary.BigEndian.Uint16(header[2:]))-2
			found = header[1] == app1 && string(header[4:]) == exifPrefix
		case format == "png":
			headerBytes, size, trailerBytes = 8, int64(binary.BigEndian.Uint32(header)), 4
			found = string(header[4:8]) == "eXIf"
		case format == "webp":
			headerBytes, size = 8, int64(binary.LittleEndian.Uint32(header[4:]))
			trailerBytes = size % 2
			found = string(header[:4]) == "EXIF"
		default:
			return nil
		}
		if found {
			exif, _ := io.ReadAll(io.NewSectionReader(source, offset+headerBytes, min(max(size, 0), maxEXIF)))
			return exif
		}
		offset += headerBytes + size + trailerBytes
	}
	return nil
}

// parseOrientation looks in the first directory of EXIF's TIFF structure.
func parseOrientation(tiff []byte) orientation {
	const headerBytes, countBytes, entryBytes, valueOffset, orientationTag = 8, 2, 12, 8, 0x0112
	if len(tiff) < headerBytes {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(order.Uint32(tiff[4:]), uint32(len(tiff)-countBytes)):]
	entries := directory[countBytes:]
	for range min(int(order.Uint16(directory)), len(entries)/entryBytes) {
		value := orientation(order.Uint16(entries[valueOffset:]))
		if order.Uint16(entries) == orientationTag && value >= upright && value <= needsLeftTurn {
			return value
		}
		entries = entries[entryBytes:]
	}
	return upright
}
