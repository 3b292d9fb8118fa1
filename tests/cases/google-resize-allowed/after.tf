resource "google_compute_instance" "app" {
  name                      = "app"
  machine_type              = "e2-medium"
  allow_stopping_for_update = true
  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }
  network_interface {
    network = "default"
  }
}
