package llm_test

import (
	"lull/internal/llm"
	"lull/internal/llm/completions"
)

// The tests inside package llm cannot import a format, because the formats import llm.
func init() { llm.TestedFormat = completions.Format }
