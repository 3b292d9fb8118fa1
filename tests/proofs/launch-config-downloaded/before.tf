module "agents" {
  source = "@folder@/modules/group"

  name     = "agent"
  image_id = "ami-03cf127a"
}
