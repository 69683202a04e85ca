package llm

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/bot/failure"
)

const takesNoImages, takesNoTools = "the model takes no images", "the model takes no tools"

// generation is the work of getting one answer, which may take several requests.
type generation struct {
	client *Client
	prompt contract.Prompt

	model   string
	profile profile
	dialect dialect
	tried   Cures

	answer contract.Answer
	tokens int64 // the cost of all its requests
}

// run repeats the request while its failure has a cure. The loop ends because the cures run out.
func (g *generation) run(ctx context.Context, model string) error {
	g.model, g.dialect, g.tried = model, g.client.recall(model), Cures{}
	g.profile = g.client.knownProfile(model)
	if (g.dialect.cures[sendNoImages] || g.profile.blind) && hasImages(g.prompt) {
		return &failure.Error{Class: failure.Adjust, Remedy: failure.DropImages, Summary: takesNoImages}
	}
	if g.profile.ignoresTools && len(g.prompt.Tools) > 0 {
		return &failure.Error{Class: failure.Adjust, Remedy: failure.DropTools, Summary: takesNoTools + ": its chat template has no place for them"}
	}
	for {
		err := g.attempt(ctx)
		if err == nil {
			g.client.doubtProfile(model, g.profile.provisional)
			return nil
		}
		if err := g.cure(ctx, err); err != nil {
			g.client.doubtProfile(model, ctx.Err() == nil) // the server may have been restarted with other settings
			return err
		}
	}
}

func (g *generation) attempt(ctx context.Context) error {
	reply := reply{progress: g.prompt.Progress, withhold: g.dialect.omitsThinkTag, mayBeBlank: g.prompt.MayBeBlank, tools: toolsInMind(g.prompt)}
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

// remember also logs each setting that is left out from now on.
func (g *generation) remember() {
	options := &g.client.options
	known := g.client.recall(g.model).omissions(options)
	for _, omission := range g.dialect.omissions(options) {
		if !slices.Contains(known, omission) {
			options.Log.Warn(omission.What, "model", g.model, "fix", omission.Fix)
		}
	}
	g.client.remember(g.model, g.dialect)
}

// send makes one request, reads its answer into reply and counts what it cost.
func (g *generation) send(ctx context.Context, request *Request, reply *reply) error {
	reply.exchange = g.client.options.Format.Open(request)
	route, fields := reply.exchange.Encode()
	content, err := request.body(fields, g.client.options.Extra)
	if err != nil {
		return &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel, Summary: "model.extra is not JSON: " + err.Error()}
	}
	call := g.client.begin(ctx)
	defer call.end()
	call.holds = contents{chat: true, history: len(g.prompt.Turns) > 1, images: len(request.images) > 0, tools: len(request.Tools) > 0}
	reply.wantsCalls = call.holds.tools
	defer func() { g.tokens += reply.tokens(request) }()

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
