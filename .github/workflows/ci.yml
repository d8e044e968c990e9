name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        command: [bash .ci/run, npm run test:slow, npm run test:clients, npm run test:deploy]
    runs-on: ubuntu-24.04
    # Ubuntu's Chromium is a snap, and its Wine is another version. The last two suites make namespaces of their own.
    container:
      image: buildpack-deps:bookworm
      options: --init --shm-size=1g --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD"
      - uses: ./.github/actions/node
      # The set-up fetches with it what Debian lacks.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ${{ matrix.command }}

  windows:
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/node
      - run: npm test
      - if: ${{ !cancelled() }}
        run: dist/da-mcp-win32-x64.exe doctor --self-test --report self-test.json
      - if: ${{ !cancelled() }}
        run: npx vitest run --mode slow test/engines/windows test/install/windows
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: self-test-windows
          path: self-test.json

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    # These images have granted Screen Recording and Accessibility to the runner.
    runs-on: ${{ matrix.runner }}
    # Node does not test single executables on Intel Macs.
    continue-on-error: ${{ matrix.runner == 'macos-15-intel' }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/node
      - run: npm test
      - if: ${{ !cancelled() }}
        run: '"dist/da-mcp-darwin-$(node -p process.arch)" doctor --self-test --report self-test.json'
      - if: ${{ !cancelled() }}
        run: npx vitest run --mode slow test/engines/macos/native
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: self-test-${{ matrix.runner }}
          path: self-test.json
