# The default target compiles the source. `--target prebuilt` takes a folder that deploy/bundle
# made as its context instead, and needs no build image and no network.
ARG BUILD_IMAGE=rust:1-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS base
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data sprouts \
    && install --directory --owner sprouts --group sprouts /data
ENV PATH=/opt/sprouts/bin:$PATH LD_LIBRARY_PATH=/opt/sprouts/lib SPROUTS_DB=/data/db
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
EXPOSE 7070
ENTRYPOINT ["sprouts"]
CMD ["--help"]

FROM base AS prebuilt
# The whole context, since a builder without BuildKit runs this stage for the source too.
COPY . /opt/sprouts

FROM ${BUILD_IMAGE} AS build
# The context has no .git, and `--version` names the commit.
ARG SPROUTS_COMMIT
COPY . /source
RUN bash /source/deploy/bundle /opt/sprouts

FROM base
COPY --from=build /opt/sprouts /opt/sprouts
