resource "google_storage_bucket" "media" {
  name            = "shop-media"
  location        = "EU"
  deletion_policy = "ABANDON"
}
