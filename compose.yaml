# docker compose run --rm cpu-matrix [OPTIONS]    results in tfparity-out/cpu-matrix
# docker compose run --rm gpu-matrix [OPTIONS]    results in tfparity-out/gpu-matrix
name: tfparity

x-arguments: &arguments
  BASE: ${TFPARITY_BASE_IMAGE:-debian:bookworm-slim}
  BINDINGS: ${TFPARITY_BINDINGS:-python java java@0.3.1 dotnet}

x-build: &build
  context: .
  dockerfile: docker/Dockerfile
  target: matrix
  network: ${TFPARITY_BUILD_NETWORK:-default}

x-matrix: &matrix
  # A stale image would run old cases, or other bindings than those asked for.
  pull_policy: build
  platform: linux/amd64
  init: true
  network_mode: none
  mem_limit: ${TFPARITY_MATRIX_MEMORY:-16g}
  cap_drop: [ALL]
  # For becoming the owner of the mounted folder, and for passing Ctrl-C on.
  cap_add: [SETUID, SETGID, KILL, DAC_OVERRIDE]
  security_opt: ["no-new-privileges:true"]
  volumes: [".:/project"]

services:
  cpu-matrix:
    <<: *matrix
    build:
      <<: *build
      args:
        <<: *arguments
        DEVICE: cpu

  gpu-matrix:
    <<: *matrix
    build:
      <<: *build
      args:
        <<: *arguments
        DEVICE: gpu
        # TensorFlow.NET 0.150.0 has no GPU core that fits it.
        BINDINGS: ${TFPARITY_BINDINGS:-python java java@0.3.1}
        OWN_CORE: ${TFPARITY_OWN_CORE:-}
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
