resource "google_project_iam_binding" "viewers" {
  project = "shop-prod"
  role    = "roles/viewer"
  members = ["group:support@example.com"]
}
