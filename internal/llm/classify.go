package llm

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"lull/bot/failure"
	"lull/internal/toolname"
)

// signs holds the facts by which a refusal is classified.
type signs struct {
	status      int    // 200 if the error came inside an answer and has no status of its own
	body        string // in lower case
	holds       contents
	waitGiven   bool
	shouldRetry string
}

func (s signs) says(phrases ...string) bool { return containsAny(s.body, phrases...) }

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (s signs) is(statuses ...int) bool { return slices.Contains(statuses, s.status) }

func (s signs) invalid() bool { return s.is(http.StatusBadRequest, http.StatusUnprocessableEntity) }

// names returns the first of the fields that the refusal mentions, or "".
func (s signs) names(fields map[string]json.RawMessage) string {
	words := strings.FieldsFunc(s.body, func(r rune) bool { return !toolname.Allows(r) })
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(words, strings.ToLower(field)) {
			return field
		}
	}
	return ""
}

// verdict is what a refusal means. If it has a cure, the other fields apply only once that has failed.
type verdict struct {
	class   failure.Class
	remedy  failure.Remedy
	cure    Cure
	meaning string
}

const (
	usedUpTokens = "the model used up its tokens before it answered; raise model.max_tokens or lower model.reasoning_effort"
	brokenCall   = "the model wrote a broken tool call"
	useResponses = "set model.api: responses"
)

var (
	unknown  verdict
	rejected = verdict{class: failure.Permanent, meaning: "the request was refused"}
	passing  = verdict{class: failure.Retryable, meaning: "it is busy or failing"}
	notFound = modelFault(chooseAgain, "no such model or service here; check the name and base_url, which usually ends in /v1")
)

func adjust(remedy failure.Remedy, try Cure, meaning string) verdict {
	return verdict{failure.Adjust, remedy, try, meaning}
}

func modelFault(try Cure, meaning string) verdict {
	return verdict{failure.Permanent, failure.OtherModel, try, meaning}
}

// classify trusts the wording before the status, because servers put
// lasting faults under 429 and 500, and curable ones under 400 and 404.
func classify(s signs) verdict {
	for _, judge := range [...]func(signs) verdict{
		classifyQuoting, classifySize, classifyEcho, classifyAccount, classifyTools, classifyImages, classifyFields,
	} {
		if v := judge(s); v != unknown {
			return v
		}
	}
	return classifyByStatus(s)
}

// classifyQuoting comes first, because a refusal that quotes the prompt or the answer may match any phrase.
func classifyQuoting(s signs) verdict {
	switch {
	case s.is(http.StatusForbidden) && s.says("moderation", "flagged"):
		return rejected
	case s.says("tool_use_failed"):
		return verdict{class: failure.Retryable, cure: askAgain, meaning: brokenCall}
	}
	return unknown
}

func classifySize(s signs) verdict {
	const tooLong = "the prompt is too long"
	switch {
	case s.says("output limit was reached"):
		return verdict{class: failure.Retryable, cure: moreRoom, meaning: usedUpTokens}
	case s.says("exceed_context_size", "exceeds the available context size", "prompt is too long", "longer than the context length"),
		s.says("no user query found in messages"), // Ollama has cut the prompt, and the question with it
		s.says("input token count") && s.says("exceeds the maximum"):
		return adjust(failure.Shrink, noCure, tooLong)
	case s.says("context_length_exceeded", "maximum context length", "reduce the length of the messages",
		"request too large", "exceed context limit", "tokens + `max_new_tokens`"):
		// These servers may count the cap as part of the context. Without a history, only the cap can shrink.
		if !s.holds.history || s.says("completion", "in the output", "output tokens", "max_tokens", "max_new_tokens", "request too large") {
			return adjust(failure.Shrink, lowerCap, tooLong)
		}
		return adjust(failure.Shrink, noCure, tooLong)
	case s.is(http.StatusRequestEntityTooLarge) && !s.holds.images:
		return adjust(failure.Shrink, noCure, tooLong)
	}
	return unknown
}

