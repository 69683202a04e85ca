package notice

import (
	"slices"
	"strings"
)

// These are in the order of Languages. Each counts in every language, since people mix them.
var (
	yeses = []string{
		"yes", "y", "yeah", "yep", "yup", "sure", "ok", "okay", "yes please",
		"sí", "si", "sí por favor", "sim", "sim por favor", "oui", "ja", "ja bitte", "да", "так",
		"是", "是的", "好", "好的", "对", "可以", "同意", "हाँ", "हां", "जी हाँ", "जी हां", "അതെ", "ശരി", "വേണം", "نعم", "أجل", "ya", "iya",
	}
	noes = []string{
		"no", "n", "nope", "no thanks", "no thank you",
		"no gracias", "não", "nao", "non", "non merci", "nein", "nein danke", "нет", "ні",
		"否", "不", "不是", "不要", "不用", "拒绝", "नहीं", "नही", "जी नहीं", "ഇല്ല", "അല്ല", "വേണ്ട", "لا", "tidak", "nggak", "jangan",
	}
)

// YesOrNo reads a text that is nothing but a yes or a no. With a question mark it is neither.
func YesOrNo(text string) (yes, isEither bool) {
	const longest = 40 // bytes
	if len(text) > longest {
		return false, false
	}
	isGap := func(r rune) bool { return strings.ContainsRune(" \u00a0\u3000\n\u200e\u200f.,!¡。，！।", r) }
	bare := strings.Join(strings.FieldsFunc(strings.ToLower(text), isGap), " ")
	yes = slices.Contains(yeses, bare)
	return yes, yes || slices.Contains(noes, bare)
}
