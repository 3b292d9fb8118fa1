# The static binary in an image. See docs/install.md.
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo xtask release && cp target/release-files/planlens-*-linux /planlens

# `--target bare`: the binary and nothing else.
FROM scratch AS bare
COPY --from=build /planlens /planlens
WORKDIR /plans
ENTRYPOINT ["/planlens"]

# A CI job needs a shell, and Git to read the base branch's policy and configuration.
FROM alpine:3
RUN apk add --no-cache git
COPY --from=build /planlens /usr/local/bin/planlens
WORKDIR /plans
ENTRYPOINT ["planlens"]
