#!/usr/bin/env bash
# Gets the planlens that matches the Action's own version, and names it in the output `command`.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

download() {
  local asset=planlens-$1-linux file
  local release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF
  for file in "$asset" "$asset.sha256"; do
    curl --fail --silent --show-error --location --retry 3 --output "$folder/$file" "$release/$file" ||
      fail "cannot download $release/$file; install planlens in an earlier step and set the input 'command'"
  done
  (cd "$folder" && sha256sum --check --quiet "$asset.sha256") || fail "$asset does not match its checksum"
  chmod +x "$folder/$asset"
  set_output command "$folder/$asset"
}

build() {
  command -v cargo >/dev/null ||
    fail "there is no binary for this version or runner, and no Rust to build one; use a release's tag, or set the input 'command'"
  # From its own folder, so that the checkout's Rust settings have no say in the build.
  cd "$GITHUB_ACTION_PATH"
  cargo install --locked --path cli --root "$folder" || fail "cannot build planlens"
  set_output command "$folder/bin/planlens"
}

if [[ -n $INPUT_COMMAND ]]; then
  set_output command "$INPUT_COMMAND"
  exit
fi
folder=$(mktemp -d "$RUNNER_TEMP/planlens.XXXXXX")
[[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]] && released_for=$RUNNER_OS-$RUNNER_ARCH
case ${released_for-} in
  Linux-X64) download x86_64 ;;
  Linux-ARM64) download aarch64 ;;
  *) build ;;
esac
