package picture

import (
	"image"
	"image/color"
	"io"

	"lull/internal/document/fault"
	"lull/internal/document/picture/smalljpeg"
)

func pixels(config image.Config) int64 { return int64(config.Width) * int64(config.Height) }

// decode first estimates the memory that decoding would take, and refuses a picture that needs too much.
func decode(source *io.SectionReader, config image.Config, format string) (image.Image, error) {
	if format == "jpeg" {
		return decodeJPEG(source)
	}
	cost := pixels(config) * bytesPerPixel(config.ColorModel)
	if format == "png" && isInterlaced(source) {
		cost += cost / 2 // the last pass is held apart
	}
	if format == "webp" {
		cost += source.Size()
	}
	return decodeWhole(source, cost)
}

func decodeJPEG(source *io.SectionReader) (image.Image, error) {
	const cheap = 12 << 20
	decoder, err := smalljpeg.NewDecoder(fromStart(source))
	if err != nil {
		return nil, err
	}
	if decoder.FullCost() <= cheap || !decoder.Supported() {
		return decodeWhole(source, decoder.FullCost())
	}
	return decoder.Decode(MaxSide, maxDecodedBytes)
}

func decodeWhole(source *io.SectionReader, cost int64) (image.Image, error) {
	if cost > maxDecodedBytes {
		return nil, fault.TooManyPixels
	}
	decoded, _, err := image.Decode(fromStart(source))
	return decoded, err
}

func bytesPerPixel(model color.Model) int64 {
	if _, paletted := model.(color.Palette); paletted {
		return 1
	}
	switch model {
	case color.GrayModel:
		return 1
	case color.Gray16Model, color.YCbCrModel:
		return 2
	case color.RGBA64Model, color.NRGBA64Model:
		return 8
	}
	return 4
}

func isInterlaced(png io.ReaderAt) bool {
	const offset = 28 // the last byte of the header chunk
	var method [1]byte
	_, err := png.ReadAt(method[:], offset)
	return err == nil && method[0] != 0
}
