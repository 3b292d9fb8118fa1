# For .gitlab-ci.yml. The jobs' image needs git, curl, jq, tofu and planlens.
# REVIEW_TOKEN is a protected variable that holds a project access token with the scope read_api.
variables:
  TF_ROOT: infra

review:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - tofu -chdir="$TF_ROOT" init -input=false
    - tofu -chdir="$TF_ROOT" plan -input=false -out=tfplan
    - git fetch --quiet origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - planlens check "$TF_ROOT/tfplan" --policy-ref "$(git rev-parse FETCH_HEAD)" --output json=reviewed.json
  # The plan itself holds secrets, so only its report is kept.
  artifacts:
    paths: [reviewed.json]

apply:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: apply
  script:
    - |
      api() {
        curl --fail --silent --show-error --location --header "Authorization: Bearer $REVIEW_TOKEN" \
          "$CI_API_V4_URL/projects/$CI_PROJECT_ID/$1"
      }
      request=$(api "repository/commits/$CI_COMMIT_SHA/merge_requests" | jq 'map(select(.state == "merged"))[0].iid // empty')
      pipeline=$(api "merge_requests/${request:?no merge request brought this commit}" | jq '.head_pipeline.id // empty')
      job=$(api "pipelines/${pipeline:?it has no pipeline}/jobs?per_page=100" |
        jq 'map(select(.name == "review" and .status == "success"))[0].id // empty')
      api "jobs/${job:?its last push has no plan that passed}/artifacts/reviewed.json" > reviewed.json
    - tofu -chdir="$TF_ROOT" init -input=false
    - tofu -chdir="$TF_ROOT" plan -input=false -out=tfplan
    - planlens compare reviewed.json "$TF_ROOT/tfplan"
    - tofu -chdir="$TF_ROOT" apply -input=false tfplan
