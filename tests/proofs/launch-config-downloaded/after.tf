module "agents" {
  source = "@folder@/modules/group"

  name     = "agent"
  image_id = "ami-12c6146b"
}
