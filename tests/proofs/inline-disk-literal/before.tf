resource "aws_instance" "db" {
  ami               = "ami-03cf127a"
  instance_type     = "t3.small"
  availability_zone = "eu-central-1a"

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 400
    volume_type = "gp3"
  }
}
