name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # .ci/run needs root on Debian. The tests of child processes need an init that reaps orphans.
    container:
      image: golang:1.26-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the latest tag
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      # The clone belongs to the runner's user, and git refuses it to root otherwise.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
