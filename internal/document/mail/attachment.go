package mail

import (
	"bufio"
	"encoding/hex"
	"io"
	"strings"
)

// Attachment says where a file lies in a mail.
type Attachment struct {
	Name         string
	ContentType  string // only its charset is believed
	Encoding     string
	Offset, Size int64
}

// Copy writes the file out. Like a mail program, it passes over what does not belong in the encoding.
func (a Attachment) Copy(to io.Writer, mail io.ReaderAt) error {
	in := bufio.NewReader(io.NewSectionReader(mail, a.Offset, a.Size))
	out := bufio.NewWriter(to) // it keeps its first error for Flush
	var err error
	switch a.Encoding {
	case "base64":
		err = decodeBase64(out, in)
	case "quoted-printable":
		err = decodeQuoted(out, in)
	default:
		_, err = in.WriteTo(out)
	}
	if err != nil && err != io.EOF { //nolint:errorlint // ReadByte returns it bare
		return err
	}
	return out.Flush()
}

func decodeBase64(out *bufio.Writer, in *bufio.Reader) error {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var values [256]uint // one more than each letter's
	for i := range len(alphabet) {
		values[alphabet[i]] = uint(i) + 1
	}
	var held, bits uint
	for {
		letter, err := in.ReadByte()
		switch {
		case err != nil:
			return err
		case letter == '=': // some programs pad every line
			bits = 0
		case values[letter] > 0:
			held, bits = held<<6|(values[letter]-1), bits+6
		}
		if bits >= 8 {
			bits -= 8
			_ = out.WriteByte(byte(held >> bits))
		}
	}
}

func decodeQuoted(out *bufio.Writer, in *bufio.Reader) error {
	const lookAhead = 8 // for the spaces that a relay may add to a line
	for {
		next, err := in.ReadByte()
		if err != nil {
			return err
		}
		if next == '=' {
			ahead, _ := in.Peek(lookAhead) // there is less at the end
			rest, _, endsLine := strings.Cut(string(ahead), "\n")
			if (endsLine || len(ahead) < lookAhead) && strings.TrimSpace(rest) == "" {
				_, _ = in.Discard(len(rest) + 1)
				continue
			}
			if decoded, _ := hex.DecodeString(rest[:min(len(rest), 2)]); len(decoded) == 1 {
				_, _ = in.Discard(2)
				next = decoded[0]
			}
		}
		_ = out.WriteByte(next)
	}
}
