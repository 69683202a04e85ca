package llm

import (
	"net/http"
	"slices"
	"strings"

	"lull/internal/failure"
)

// signs is what a refusal is judged by.
type signs struct {
	status      int    // 200 for an error inside an answer that gives no status of its own
	body        string // in lower case
	images      bool   // the request had some
	waitGiven   bool
	shouldRetry string
}

func (s signs) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(s.body, phrase) })
}

func (s signs) is(statuses ...int) bool { return slices.Contains(statuses, s.status) }

// verdict is what a refusal means. With a tweak, the rest holds only if that does not help.
type verdict struct {
	class   failure.Class
	remedy  failure.Remedy
	tweak   tweak
	meaning string
}

var (
	rejected = verdict{class: failure.Permanent, meaning: "the request was refused"}
	passing  = verdict{class: failure.Retryable, meaning: "it is busy or failing"}
	notFound = modelFault(0, "no such model or service here; check the name and base_url, which usually ends in /v1")
)

func adjust(remedy failure.Remedy, meaning string) verdict {
	return verdict{class: failure.Adjust, remedy: remedy, meaning: meaning}
}

func modelFault(try tweak, meaning string) verdict {
	return verdict{failure.Permanent, failure.OtherModel, try, meaning}
}

// classify trusts the wording before the status, because servers put
// lasting faults under 429 and 500, and curable ones under 400 and 404.
func classify(s signs) verdict {
	invalid := s.is(http.StatusBadRequest, http.StatusUnprocessableEntity)
	switch {
	case s.is(http.StatusForbidden) && s.says("moderation", "flagged"): // first, since it quotes the prompt
		return rejected
	case s.says("context_length_exceeded", "exceed_context_size", "exceeds the available context size",
		"maximum context length", "reduce the length of the messages", "prompt is too long", "request too large"),
		s.says("input token count") && s.says("exceeds the maximum"),
		s.is(http.StatusRequestEntityTooLarge) && !s.images:
		return adjust(failure.Shrink, "the prompt is too long")

	// "Exceeded your current quota" is no sign: Gemini says it of a limit per minute.
	case s.says("insufficient_quota", "credit_balance_exhausted", "spend_limit_", "usage_limit_exceeded",
		"credit balance is too low", "specified api usage limits", "credits are depleted"),
		s.says("quotaid") && s.says("perday"),
		s.is(http.StatusPaymentRequired) && !s.waitGiven:
		return modelFault(0, "the account's credit or quota is used up")
	case s.is(http.StatusUnauthorized), s.says("api_key_invalid", "invalid_api_key", "authentication_error"):
		return modelFault(0, "the key was refused; check api_key")
	case s.says("requires more system memory"):
		return modelFault(0, "the model does not fit in memory; choose a smaller one")
	case s.says("model_not_found", "not_found_error", "not a valid model"):
		return notFound

	case s.images && (s.is(http.StatusRequestEntityTooLarge) || s.says("image input", "image_url") ||
		invalid && s.says("image", "multimodal", "content must be a string")):
		return adjust(failure.DropImages, "the model does not take these images")
	case s.says("roles must alternate", "system role not supported", "developer instruction is not enabled"):
		return modelFault(foldSystem, "the model's template refuses the conversation's roles")
	case invalid && s.says("stream_options", "include_usage"):
		return modelFault(noUsage, "it refuses stream_options")
	// A server that only dislikes the number might ignore the other name, and leave replies uncapped.
	case invalid && s.says("max_tokens", "max_completion_tokens"):
		if s.says("too large", "must be", "exceed", "at most", "maximum allowed") {
			return modelFault(0, "it refuses this model.max_tokens; lower it")
		}
		return modelFault(newCapName, "it refuses the cap on the reply")
	case invalid && s.says("temperature"):
		return modelFault(0, "it refuses this model.temperature; leave that unset")
	}
	return classifyByStatus(s)
}

func classifyByStatus(s signs) verdict {
	switch {
	case s.shouldRetry == "true":
		return passing
	case s.is(http.StatusForbidden):
		return modelFault(0, "access was denied; check api_key and the model's name")
	case s.is(http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented), s.status/100 == 3,
		s.is(http.StatusOK) && strings.HasPrefix(s.body, "<"):
		return notFound
	case s.is(http.StatusTooManyRequests, http.StatusPaymentRequired):
		return verdict{class: failure.Retryable, meaning: "a rate limit was reached"}
	case s.is(http.StatusRequestTimeout, http.StatusConflict, 498): // 498 is Groq's lack of capacity
		return passing
	case s.status/100 == 4, s.is(http.StatusOK) && s.says("invalid_request_error"):
		return rejected
	case s.shouldRetry == "false":
		return modelFault(0, "it failed, and asks not to be tried again")
	}
	return passing
}
