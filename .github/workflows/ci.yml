name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  # Everything, with the other programs that some tests need.
  full:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: sudo apt-get update && sudo apt-get install -y zsh
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm run release:materials
      - run: npm run check:install -- release/*.tgz release/*.mcpb git
      # Without CI set, a test that needs another program is skipped where that is missing.
      - if: runner.os != 'Windows'
        run: env -u CI npx vitest run --update=none
      # The other tests rely on bash, signals, modes or symbolic links.
      - if: runner.os == 'Windows'
        run: npx vitest run test/install test/languages test/tokens test/mcp
