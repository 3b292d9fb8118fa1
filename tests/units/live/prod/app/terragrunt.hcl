include "root" {
  path = find_in_parent_folders("root.hcl")
}
dependency "up" {
  config_path = "../db"
}
inputs = { upstream = dependency.up.outputs.id }
