#!/usr/bin/env bash
# Runs `planlens check` with the Action's inputs, under a policy that the change cannot edit.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

folder=$(mktemp -d "$RUNNER_TEMP/planlens.XXXXXX")
arguments=(--output github=- --output "sarif=$folder/planlens.sarif" --output "markdown=$folder/planlens.md")
verdict=error
trap 'set_output verdict "$verdict"' EXIT

# add_lines PREFIX TEXT: one argument for each line that is not blank.
add_lines() {
  local line
  while read -r line; do
    [[ -z $line ]] || arguments+=("$1$line")
  done <<<"${2//$'\r'/}"
}

# Sets `commit` to what the input policy-ref names, which a shallow checkout has to fetch.
find_policy_commit() {
  commit=$INPUT_POLICY_REF
  if [[ $commit =~ ^[0-9a-f]{40,64}$ ]] && git cat-file -e "$commit^{commit}" 2>/dev/null; then
    return
  fi
  git check-ref-format --allow-onelevel "$commit" || fail "the input 'policy-ref' is not a commit or a branch"
  local fetch=(fetch --quiet --no-tags)
  [[ $(git rev-parse --is-shallow-repository) == false ]] || fetch+=(--depth=1)
  git "${fetch[@]}" --end-of-options origin "$commit" ||
    fail "cannot fetch $commit to read the policy from it; check out with 'fetch-depth: 0', or keep the checkout's credentials"
  commit=$(git rev-parse FETCH_HEAD)
}

# add_trusted FLAG PATH: passes the policy commit's copy of a file. Fails if there is none.
add_trusted() {
  local file=$2 listed
  if [[ -n $INPUT_POLICY_REF ]]; then
    file=$folder/base-$1
    listed=$(git ls-tree "$commit" -- "$2" 2>/dev/null) ||
      fail "$2 is outside the repository; to use it, set the input 'policy-ref' to ''"
    if [[ -z $listed ]]; then
      [[ ! -e $2 ]] || annotate notice "$2 is not on the base branch, and takes effect once it is merged."
      return 1
    fi
    local object=${listed#* * }
    git cat-file blob "${object%%$'\t'*}" >"$file" || fail "cannot read $2 from $commit"
    cmp --silent -- "$file" "$2" || annotate notice "$2 differs from the base branch's, which is the one in force."
  fi
  [[ -e $file ]] && arguments+=("--$1=$file")
}

# A file that is named and found nowhere is a typing mistake, which must not loosen the policy.
require() {
  [[ -z $1 || -e $1 ]] || fail "$1 is neither on the base branch nor in the checkout"
}

[[ $INPUT_PLANS =~ [^[:space:]] ]] || fail "the input 'plans' is empty"
[[ -z $INPUT_POLICY_REF ]] || find_policy_commit
if ! add_trusted config "${INPUT_CONFIG:-planlens.toml}"; then
  require "$INPUT_CONFIG"
  arguments+=(--no-config)
fi
[[ -z $INPUT_BASELINE ]] || add_trusted baseline "$INPUT_BASELINE" || require "$INPUT_BASELINE"
add_lines --fail-on= "$INPUT_FAIL_ON"
add_lines --allow= "$INPUT_ALLOW"
add_lines "" "$INPUT_ARGS"
arguments+=(--)
add_lines "" "$INPUT_PLANS"

status=0
"$PLANLENS" check "${arguments[@]}" </dev/null || status=$?
[[ ! -s $folder/planlens.sarif ]] || set_output sarif-file "$folder/planlens.sarif"
[[ ! -s $folder/planlens.md ]] || set_output markdown-file "$folder/planlens.md"
case $status in
  0) verdict=pass ;;
  1) verdict=blocked ;;
esac
exit "$status"
