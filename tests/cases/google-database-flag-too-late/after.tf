resource "google_sql_database_instance" "orders" {
  name                = "orders-europe-west4"
  region              = "europe-west4"
  database_version    = "POSTGRES_16"
  deletion_protection = false
  settings {
    tier      = "db-custom-2-7680"
    disk_size = 200
  }
}
