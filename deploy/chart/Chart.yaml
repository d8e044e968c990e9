apiVersion: v2
name: da-mcp
description: Private desktops that AI agents operate over MCP, and that people can watch and take over
# The release sets both to its own version.
version: 0.0.0
appVersion: latest
kubeVersion: ">=1.25.0-0"
