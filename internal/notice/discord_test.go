package notice

import (
	"strings"
	"testing"
)

func TestRecognizerTakesNoAnswerForANotice(t *testing.T) {
	isNotice := Recognizer()
	for _, answer := range []string{"Paris.", "Note: it rains.\n\n- one\n- two", "Received wisdom says no.", "42", "Yes", "Да", "Инструменты бывают разные."} {
		if isNotice(answer) {
			t.Errorf("%q is taken for a notice", answer)
		}
	}
}

func TestRecognizerKnowsEverySentence(t *testing.T) {
	isNotice := Recognizer()
	inEachLanguage(t, func(t *testing.T, code string, _ map[string]forms) {
		for _, counts := range countsByForm(code) {
			for id, sentence := range sentences {
				text := sentence.With(sentence.sampleArguments(counts[0])...).In(code)
				if !isLabel(id) && !isNotice(strings.ReplaceAll(text, "_", `\_`)) {
					t.Errorf("%s is not recognised: %q", id, text)
				}
			}
		}
	})
}

func BenchmarkRecognizer(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		Recognizer()
	}
}
