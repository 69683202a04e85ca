package speech

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func needTool(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		if os.Getenv("LULL_TEST_REQUIRE_TOOLS") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

func oggPage(position int64, packets ...string) []byte {
	header := binary.LittleEndian.AppendUint64([]byte("OggS\x00\x00"), uint64(position))
	header = append(append(header, make([]byte, 12)...), byte(len(packets)))
	for _, packet := range packets {
		header = append(header, byte(len(packet)))
	}
	return append(header, strings.Join(packets, "")...)
}

// opus lasts a second, and has a page's mark in its sound.
var opus = slices.Concat(oggPage(0, "OpusHead\x01\x01\x38\x01"), oggPage(0, "OpusTags"), oggPage(48_312, "a", "OggS and more"), oggPage(-1))

var vorbis = oggPage(0, "\x01vorbis")

// mp3 has 100 frames of 24 ms.
var mp3 = bytes.Repeat(append([]byte{0xff, 0xf3, 0x44, 0xc0}, make([]byte, 92)...), 100)

// samples are at Piper's rate. Their first half is silent.
func samples(length time.Duration) (pcm []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	count := int(length.Seconds() * 22050)
	for i := range count {
		level := float64(2*i/count) * (9000*math.Sin(float64(i)/9) + 2000*random.NormFloat64())
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(level)))
	}
	return pcm
}

func wav(pcm []byte, claimed uint32) []byte {
	const header = "RIFF\xff\xff\xff\xffWAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x22\x56\x00\x00\x44\xac\x00\x00\x02\x00\x10\x00data"
	return append(binary.LittleEndian.AppendUint32([]byte(header), claimed), pcm...)
}

func TestLengths(t *testing.T) {
	tag := append([]byte("ID3\x04\x00\x00\x00\x00\x10\x00"), make([]byte, 2048)...)
	for name, c := range map[string]struct {
		data []byte
		file string
		want time.Duration
	}{
		"opus":         {opus, "voice.ogg", time.Second},
		"opus, cut":    {slices.Concat(opus, oggPage(96_000, "lost")[:30]), "voice.ogg", time.Second},
		"opus, joined": {slices.Concat(opus, opus), "voice.ogg", 2 * time.Second},
		"mp3":          {mp3, "voice.mp3", 2400 * time.Millisecond},
		"mp3, tagged":  {slices.Concat(tag, mp3, []byte("TAG"), make([]byte, 125)), "voice.mp3", 2400 * time.Millisecond},
		"m4a":          {[]byte("\x00\x00\x00\x08ftypM4A mvhd\x00\x00\x00\x00........\x00\x00\x03\xe8\x00\x00\x0b\xb8"), "voice.m4a", 3 * time.Second},
	} {
		note, err := describe(c.data)
		if err != nil || note.Name != c.file || note.Length != c.want || !bytes.Equal(note.Data, c.data) {
			t.Errorf("%s: %s of %v, %v", name, note.Name, note.Length, err)
		}
	}
}

func TestWAVBecomesAnOggThatOpusinfoAgreesWith(t *testing.T) {
	needTool(t, "opusenc")
	needTool(t, "opusinfo")
	pcm := samples(3210 * time.Millisecond)
	// A server that streams does not know the size when it writes the header.
	for _, claimed := range []uint32{uint32(len(pcm)), 0, math.MaxUint32} {
		note, err := New(Options{Kind: piper, BaseURL: serve(t, sending(wav(pcm, claimed)))}).Speak(t.Context(), words)
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), note.Name)
		if err := os.WriteFile(path, note.Data, 0o600); err != nil {
			t.Fatal(err)
		}
		report, err := exec.Command("opusinfo", path).CombinedOutput()
		found := regexp.MustCompile(`Playback length: 0m:(\S+)`).FindSubmatch(report)
		if err != nil || found == nil {
			t.Fatalf("%v: %s", err, report)
		}
		want, _ := time.ParseDuration(string(found[1]))
		if (note.Length-want).Abs() > time.Millisecond || want < 3200*time.Millisecond {
			t.Errorf("the length is %v, and opusinfo says %v", note.Length, want)
		}
		if len(note.Waveform) != 32 || slices.Max(note.Waveform[:14]) >= slices.Min(note.Waveform[17:]) {
			t.Errorf("the waveform is %v", note.Waveform)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add(opus)
	f.Add(vorbis)
	f.Add(mp3[:200])
	f.Add([]byte("....ftypmvhd\x00\x00\x00\x000123456789abcdef"))
	f.Fuzz(func(t *testing.T, data []byte) {
		note, _ := describe(data)
		if note.Length < 0 || note.Length > maxLength || len(note.Waveform) > maxPoints {
			t.Errorf("%v, with %d points", note.Length, len(note.Waveform))
		}
	})
}
