package llm

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/bot/failure"
)

const takesNoImages = "the model takes no images"

// generation is the work of getting one answer, which may take several requests.
type generation struct {
	client *Client
	prompt contract.Prompt

	model   string
	dialect dialect
	tried   Cures

	answer contract.Answer
	tokens int64 // the cost of all its requests
}

// run repeats the request while its failure has a cure. The loop ends because the cures run out.
func (g *generation) run(ctx context.Context, model string) error {
	g.model, g.dialect, g.tried = model, g.client.recall(model), Cures{}
	if g.dialect.cures[sendNoImages] && hasImages(g.prompt) {
		return &failure.Error{Class: failure.Adjust, Remedy: failure.DropImages, Summary: takesNoImages}
	}
	for {
		err := g.attempt(ctx)
		if err == nil {
			return nil
		}
		if err := g.cure(ctx, err); err != nil {
			return err
		}
	}
}

func (g *generation) attempt(ctx context.Context) error {
	reply := reply{progress: g.prompt.Progress, withhold: g.dialect.omitsThinkTag, mayBeBlank: g.prompt.MayBeBlank}
	err := g.send(ctx, g.request(g.prompt, g.offer()), &reply)
	if reply.started && g.tried != (Cures{}) { // the cures were accepted
		g.remember()
	}
	if err != nil {
		return err
	}
	if g.answer, err = reply.answer(); err != nil {
		return err
	}
	g.learnFrom(&reply)
	return nil
}

// learnFrom remembers how the model reasoned, so that the next call suits it.
func (g *generation) learnFrom(reply *reply) {
	raised := g.answer.Cut && reply.reasoned() && g.dialect.raiseCap()
	if raised || g.dialect.omitsThinkTag != reply.text.bareClose {
		g.dialect.omitsThinkTag = reply.text.bareClose
		g.remember()
	}
}

func (g *generation) remember() { g.client.remember(g.model, g.dialect) }

// send makes one request, reads its answer into reply and counts what it cost.
func (g *generation) send(ctx context.Context, request *Request, reply *reply) error {
	reply.exchange = g.client.options.Format(request)
	route, fields := reply.exchange.Encode()
	content, err := request.body(fields, g.client.options.Extra)
	if err != nil {
		return &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel, Summary: "model.extra is not JSON: " + err.Error()}
	}
	call := g.client.begin(ctx)
	defer call.end()
	call.holds = contents{chat: true, history: len(g.prompt.Turns) > 1, images: len(request.images) > 0, tools: len(request.Tools) > 0}
	reply.wantsCalls = call.holds.tools
	defer func() { g.tokens += reply.tokens(request.estimateTokens()) }()

	if err := call.send(http.MethodPost, route, content); err != nil {
		reply.billable = call.unanswered
		return err
	}
	if strings.HasPrefix(call.response.Header.Get("Content-Type"), "text/event-stream") {
		return reply.readStream(call)
	}
	return reply.readWhole(call)
}

func hasImages(prompt contract.Prompt) bool {
	return slices.ContainsFunc(prompt.Turns, func(turn contract.PromptTurn) bool { return len(turn.Images) > 0 })
}
