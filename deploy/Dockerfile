# From the top of the repository: docker build --file deploy/Dockerfile .
# No test builds this image, so it is untried.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --features kafka

FROM debian:bookworm-slim
# The font is for Chinese, Japanese and Korean captions under QR codes.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates fonts-wqy-microhei libssl3 && rm -rf /var/lib/apt/lists \
    && groupadd --system --gid 999 hoplet && useradd --system --uid 999 --gid 999 hoplet \
    && install --directory --owner hoplet /data
COPY --from=build /source/target/release/hoplet /usr/local/bin/
# Kubernetes can tell only from a number that the user is not root.
USER 999:999
ENV HOPLET_LISTEN=0.0.0.0:8080 HOPLET_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["hoplet"]
