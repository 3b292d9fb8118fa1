resource "google_project_iam_binding" "viewers" {
  project = "shop-prod"
  role    = "roles/viewer"
  members = ["group:support@example.com"]
}

resource "google_project_iam_member" "audit" {
  project = "shop-prod"
  role    = "roles/logging.viewer"
  member  = "group:audit@example.com"
}
