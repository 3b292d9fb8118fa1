# For .github/workflows/. OWNER is whoever hosts planlens. Add your cloud's login before the plan.
name: plan

on: pull_request

permissions:
  contents: read
  # Only for the SARIF upload, which needs `actions` too in a private repository.
  security-events: write
  actions: read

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
      # Optional: needs code scanning.
      - if: ${{ !cancelled() && steps.planlens.outputs.sarif-file }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.planlens.outputs.sarif-file }}
          category: planlens-infra
