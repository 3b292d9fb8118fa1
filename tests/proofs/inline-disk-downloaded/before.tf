module "app" {
  source = "@folder@/modules/host"

  disks = {
    data = { device_name = "/dev/sdf", volume_size = 400 }
  }
}
