name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RELEASE_PUBLIC_KEY: ${{ vars.RELEASE_PUBLIC_KEY }}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - id: node
        run: echo "version=$(jq -r .devDependencies.node package.json)" >> "$GITHUB_OUTPUT"
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ steps.node.outputs.version }}
      - name: Take Node's own build as the base
        run: echo "RELEASE_NODE=$(node -p process.execPath)" >> "$GITHUB_ENV"
      - run: npm ci
      - run: npm run release -- build
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          # The binary and the VS Code extension.
          path: dist/da-mcp-*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v5
      - run: npm ci
      - uses: actions/download-artifact@v5
        with:
          path: build/release
          merge-multiple: true
      - run: npm run release -- complete build/release
        env:
          RELEASE_PRIVATE_KEY: ${{ secrets.RELEASE_PRIVATE_KEY }}
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: build/release/SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" build/release/* --verify-tag --generate-notes --prerelease="$IS_PRERELEASE"
        env:
          GH_TOKEN: ${{ github.token }}
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
