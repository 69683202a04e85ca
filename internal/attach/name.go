package attach

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"lull/bot/contract"
	"lull/internal/upload"
)

// These are lists of extensions.
const (
	tables = "csv tsv tab"

	notText = "pdf doc docx dot dotx xls xlsx xlsb xlt xltx ppt pptx pps ppsx odt ods odp odg pages numbers epub mobi " +
		"png jpg jpeg gif webp bmp tif tiff ico heic avif psd mp3 m4a aac wav ogg oga opus flac mid midi " +
		"mp4 mov avi mkv webm zip gz tgz bz2 xz zst tar rar 7z ttf otf woff woff2 sqlite db parquet wasm class pyc so bin"

	// Opening one of these runs it or installs it. Source files, such as js, py and sh, are not counted.
	runnable = "exe com scr pif cpl dll msi msp msc msix appx appinstaller application appref-ms gadget bat cmd " +
		"vbs vbe jse wsf wsh ws sct hta chm lnk url website scf reg inf rdp diagcab settingcontent-ms library-ms search-ms " +
		"jar jnlp pyw pyz docm dotm xlsm xltm xlam xla xll pptm ppsm slk dif iqy iso img vhd vhdx " +
		"desktop appimage run deb rpm flatpakref apk app command tool terminal workflow scpt dmg pkg mobileconfig webloc inetloc fileloc"
)

// extensions lists those that suit each kind of content, the usual one first.
var extensions = map[string]string{
	"image/png": "png", "image/jpeg": "jpg jpeg", "image/webp": "webp", "image/gif": "gif", "application/pdf": "pdf",
	"audio/mpeg": "mp3", "audio/wave": "wav", "application/ogg": "ogg oga ogv opus",
	"video/mp4": "mp4 m4a mov", "video/webm": "webm mkv", "application/x-gzip": "gz tgz",
}

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// safeName also drops invisible characters, which could hide an extension.
func safeName(name, otherwise string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, name)
	if strings.Trim(name[strings.LastIndexAny(name, `/\`)+1:], ". ") == "" {
		return otherwise
	}
	return strings.TrimRight(upload.Name(&contract.Upload{Name: name}, ""), ". ")
}

// extensionOf returns "" for what merely follows a dot, as in "Dr. No" and "version 1.2".
func extensionOf(name string) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if !strings.ContainsAny(extension, letters) || strings.Trim(extension, letters+"0123456789+-_") != "" {
		return ""
	}
	return extension
}

// withExtension ends the name of a file that is not UTF-8 text in an extension that is true and safe.
func withExtension(name, mediaType string) string {
	extension := extensionOf(name)
	if suitable := strings.Fields(extensions[mediaType]); len(suitable) > 0 {
		if slices.Contains(suitable, extension) {
			return name
		}
		return name + "." + suitable[0]
	}
	if extension == "" || among(runnable, extension) || among(tables, extension) { // such a table's cells cannot be checked
		return name + cmp.Or(map[string]string{"application/zip": ".zip", "text/plain": ".txt"}[mediaType], ".bin")
	}
	return name
}

// nameInURI leaves out the host and the query, which may hold a secret.
func nameInURI(name string) string {
	if strings.HasPrefix(name, "data:") {
		return ""
	}
	_, rest, isURI := strings.Cut(name, "://")
	if !isURI {
		return name
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	_, rest, _ = strings.Cut(rest, "/")
	if unescaped, err := url.PathUnescape(rest); err == nil {
		return unescaped
	}
	return rest
}
