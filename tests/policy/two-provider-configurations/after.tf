variable "retries" {
  default = 3
}

provider "aws" {
  alias                   = "prod"
  region                  = "us-east-1"
  skip_metadata_api_check = true
  max_retries             = var.retries
  allowed_account_ids     = ["123456789012"]
}

resource "aws_sns_topic" "dev" {
  name = "dev-2"
}

resource "aws_sns_topic" "prod" {
  provider = aws.prod
  name     = "prod-2"
}

module "alerts" {
  source    = "./modules/topic"
  providers = { aws = aws.prod }
  name      = "alerts-2"
}
