# The CPU and GPU images. Everything is fetched while building, so that a run needs no network.
# Build from the top of the repository; DEVICE=gpu adds the GPU builds and a CUDA folder for each core.

# Any Debian or Ubuntu whose python3 is 3.11 to 3.13. Certificates and mirror settings belong in it.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS tools
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates default-jdk-headless libgomp1 maven python3-venv \
    && rm -rf /var/lib/apt/lists/*
ENV LANG=C.UTF-8 \
    PATH=/usr/local/lib/tfparity/env/bin:${PATH} \
    PYTHONPATH=/usr/local/lib/tfparity/harness \
    TFPARITY_CACHE=/var/cache/tfparity \
    UV_NO_CACHE=1 \
    UV_SYSTEM_CERTS=1
WORKDIR /usr/local/lib/tfparity
COPY pyproject.toml ./
RUN python3 -m venv env \
    && pip install --no-cache-dir uv \
    && uv pip install --python env --requirements pyproject.toml

# Only what setting a binding up reads, so that editing a case or a driver fetches nothing again.
FROM ${BASE} AS setup
COPY . /source
RUN mkdir /setup && cd /source && cp --recursive --parents $(cat docker/setup-files) /setup

# `tfparity run --docker` stops at this stage, and mounts its own code.
FROM tools AS workers
COPY --from=setup /setup ./
ARG BINDINGS="python java java@0.3.1 dotnet"
RUN sh docker/provision cpu
ARG DEVICE=cpu
ARG OWN_CORE=
RUN if [ "${DEVICE}" = gpu ]; then TFPARITY_OWN_CORE="${OWN_CORE}" sh docker/provision gpu; fi
ENV TFPARITY_BINDINGS=${BINDINGS} \
    TFPARITY_DEVICE=${DEVICE} \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

FROM workers AS matrix
# The reference, which is there already if it is one of the bindings.
RUN BINDINGS=python sh docker/provision "${TFPARITY_DEVICE}"
COPY harness harness
COPY docker/matrix docker/
RUN chmod -R a+rX $(ls | grep -vx env) && python -m compileall -q harness
WORKDIR /project
ENTRYPOINT ["sh", "/usr/local/lib/tfparity/docker/matrix"]
