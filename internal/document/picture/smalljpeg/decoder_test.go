package smalljpeg

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"testing"

	"lull/internal/document/fault"
)

// samples are one noisy gradient of 67 by 45 pixels, in the forms that cjpeg writes and image/jpeg cannot.
func samples(t testing.TB) map[string][]byte {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.jpg")
	files := map[string][]byte{}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = file
	}
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	return files
}

func decode(file []byte, side int, maxBytes int64) (image.Image, error) {
	d, err := NewDecoder(bufio.NewReader(bytes.NewReader(file)))
	if err != nil {
		return nil, err
	}
	if !d.Supported() {
		return nil, fault.PictureFormat
	}
	return d.Decode(side, maxBytes)
}

// meanDifference compares each pixel with the mean of those that it stands for, in levels of 255.
func meanDifference(small, full image.Image, factor int) float64 {
	size := full.Bounds().Size().Div(factor)
	total := 0
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		var sums [3]int
		for j := range factor * factor {
			r, g, b, _ := full.At(x*factor+j%factor, y*factor+j/factor).RGBA()
			sums = [3]int{sums[0] + int(r), sums[1] + int(g), sums[2] + int(b)}
		}
		r, g, b, _ := small.At(x, y).RGBA()
		for colour, value := range []uint32{r, g, b} {
			difference := sums[colour]/(factor*factor) - int(value)
			total += max(difference, -difference)
		}
	}
	return float64(total) / float64(3*size.X*size.Y*0x101)
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	for name, file := range samples(t) {
		full, err := jpeg.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		for factor, tolerance := range map[int]float64{1: 0.2, 2: 4, 4: 7} { // subsampled colour is coarser when small
			small, err := decode(file, 67/factor, 1<<20)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if got := meanDifference(small, full, factor); got > tolerance || small.Bounds().Dx() != divideUp(67, factor) {
				t.Errorf("%s at 1/%d: got %v, off by %.2f", name, factor, small.Bounds(), got)
			}
		}
	}
}

func TestLessMemoryGivesASmallerPictureOrNone(t *testing.T) {
	file := samples(t)[filepath.Join("testdata", "progressive.jpg")]
	if got, err := decode(file, 67, 2000); err != nil || got.Bounds().Dx() != 17 {
		t.Errorf("got %v", err)
	}
	if _, err := decode(file, 67, 100); !errors.Is(err, fault.TooManyPixels) {
		t.Errorf("got %v", err)
	}
}

func TestAFileCutShortIsDamaged(t *testing.T) {
	for name, file := range samples(t) {
		if _, err := decode(file[:len(file)-8], 67, 1<<20); !errors.Is(err, fault.Damaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file, uint8(30))
	}
	f.Fuzz(func(t *testing.T, file []byte, side uint8) {
		got, err := decode(file, 1+int(side), 1<<18)
		if err != nil {
			return
		}
		last := got.Bounds().Max.Sub(image.Pt(1, 1))
		if _, _, _, alpha := got.At(last.X, last.Y).RGBA(); alpha == 0 || got.Bounds().Empty() {
			t.Errorf("got no last pixel in %v", got.Bounds())
		}
	})
}
