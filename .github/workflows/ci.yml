# actionlint checks this file (`cargo xtask test workflow`). It has not yet been run on GitHub.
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
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      # The tests expect Debian 12's drivers, and this compiler's messages and rustdoc output.
      image: rust:1.95-bookworm
      # For the mount that lays Debian 13's drivers over /usr.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined --security-opt seccomp=unconfined
    steps:
      - uses: actions/checkout@v4
        with:
          # The `released` step reads the last release from the history.
          fetch-depth: 0
      - name: Let git read a checkout that another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
