package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"lull/internal/document/fault"
)

func source(file []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))
}

func encoded(t testing.TB, format string, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	var err error
	switch format {
	case "jpeg":
		err = jpeg.Encode(&file, picture, nil)
	case "gif":
		err = gif.Encode(&file, picture, nil)
	default:
		err = png.Encode(&file, picture)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func prepared(t *testing.T, file []byte) (image.Image, string) {
	t.Helper()
	result, err := Prepare(source(file))
	if err != nil {
		t.Fatal(err)
	}
	picture, format, err := image.Decode(bytes.NewReader(result.Data))
	if err != nil || result.MediaType != "image/"+format || len(result.Data) > MaxBytes {
		t.Fatalf("got %d bytes of %s as %s, %v", len(result.Data), format, result.MediaType, err)
	}
	return picture, format
}

func grey(picture image.Image, x, y int) uint8 {
	return color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y
}

// markedCorner is black, 32 by 16, and white at the top left.
func markedCorner() image.Image {
	picture := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(picture, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	return picture
}

func exif(turn orientation) []byte {
	return []byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(turn)) + "\x00\x00")
}

func turnedJPEG(t testing.TB, turn orientation) []byte {
	segment := append([]byte(exifPrefix), exif(turn)...)
	return slices.Insert(encoded(t, "jpeg", markedCorner()), 2, append([]byte{0xff, 0xe1, 0, byte(2 + len(segment))}, segment...)...)
}

func chunk(name string, content []byte) []byte {
	named := append([]byte(name), content...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), named...), crc32.ChecksumIEEE(named))
}

func TestPicturesAreTurnedUpright(t *testing.T) {
	const afterHeaderChunk = 33
	for turn, corner := range map[orientation]image.Point{
		1: {0, 0}, 2: {31, 0}, 3: {31, 15}, 4: {0, 15}, 5: {0, 0}, 6: {15, 0}, 7: {15, 31}, 8: {0, 31}, 9: {0, 0},
	} {
		turnedPNG := slices.Insert(encoded(t, "png", markedCorner()), afterHeaderChunk, chunk("eXIf", exif(turn))...)
		for _, file := range [][]byte{turnedJPEG(t, turn), turnedPNG} {
			got, format := prepared(t, file)
			if tall := got.Bounds().Dy() == 32; tall != (turn >= 5 && turn <= 8) || grey(got, corner.X, corner.Y) < 200 {
				t.Errorf("%s in orientation %d: got %v, without the mark at %v", format, turn, got.Bounds(), corner)
			}
		}
	}
}

func TestShrinkingSkipsNoPixel(t *testing.T) {
	stripes := image.NewGray(image.Rect(0, 0, 3, 3))
	copy(stripes.Pix, []uint8{0, 0, 0, 0, 180, 0, 0, 0, 90})
	got := shrink(stripes, 2, upright)
	if pixels := []uint8{grey(got, 0, 0), grey(got, 1, 0), grey(got, 0, 1), grey(got, 1, 1)}; !slices.Equal(pixels, []uint8{20, 20, 20, 60}) {
		t.Errorf("got %v", pixels)
	}
	if got := shrink(image.NewGray(image.Rect(0, 0, 1, 9000)), MaxSide, upright).Rect.Size(); got != image.Pt(1, MaxSide) {
		t.Errorf("got %v", got)
	}
}

func TestTransparencyBecomesWhiteAndGIFBecomesPNG(t *testing.T) {
	transparent := image.NewPaletted(image.Rect(0, 0, 4, 4), color.Palette{color.Transparent, color.Black})
	if got, format := prepared(t, encoded(t, "gif", transparent)); format != "png" || grey(got, 0, 0) != 255 {
		t.Errorf("got %s with %v", format, got.At(0, 0))
	}
}

func TestNoiseStillFits(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 1300, 1300))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if got, format := prepared(t, encoded(t, "png", noise)); format != "jpeg" || got.Bounds().Dx() < 900 {
		t.Errorf("got %s of %v", format, got.Bounds())
	}
}

func TestPicturesAreJudgedByTheirCostBeforeDecoding(t *testing.T) {
	header := func(depth, interlace byte) []byte { // of 4,000 by 3,000 pixels, with no data
		return append([]byte("\x89PNG\r\n\x1a\n"), chunk("IHDR", []byte{0, 0, 0x0f, 0xa0, 0, 0, 0x0b, 0xb8, depth, 6, 0, 0, interlace})...)
	}
	for name, test := range map[string]struct {
		file    []byte
		refused bool
	}{"8 bits": {header(8, 0), false}, "16 bits": {header(16, 0), true}, "interlaced": {header(8, 1), true}} {
		if _, err := Prepare(source(test.file)); errors.Is(err, fault.TooManyPixels) != test.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(turnedJPEG(f, needsRightTurn))
	f.Add(append([]byte("RIFF....WEBPEXIF\x16\x00\x00\x00"), exif(mirrored)...))
	f.Fuzz(func(t *testing.T, file []byte) {
		for _, format := range []string{"jpeg", "png", "webp"} {
			if got := orientationOf(source(file), format); got < upright || got > needsLeftTurn {
				t.Errorf("got %d", got)
			}
		}
	})
}

func BenchmarkNoisyPhoto(b *testing.B) {
	photo := image.NewYCbCr(image.Rect(0, 0, 4000, 3000), image.YCbCrSubsampleRatio420)
	_, _ = rand.NewChaCha8([32]byte{}).Read(photo.Y)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, photo, &jpeg.Options{Quality: 50}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Prepare(source(file.Bytes())); err != nil {
			b.Fatal(err)
		}
	}
}
