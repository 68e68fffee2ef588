# A drive security policy with a KMIP login. The raw resource shows the password as a change in every plan, and
# ignore_changes loses it. Here, the plan is empty, and a new password or server is sent once.
# The provider takes its settings from the environment.

terraform {
  required_providers {
    intersight = { source = "CiscoDevNet/intersight" }
  }
}

variable "organization_moid" {
  description = "The Moid of the organization."
  type        = string
}

variable "kmip_server" {
  description = "The address of the KMIP server."
  type        = string
}

variable "kmip_certificate" {
  description = "Its root certificate."
  type        = string
}

variable "kmip_password" {
  description = "The password of its user."
  type        = string
  sensitive   = true
}

module "drives" {
  source = "../.."

  name               = "drives"
  organization_moid  = var.organization_moid
  primary_server     = var.kmip_server
  server_certificate = var.kmip_certificate
  username           = "kmip"
  password           = var.kmip_password
}
