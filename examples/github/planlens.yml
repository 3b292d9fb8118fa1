# For .github/workflows/. OWNER is whoever hosts planlens. Add your cloud's login before the plan.
name: plan

on: pull_request

permissions:
  contents: read
  security-events: write

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: opentofu/setup-opentofu@v1
      - run: |
          tofu -chdir=infra init -input=false
          tofu -chdir=infra plan -input=false -out=tfplan
      - id: planlens
        uses: OWNER/planlens@v0.1.0
        with:
          plans: infra/tfplan
      # Optional: needs code scanning, and is the only use of `security-events` above.
      - if: ${{ !cancelled() && steps.planlens.outputs.sarif-file }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.planlens.outputs.sarif-file }}
          category: planlens-infra
