#!/bin/sh
# Downloads da-mcp, verifies it and puts it in ~/.local/bin, or in DA_MCP_INSTALL_DIR.
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

main() {
  # Each release carries a copy of this script with its own repository's address here.
  published='@DOWNLOADS@'
  downloads=${DA_MCP_DOWNLOAD_URL:-$published}
  case $downloads in
    https://*) protocols='=https' ;;
    http://127.0.0.1:[0-9]*) protocols='=http,https' ;;
    *) fail "Use the install.sh of a release, or set DA_MCP_DOWNLOAD_URL to the HTTPS address of a release's files." ;;
  esac
  case "$(uname -s) $(uname -m)" in
    'Linux x86_64') asset=da-mcp-linux-x64 ;;
    'Linux aarch64' | 'Linux arm64') asset=da-mcp-linux-arm64 ;;
    'Darwin x86_64') asset=da-mcp-darwin-x64 ;;
    'Darwin arm64') asset=da-mcp-darwin-arm64 ;;
    *) fail "There is no build for $(uname -sm)." ;;
  esac

  folder=${DA_MCP_INSTALL_DIR:-$HOME/.local/bin}
  mkdir -p "$folder"
  staged=$(mktemp "$folder/.da-mcp.XXXXXX")
  trap 'rm -f "$staged"' EXIT
  get() { curl --fail --silent --show-error --location --proto "$protocols" --proto-redir '=https' --speed-limit 1 --speed-time 30 "$@"; }
  echo "Downloading $downloads/$asset"
  get "$downloads/$asset" --output "$staged"
  expected=$(get "$downloads/SHA256SUMS" | tr -d '\r' | sed -n "s/ [ *]$asset\$//p")
  actual=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$staged" | cut -d ' ' -f 1)
  if [ -z "$expected" ] || [ "$actual" != "$expected" ]; then fail 'The checksum is missing or wrong, so nothing was installed.'; fi
  chmod 755 "$staged"
  version=$("$staged" --version) || fail 'The download does not start on this machine, so nothing was installed.'
  mv -f "$staged" "$folder/da-mcp"

  echo "Installed da-mcp $version in $folder. Connect a client with: \"$folder/da-mcp\" install"
  case ":$PATH:" in *":$folder:"*) ;; *) echo "That folder is not in your PATH." ;; esac
}

# Last, so that a script that arrives cut short does nothing.
main
