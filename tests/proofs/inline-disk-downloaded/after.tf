module "app" {
  source = "@folder@/modules/host"

  disks = {
    data = { device_name = "/dev/sdf", volume_size = 400 }
    logs = { device_name = "/dev/sdh", volume_size = 50 }
  }
}
