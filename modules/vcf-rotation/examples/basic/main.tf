# A vCenter's root password. The raw resource rotates it once and never again. Here, it rotates every 90 days.
# The provider takes its settings from the environment.

terraform {
  required_providers {
    vcf = { source = "vmware/vcf" }
  }
}

variable "vcenter" {
  description = "The vCenter's name in SDDC Manager."
  type        = string
}

module "root" {
  source = "../.."

  resource_type = "VCENTER"
  resource_name = var.vcenter
  username      = "root"
  rotation_days = 90
}

output "password" {
  description = "The live password."
  value       = module.root.password
  sensitive   = true
}
