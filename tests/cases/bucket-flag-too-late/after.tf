resource "aws_s3_bucket" "exports" {
  bucket        = "exports-eu"
  force_destroy = true
}
