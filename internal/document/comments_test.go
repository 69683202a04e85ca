package document

import "testing"

func TestAChildReadsAPDFsComments(t *testing.T) {
	needPoppler(t)
	if got := mustRead(t, commented, roomy); got.Text != commentedText {
		t.Errorf("got %q", got.Text)
	}
}