func classifyAccount(s signs) verdict {
	const noCredit = "the account's credit or quota is used up"
	switch {
	case s.is(http.StatusPaymentRequired) && s.says("fewer max_tokens"):
		return modelFault(lowerCap, noCredit)
	// "Exceeded your current quota" is not listed, because Gemini also says it of a limit per minute.
	case s.says("insufficient_quota", "credit_balance_exhausted", "spend_limit_", "usage_limit_exceeded",
		"credit balance is too low", "specified api usage limits", "credits are depleted"),
		s.says("quotaid") && s.says("perday"),
		s.is(http.StatusPaymentRequired) && !s.waitGiven:
		return modelFault(noCure, noCredit)
	case s.is(http.StatusUnauthorized), s.says("api_key_invalid", "invalid_api_key", "authentication_error"):
		return modelFault(noCure, "the key was refused; check api_key")
	case s.says("requires more system memory"):
		return modelFault(noCure, "the model does not fit in memory; choose a smaller one")
	case s.is(http.StatusGone), s.says("model_decommissioned", "model_deprecated"):
		return modelFault(chooseAgain, "the model has been shut down; choose another")
	case s.says("only supported in v1/responses"):
		return modelFault(noCure, "the model needs another API; "+useResponses)
	case s.says("model_not_found", "not_found_error", "not a valid model"):
		return notFound
	}
	return unknown
}

// classifyEcho knows the refusals about reasoning that a model wants, or does not want, to be given back.
func classifyEcho(s signs) verdict {
	missing := s.says("missing", "must be passed back", "required")
	switch {
	case s.says("invalid_encrypted_content", "of type 'reasoning'"), s.says("item with id") && s.says("not found"):
		return modelFault(omitStaleEcho, "it refuses its earlier reasoning")
	case !s.invalid():
	case missing && s.says("thought_signature"):
		return modelFault(AddSignatures, "it wants signatures on earlier tool calls")
	case missing && s.says("reasoning_content"):
		return modelFault(AddReasoning, "it wants its earlier reasoning back")
	case s.says("reasoning_content", "reasoning_details", "extra_content", "thought signature", "thought_signature", "`signature`", "encrypted content", "encrypted_content"):
		return modelFault(OmitEcho, "it refuses its earlier reasoning")
	}
	return unknown
}

func classifyTools(s signs) verdict {
	switch {
	case !s.holds.tools:
	case s.says("tools with reasoning_effort"):
		return adjust(failure.DropTools, toolsWithoutReasoning, takesNoTools+" on this API; "+useResponses)
	case s.says("not support tool", "support tool use", "tool choice requires", "tools param requires",
		"not support function", "function calling is not enabled"):
		return adjust(failure.DropTools, noCure, takesNoTools)
	case (s.invalid() || s.is(http.StatusInternalServerError)) && s.says("schema", "grammar", "error resolving ref"),
		s.invalid() && s.says("tools[", "tools.", `"tools",0`, "function_declarations", "function.parameters"):
		return adjust(failure.DropTools, dropBadTools, "it refuses the tools' definitions")
	case s.invalid() && s.says("tools", "tool calling", "tool use", "function calling") &&
		s.says("not supported", "unsupported", "unrecognized", "unknown field", "not permitted"):
		return adjust(failure.DropTools, noCure, takesNoTools)
	}
	return unknown
}

func classifyImages(s signs) verdict {
	switch {
	case !s.holds.images:
	case s.says("image input is not supported", "support image input", "only supported by certain models",
		"not support images", "not support vision", "not a multimodal model", "content must be a string"):
		return adjust(failure.DropImages, sendNoImages, takesNoImages)
	case s.is(http.StatusRequestEntityTooLarge), s.says("image input", "image_url"), s.invalid() && s.says("image", "multimodal"):
		return adjust(failure.DropImages, noCure, "the model does not take these images")
	}
	return unknown
}

func classifyFields(s signs) verdict {
	switch {
	case s.says("roles must alternate", "system role not supported", "developer instruction is not enabled"):
		return modelFault(FoldSystem, "the model's template refuses the conversation's roles")
	case !s.invalid():
	case s.says("stream_options", "include_usage"):
		return modelFault(OmitUsage, "it refuses stream_options")
	case s.says("temperature"): // its refusal may name the effort too
		return modelFault(omitTemperature, "it refuses this model.temperature; leave that unset")
	case s.says("reasoning_effort", "reasoning effort", "reasoning.effort", "not support thinking", "think value", "reasoning is mandatory"):
		return modelFault(omitEffort, "it refuses this model.reasoning_effort")
	case s.says("max_tokens", "max_completion_tokens", "max_output_tokens"):
		// The cap is not renamed if only its value is refused, because the server might ignore the other name.
		if s.says("too large", "must be", "exceed", "at most", "maximum allowed", "less than", "range") {
			return modelFault(lowerCap, "it refuses this model.max_tokens; lower it")
		}
		return modelFault(RenameCap, "it refuses the cap on the reply")
	}
	return unknown
}

func classifyByStatus(s signs) verdict {
	switch {
	case s.shouldRetry == "true":
		return passing
	case s.is(http.StatusForbidden):
		return modelFault(noCure, "access was denied; check api_key and the model's name")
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
		return modelFault(noCure, "it failed, and asks not to be tried again")
	}
	return passing
}
