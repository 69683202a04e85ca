// Package picture makes a picture fit for a model: upright, small, and JPEG or PNG.
package picture

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	_ "image/gif" // a format that Prepare reads
	"image/jpeg"
	"image/png"
	"io"
	"runtime/debug"

	"golang.org/x/image/bmp"
	_ "golang.org/x/image/webp" // a format that Prepare reads

	"lull/bot/contract"
	"lull/internal/document/fault"
)

// What Prepare returns at most.
const (
	MaxSide  = 1568
	MaxBytes = 512 << 10
)

// What Prepare takes at most.
const (
	maxDecodedBytes = 48 << 20 // 12 megapixels with transparency
	maxPixels       = 110_000_000
	maxSourceSide   = 1 << 16
)

// Prepare reads a JPEG, PNG, GIF, WebP or BMP file. It always encodes anew,
// which leaves out the place and the camera that a photo's file may name.
func Prepare(source *io.SectionReader) (contract.Image, error) {
	config, format, err := image.DecodeConfig(fromStart(source))
	if err != nil {
		return contract.Image{}, explain(err)
	}
	if min(config.Width, config.Height) <= 0 {
		return contract.Image{}, fault.Damaged
	}
	if max(config.Width, config.Height) > maxSourceSide || pixels(config) > maxPixels {
		return contract.Image{}, fault.TooManyPixels
	}
	decoded, err := decode(source, config, format)
	if err != nil {
		return contract.Image{}, explain(err)
	}
	debug.FreeOSMemory() // the decoder's own
	small := shrink(decoded, MaxSide, orientationOf(source, format))
	debug.FreeOSMemory() // the full picture
	return encode(small, format != "jpeg")
}

func fromStart(source *io.SectionReader) *bufio.Reader {
	const bufferBytes = 64 << 10
	return bufio.NewReaderSize(io.NewSectionReader(source, 0, source.Size()), bufferBytes)
}

func explain(err error) error {
	_, rareJPEG := errors.AsType[jpeg.UnsupportedError](err)
	_, rarePNG := errors.AsType[png.UnsupportedError](err)
	if rareJPEG || rarePNG || errors.Is(err, bmp.ErrUnsupported) {
		return fault.PictureFormat
	}
	return err
}

// encode lowers the quality, and then the size, until the picture fits in MaxBytes.
func encode(picture *image.RGBA, tryLossless bool) (contract.Image, error) {
	var encoded bytes.Buffer
	if tryLossless && png.Encode(boundedWriter{&encoded}, picture) == nil {
		return contract.Image{MediaType: "image/png", Data: encoded.Bytes()}, nil
	}
	for side := max(picture.Rect.Dx(), picture.Rect.Dy()); side > 0; side = side * 3 / 4 {
		if side < max(picture.Rect.Dx(), picture.Rect.Dy()) {
			picture = shrink(picture, side, upright)
		}
		for _, quality := range []int{85, 65, 45} {
			encoded.Reset()
			if jpeg.Encode(boundedWriter{&encoded}, picture, &jpeg.Options{Quality: quality}) == nil {
				return contract.Image{MediaType: "image/jpeg", Data: encoded.Bytes()}, nil
			}
		}
	}
	return contract.Image{}, fault.TooLarge
}

// boundedWriter fails an encoder that writes more than MaxBytes.
type boundedWriter struct{ buffer *bytes.Buffer }

func (w boundedWriter) Write(p []byte) (int, error) {
	if w.buffer.Len()+len(p) > MaxBytes {
		return 0, fault.TooLarge
	}
	return w.buffer.Write(p)
}
