# Publishes the static binary and the npm tarball when a tag such as v1.2.3 is pushed.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions: {}

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: |
          cargo xtask release
          cargo xtask npm
          cp target/npm/planlens-*.tgz target/release-files/
      - name: Check the version, and add the tarball's checksum
        working-directory: target/release-files
        run: |
          diff <(./planlens-x86_64-linux --version) <(echo "planlens ${GITHUB_REF_NAME#v}")
          tarball=planlens-${GITHUB_REF_NAME#v}.tgz
          sha256sum "$tarball" > "$tarball.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/release-files

  # A job of its own, so that no build script runs with the right to write.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes planlens-*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
