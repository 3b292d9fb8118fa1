# For .github/workflows/gated-apply.yml. OWNER is whoever hosts planlens. Add your cloud's login before each plan.
name: gated apply

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: opentofu/setup-opentofu@v1
      - run: |
          tofu -chdir=infra init -input=false
          tofu -chdir=infra plan -input=false -out=tfplan
      # A pull request has a cache of its own, and the newest entry is restored.
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/reviewed.json
          key: planlens-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: planlens-
      - id: planlens
        uses: OWNER/planlens@v0.1.0
        with:
          plans: infra/tfplan
          report: ${{ runner.temp }}/reviewed.json
      - if: ${{ !cancelled() && steps.planlens.outputs.markdown-file }}
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/reviewed.json
          key: planlens-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() && steps.planlens.outputs.markdown-file }}
        run: gh pr comment "$NUMBER" --body-file "$COMMENT" --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
          COMMENT: ${{ steps.planlens.outputs.markdown-file }}
      # The plan itself holds secrets, so only its report is kept.
      - uses: actions/upload-artifact@v4
        with:
          name: reviewed
          path: ${{ runner.temp }}/reviewed.json
          overwrite: true

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    concurrency: apply
    permissions:
      actions: read
      contents: read
      pull-requests: read
    steps:
      - uses: actions/checkout@v5
      - uses: opentofu/setup-opentofu@v1
      - name: Fetch the report of the merged pull request's last push
        run: |
          head=$(gh api "repos/$GITHUB_REPOSITORY/commits/$GITHUB_SHA/pulls" --jq 'map(select(.merged_at))[0].head.sha // empty')
          run=$(gh run list --workflow gated-apply.yml --event pull_request --status success --limit 1 \
            --commit "${head:?no pull request brought this commit}" --json databaseId --jq '.[0].databaseId // empty')
          gh run download "${run:?its last push has no plan that passed}" --name reviewed --dir "$RUNNER_TEMP"
        env:
          GH_TOKEN: ${{ github.token }}
      - run: |
          tofu -chdir=infra init -input=false
          tofu -chdir=infra plan -input=false -out=tfplan
      - uses: OWNER/planlens@v0.1.0
        with:
          plans: infra/tfplan
          reviewed: ${{ runner.temp }}/reviewed.json
      - run: tofu -chdir=infra apply -input=false tfplan
