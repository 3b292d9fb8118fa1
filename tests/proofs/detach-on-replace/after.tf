resource "aws_instance" "db" {
  ami               = "ami-12c6146b"
  instance_type     = "t3.small"
  availability_zone = "eu-central-1a"
}

resource "aws_ebs_volume" "data" {
  availability_zone = "eu-central-1a"
  size              = 100
}

resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdg"
  volume_id   = aws_ebs_volume.data.id
  instance_id = aws_instance.db.id
}
