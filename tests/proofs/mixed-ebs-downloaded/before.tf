module "app" {
  source = "@folder@/modules/host"

  disks = {
    data = { device_name = "/dev/sdf", volume_size = 400 }
  }
}

resource "aws_ebs_volume" "logs" {
  availability_zone = "eu-central-1a"
  size              = 50
}

resource "aws_volume_attachment" "logs" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.logs.id
  instance_id = module.app.id
}
