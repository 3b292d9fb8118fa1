# Publishes a binary for each system and the npm tarball when a tag such as v1.2.3 is pushed.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        # Each builds for itself, so that it can run what it built.
        include:
          - { runner: ubuntu-24.04, file: planlens-x86_64-linux }
          - { runner: ubuntu-24.04-arm, file: planlens-aarch64-linux }
          - { runner: macos-15-intel, file: planlens-x86_64-macos }
          - { runner: macos-15, file: planlens-aarch64-macos }
          - { runner: windows-2025, file: planlens-x86_64-windows.exe }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo xtask release
      - name: Check the version, and try it on recorded plans
        env:
          PLANLENS: target/release-files/${{ matrix.file }}
        run: |
          test "$("$PLANLENS" --version)" = "planlens ${GITHUB_REF_NAME#v}"
          "$PLANLENS" check tests/cases/volume-grown/plan.json --output html=target/passed.html
          "$PLANLENS" summary tests/drift/monday
          status=0
          "$PLANLENS" check tests/cases/mixed-ebs/tfplan || status=$?
          test "$status" = 1
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: target/release-files

  npm:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo xtask npm
      - name: Check the version, and add the checksum
        working-directory: target/npm
        run: |
          tarball=planlens-${GITHUB_REF_NAME#v}.tgz
          sha256sum "$tarball" > "$tarball.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: target/npm/planlens-*.tgz*

  # A job of its own, so that no build script runs with the right to write.
  publish:
    needs: [binary, npm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes planlens-*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
