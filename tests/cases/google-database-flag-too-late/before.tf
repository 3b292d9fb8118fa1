resource "google_sql_database_instance" "orders" {
  name             = "orders-europe-west1"
  region           = "europe-west1"
  database_version = "POSTGRES_16"
  settings {
    tier      = "db-custom-2-7680"
    disk_size = 200
  }
}
