package cli

import (
	"context"
	"strings"

	"lull/bot"
	"lull/internal/document"
)

// checkDocuments only advises, as lull reads every other file without poppler.
func checkDocuments(context.Context) []bot.Finding {
	missing := document.MissingPDFPrograms()
	if len(missing) == 0 {
		return []bot.Finding{{Subject: "documents", Detail: "poppler is installed, so PDFs can be read"}}
	}
	return []bot.Finding{{
		Subject: "documents",
		Detail:  "PDFs cannot be read without " + strings.Join(missing, ", "),
		Fix:     "install poppler: 'sudo apt install poppler-utils', or on macOS 'brew install poppler'",
	}}
}
