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
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, optional: false }
          - { runner: windows-2025, optional: false }
          - { runner: macos-15, optional: false }
          - { runner: ubuntu-24.04-arm, optional: true }
          # Node does not test single executables on Intel Macs.
          - { runner: macos-15-intel, optional: true }
    runs-on: ${{ matrix.runner }}
    # The release goes out without an optional target that fails.
    continue-on-error: ${{ matrix.optional }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/node
      - name: Take Node's own build as the base
        run: echo "RELEASE_NODE=$(node -p process.execPath)" >> "$GITHUB_ENV"
      - run: npm ci
      - run: npm run release -- build
        # Each is empty where the repository lacks it, and the binary is then not signed.
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_API_KEY: ${{ secrets.APPLE_API_KEY }}
          APPLE_API_KEY_ID: ${{ secrets.APPLE_API_KEY_ID }}
          APPLE_API_ISSUER: ${{ secrets.APPLE_API_ISSUER }}
          WINDOWS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          WINDOWS_SIGNTOOL_KEY: ${{ secrets.WINDOWS_SIGNTOOL_KEY }}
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
      - uses: ./.github/actions/node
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

  image:
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: ubuntu-24.04
          path: build/image
      - name: Publish the image and the chart
        env:
          TOKEN: ${{ github.token }}
        run: |
          registry="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
          version="${GITHUB_REF_NAME#v}"
          source="org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          podman build --file deploy/Containerfile --tag da-mcp --label "$source" build/image
          test "$(podman run --rm --entrypoint da-mcp localhost/da-mcp --version)" = "$version"
          podman login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          podman push localhost/da-mcp "$registry/da-mcp:$version"
          [[ "$version" == *-* ]] || podman push localhost/da-mcp "$registry/da-mcp:latest"
          sed -i "s|repository: da-mcp|repository: $registry/da-mcp|" deploy/chart/values.yaml
          helm package deploy/chart --version "$version" --app-version "$version"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          helm push "da-mcp-$version.tgz" "oci://$registry/charts"
