FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build && mkdir -p /state/lull

FROM debian:trixie-slim
# poppler reads PDFs, and needs its data for Chinese, Japanese and Korean ones.
# opus-tools makes a voice note of Piper's WAV.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates opus-tools poppler-data poppler-utils \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build --chown=65532:65532 /state/ /var/lib/
COPY --from=build /src/lull /usr/bin/lull
USER 65532:65532
ENV STATE_DIRECTORY=/var/lib/lull
VOLUME /var/lib/lull
ENTRYPOINT ["/usr/bin/lull"]
CMD ["run"]
