include "root" {
  path = find_in_parent_folders("root.hcl")
}
dependency "up" {
  config_path = "../vpc"
}
inputs = { upstream = dependency.up.outputs.id }
