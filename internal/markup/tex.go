package markup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxSimple = 512 // in bytes

	// Each character is followed by its small form.
	superscripts = "0⁰1¹2²3³4⁴5⁵6⁶7⁷8⁸9⁹+⁺-⁻=⁼(⁽)⁾aᵃbᵇcᶜdᵈeᵉiⁱjʲkᵏmᵐnⁿpᵖrʳtᵗxˣyʸzᶻTᵀ∘°′′"
	subscripts   = "0₀1₁2₂3₃4₄5₅6₆7₇8₈9₉+₊-₋=₌(₍)₎aₐeₑiᵢjⱼkₖmₘnₙoₒpₚrᵣsₛtₜxₓ"
	numberSets   = "NℕZℤQℚRℝCℂ"

	symbolNames = `alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν
		xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π
		Sigma Σ Phi Φ Psi Ψ Omega Ω times × cdot · div ÷ pm ± mp ∓ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ lt < gt > approx ≈ equiv ≡
		sim ∼ cong ≅ propto ∝ ll ≪ gg ≫ infty ∞ partial ∂ nabla ∇ sum ∑ prod ∏ int ∫ in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪
		cap ∩ emptyset ∅ forall ∀ exists ∃ neg ¬ land ∧ lor ∨ to → rightarrow → leftarrow ← Rightarrow ⇒ implies ⇒ iff ⇔
		Leftrightarrow ⇔ mapsto ↦ ldots … dots … cdots ⋯ circ ∘ degree ° angle ∠ triangle △ perp ⊥ parallel ∥ mid | prime ′
		hbar ℏ ell ℓ therefore ∴ langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉`
)

// symbols holds each command's name, followed by its symbol.
var symbols = strings.Fields(symbolNames)

// asUnicode rewrites a formula as plain text, if that loses nothing of it.
func asUnicode(tex string) (text string, simple bool) {
	if len(tex) > maxSimple {
		return "", false
	}
	t := typesetter{rest: tex}
	for t.rest != "" && !t.failed {
		t.out += t.next()
	}
	var lines []string
	for line := range strings.Lines(t.out) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n"), !t.failed && len(lines) > 0
}

// typesetter reads TeX from left to right, and fails at the first thing that Unicode cannot show.
type typesetter struct {
	rest, out string
	failed    bool
}

func (t *typesetter) fail() string {
	t.failed = true
	return ""
}

func (t *typesetter) take(length int) string {
	taken := t.rest[:length]
	t.rest = t.rest[length:]
	return taken
}

func (t *typesetter) next() string {
	if strings.HasPrefix(t.rest, "{,}") { // a comma inside a number
		return t.take(len("{,}"))[1:2]
	}
	_, size := utf8.DecodeRuneInString(t.rest)
	switch character := t.take(size); character {
	case `\`:
		return t.command()
	case "^":
		return t.script(superscripts)
	case "_":
		return t.script(subscripts)
	case "", "{", "}", "&":
		return t.fail()
	default:
		return character
	}
}

func (t *typesetter) command() string {
	name := t.take(len(commandName(t.rest)))
	if name == "" && t.rest != "" {
		name = t.take(1)
	}
	switch name {
	case "{", "}", "%", "$", "&", "#", "_":
		return name
	case ",", ";", ":", " ", "quad", "qquad":
		return " "
	case "!", "displaystyle":
		return ""
	case "left", "right":
		t.rest = strings.TrimPrefix(t.rest, ".")
		return ""
	case "sin", "cos", "tan", "cot", "arcsin", "arccos", "arctan", "log", "ln", "exp", "min", "max", "det", "gcd":
		return t.function(name)
	case "text", "textrm", "mathrm", "operatorname":
		return t.words()
	case "frac", "dfrac", "tfrac":
		return t.fraction()
	case "sqrt":
		return t.root()
	case "mathbb":
		return t.translate(t.argument(), numberSets)
	case "bar", "hat", "vec", "dot", "tilde":
		return t.accent(map[string]string{"bar": "\u0304", "hat": "\u0302", "vec": "\u20d7", "dot": "\u0307", "tilde": "\u0303"}[name])
	}
	if i := slices.Index(symbols, name); i >= 0 && i%2 == 0 {
		return symbols[i+1]
	}
	return t.fail()
}

// group takes what stands in braces, as it was written.
func (t *typesetter) group() string {
	depth := 0
	for i := 0; i < len(t.rest) && t.rest[0] == '{'; i++ {
		switch t.rest[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return t.take(i + 1)[1:i]
		}
	}
	return t.fail()
}

func (t *typesetter) argument() string {
	t.rest = strings.TrimLeft(t.rest, " ")
	if !strings.HasPrefix(t.rest, "{") {
		return t.next()
	}
	text, simple := asUnicode(t.group())
	if !simple || strings.Contains(text, "\n") {
		return t.fail()
	}
	return text
}

func (t *typesetter) words() string {
	text := t.group()
	if strings.ContainsAny(text, `\{^_`) {
		return t.fail()
	}
	return text
}

func (t *typesetter) function(name string) string {
	if alphanumeric(byteAt(t.out, len(t.out)-1)) {
		return " " + name
	}
	return name
}

func (t *typesetter) script(forms string) string {
	// TeX would lower or raise only the first character of x^10 or v_max, which is not what they mean.
	const shortestWord = 3
	if digit(byteAt(t.rest, 0)) && digit(byteAt(t.rest, 1)) || len(commandName(t.rest)) >= shortestWord {
		return t.fail()
	}
	return t.translate(strings.ReplaceAll(t.argument(), " ", ""), forms)
}

func (t *typesetter) translate(text, forms string) (out string) {
	pairs := []rune(forms)
	for _, r := range text {
		i := slices.Index(pairs, r)
		if i < 0 || i%2 != 0 {
			return t.fail()
		}
		out += string(pairs[i+1])
	}
	return out
}

func (t *typesetter) accent(mark string) string {
	base := t.argument()
	if utf8.RuneCountInString(base) != 1 {
		return t.fail()
	}
	return base + mark
}

// fraction adds parentheses wherever a slash alone could be read another way.
func (t *typesetter) fraction() string {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(t.out, " "))
	if unicode.IsDigit(before) { // a mixed number or a product
		return t.fail()
	}
	numerator := t.argument()
	text := bracketed(numerator) + "/" + bracketed(t.argument())
	if t.operandFollows() || strings.ContainsRune("/÷)", before) || unicode.IsLetter(before) || unicode.IsNumber(before) {
		return "(" + text + ")"
	}
	return text
}

func (t *typesetter) root() string {
	if !strings.HasPrefix(t.rest, "{") { // as in \sqrt[3]{x}
		return t.fail()
	}
	radicand := t.argument()
	if t.operandFollows() {
		return "√(" + radicand + ")"
	}
	return "√" + bracketed(radicand)
}

// operandFollows reports whether what comes next could be taken for part of what came last.
func (t *typesetter) operandFollows() bool {
	rest := strings.TrimLeft(t.rest, spaces)
	if command, found := strings.CutPrefix(rest, `\`); found {
		return !slices.Contains([]string{"times", "cdot", "pm", "approx", "le", "leq", "ge", "geq", "ne", "neq", "right", "text", "quad"}, commandName(command))
	}
	return rest != "" && !strings.ContainsAny(rest[:1], "+-=<>)],.;")
}

func bracketed(text string) string {
	if utf8.RuneCountInString(text) == 1 || strings.Trim(text, "0123456789.") == "" {
		return text
	}
	return "(" + text + ")"
}
