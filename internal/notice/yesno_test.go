package notice

import "testing"

func TestEachLanguagesButtonsCanBeTyped(t *testing.T) {
	for _, spoken := range Languages {
		for label, want := range map[string]bool{YesButton.Text().In(spoken.Code): true, NoButton.Text().In(spoken.Code): false} {
			if yes, isEither := YesOrNo(label); !isEither || yes != want {
				t.Errorf("%s: %q is read as yes %v, either %v", spoken.Code, label, yes, isEither)
			}
		}
	}
}
