#!/usr/bin/env bash
# Runs `planlens check` with the Action's inputs, under a policy that the change cannot edit.
set -euo pipefail
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"
# shellcheck source=action/compare.sh
source "$GITHUB_ACTION_PATH/action/compare.sh"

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

# A change could make the working directory look like a repository of its own.
git() {
  command git -c safe.bareRepository=explicit "$@"
}

# A fork's branch of the same name is the pull request's to edit.
origin_is_fork() {
  [[ -n $HEAD_REPOSITORY && $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]] &&
    git config remote.origin.url | grep -qiE "[:/]$HEAD_REPOSITORY(\.git)?/?$"
}

# fetch_commit REF: sets `commit` to what a commit or branch names now. The command fetches nothing itself.
fetch_commit() {
  local ref=$1 remote=origin
  if [[ $ref =~ ^[0-9a-f]{40,64}$ ]]; then
    commit=$(git rev-parse --quiet --verify "$ref^{commit}") && return
  elif [[ $ref != refs/* ]]; then
    ref=refs/heads/$ref
  fi
  git check-ref-format --allow-onelevel "$ref" || return
  ! origin_is_fork || remote=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
  local fetch=(fetch --quiet --no-tags)
  [[ $(git rev-parse --is-shallow-repository) == false ]] || fetch+=(--depth=1)
  if git "${fetch[@]}" --end-of-options "$remote" "$ref"; then
    commit=$(git rev-parse FETCH_HEAD)
  else
    [[ $remote == origin ]] &&
      commit=$(git show-ref --verify --hash "refs/remotes/origin/${ref#refs/heads/}" 2>/dev/null) &&
      annotate notice "cannot fetch $1, so it is read as the checkout fetched it."
  fi
}

# What the change is compared with. A pull request's checkout is a merge onto the base branch, which may have moved since.
base_revision() {
  local parents
  if [[ $INPUT_BASE_REF == "${GITHUB_BASE_REF-}" && ${GITHUB_REF-} == refs/pull/*/merge &&
    $(git rev-parse HEAD) == "${GITHUB_SHA-}" ]]; then
    parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
  fi
  parents=${parents:-$INPUT_BASE_REF}
  echo "${parents%%$'\n'*}"
}

[[ $INPUT_PLANS =~ [^[:space:]] ]] || fail "the input 'plans' is empty"
# The plans would be held against their own report.
[[ -z $INPUT_REVIEWED || ($INPUT_REPORT != "$INPUT_REVIEWED" && ! $INPUT_REPORT -ef $INPUT_REVIEWED) ]] ||
  fail "the inputs 'report' and 'reviewed' name one file"
if [[ -n $INPUT_POLICY_REF ]]; then
  fetch_commit "$INPUT_POLICY_REF" ||
    fail "cannot fetch $INPUT_POLICY_REF to read the policy from it; check out with 'fetch-depth: 0', or keep the checkout's credentials"
  arguments+=("--policy-ref=$commit")
else
  arguments+=(--policy-from-checkout)
fi
if [[ -n $INPUT_BASE_REF && ! $INPUT_ARGS =~ --base(-ref)?([=[:space:]]|$) ]]; then
  if fetch_commit "$(base_revision)"; then
    arguments+=("--base-ref=$commit")
  else
    annotate notice "cannot fetch $INPUT_BASE_REF, so the edits behind the plans are inferred."
  fi
fi
# A sparse checkout has those commits without their files' content.
export GIT_NO_LAZY_FETCH=0
add_lines --central= "$INPUT_CENTRAL_POLICY"
# Given here, it cannot be given again in `args`, as a format that exits 0 on a blocked plan.
[[ ! $INPUT_CENTRAL_POLICY =~ [^[:space:]] ]] || arguments+=(--format=text)
[[ -z $INPUT_CONFIG ]] || arguments+=("--config=$INPUT_CONFIG")
[[ -z $INPUT_BASELINE ]] || arguments+=("--baseline=$INPUT_BASELINE")
add_lines --fail-on= "$INPUT_FAIL_ON"
add_lines --allow= "$INPUT_ALLOW"
[[ -z $INPUT_REPORT ]] || arguments+=("--output=json=$folder/planlens.json")
# The comment needs room for the comparisons.
[[ -z $INPUT_REPORT$INPUT_REVIEWED || $INPUT_ARGS =~ --max-bytes ]] || arguments+=(--max-bytes=55000)
add_lines "" "$INPUT_ARGS"
arguments+=(--)
add_lines "" "$INPUT_PLANS"

status=0
"$PLANLENS" check "${arguments[@]}" </dev/null || status=$?
[[ $status != 0 || -s $folder/planlens.sarif ]] || fail "planlens checked nothing; see the input 'args'"
[[ ! -s $folder/planlens.sarif ]] || set_output sarif-file "$folder/planlens.sarif"
[[ ! -s $folder/planlens.md ]] || set_output markdown-file "$folder/planlens.md"
if [[ -n $INPUT_REVIEWED && $status == 0 ]]; then
  since_review "$folder" "$INPUT_REVIEWED" "${arguments[@]}" || status=$?
  [[ $status == 0 ]] || annotate error "the plan is not known to do only what was reviewed; the log says why."
fi
[[ -z $INPUT_REPORT || ! -s $folder/planlens.json ]] || since_last_push "$folder" "$INPUT_REPORT"
case $status in
  0) verdict=pass ;;
  1) verdict=blocked ;;
esac
exit "$status"
