# The version is the latest tag and the commits since. Without a tag it goes by
# the time of the commit, or else of the build, so that apt sees a later one as newer.
git = $(if $(wildcard .git),$(shell TZ=UTC git $1 2>/dev/null))
tagged = $(subst -,+,$(patsubst v%,%,$(call git,describe --tags --match 'v[0-9]*')))
dated = $(or $(call git,log -1 --date=format-local:%Y%m%d%H%M%S --format=%cd.%h),$(shell date -u +%Y%m%d%H%M%S))
VERSION := $(or $(tagged),0.0.0+$(dated))

NFPM ?= go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0
GOLANGCI_LINT ?= golangci-lint
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X lull/internal/cli.release=$(VERSION)'

BINARIES = $(addprefix lull-,linux-amd64 linux-arm64 linux-armv6 darwin-amd64 darwin-arm64 windows-amd64.exe)
PACKAGES = lull_amd64.deb lull_arm64.deb lull_armhf.deb

.PHONY: help build test eval eval-voice guards lint dist FORCE

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-10s %s\n", $$1, $$2 }' Makefile

build: ## Build ./lull for this machine
	$(BUILD) .

test: ## Run the tests
	go test ./...

EVAL ?= Cases|Speed
eval: build ## Score and time the model at LULL_EVAL_URL through ./lull; EVAL=Cases, Speed or Harness runs one part
	LULL_EVAL_BINARY='$(CURDIR)/lull' go test -tags eval -count 1 -timeout 0 -v -run '^Test($(EVAL))$$' ./internal/eval

eval-voice: ## Speak a question to ./lull and hear the answer, with LULL_EVAL_URL, LULL_EVAL_TRANSCRIPTION_URL and LULL_EVAL_PIPER_URL
	$(MAKE) eval EVAL=Voice

guards: ## Remove each guard in turn, and expect the simulation to fail
	go run ./internal/testkit/guards

lint: ## Run go vet and golangci-lint
	go vet -tags eval ./...
	GOOS=windows go vet ./...
	$(GOLANGCI_LINT) run --build-tags eval ./...

dist: $(addprefix dist/,$(BINARIES) $(PACKAGES)) ## Build all binaries and packages into dist/, or name one: make dist/lull_arm64.deb
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) $(BINARIES) $(PACKAGES) > SHA256SUMS

# ARMv6 runs on every 32-bit Pi, down to the Zero.
target = $(subst -, ,$(basename $*))
dist/lull-%: FORCE
	GOOS=$(word 1,$(target)) GOARCH=$(subst armv6,arm,$(word 2,$(target))) GOARM=6 $(BUILD) -o $@ .

dist/lull_amd64.deb: dist/lull-linux-amd64
dist/lull_arm64.deb: dist/lull-linux-arm64
dist/lull_armhf.deb: dist/lull-linux-armv6
$(addprefix dist/,$(PACKAGES)): dist/lull_%.deb: FORCE
	ARCH=$* BINARY=$(filter-out FORCE,$^) VERSION=$(VERSION) $(NFPM) package --config deploy/nfpm.yaml --target $@
