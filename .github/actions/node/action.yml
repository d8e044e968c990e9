name: Node
description: Installs the version of Node that package.json pins

runs:
  using: composite
  steps:
    - id: pinned
      shell: bash
      run: sed -n 's/^ *"node":.*"\([0-9][0-9.]*\)".*/version=\1/p' package.json >> "$GITHUB_OUTPUT"
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ steps.pinned.outputs.version }}
