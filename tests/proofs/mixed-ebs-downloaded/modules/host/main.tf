variable "disks" {
  type = map(object({ device_name = string, volume_size = number }))
}

resource "aws_instance" "this" {
  ami               = "ami-03cf127a"
  instance_type     = "t3.small"
  availability_zone = "eu-central-1a"

  dynamic "ebs_block_device" {
    for_each = var.disks
    content {
      device_name = ebs_block_device.value.device_name
      volume_size = ebs_block_device.value.volume_size
    }
  }
}

output "id" {
  value = aws_instance.this.id
}
