# A credential for Object Storage. The raw resource is deleted and issued again when the default HMAC = false is
# written out. Here, -var='parameters={HMAC=false}' changes nothing.
# The provider takes its settings from IC_API_KEY.

terraform {
  required_providers {
    ibm = { source = "IBM-Cloud/ibm" }
  }
}

variable "instance_id" {
  description = "The GUID of the Secrets Manager instance."
  type        = string
}

variable "storage_crn" {
  description = "The CRN of the Object Storage instance."
  type        = string
}

variable "parameters" {
  description = "The credential's parameters."
  type        = map(string)
  default     = {}
}

module "credential" {
  source = "../.."

  instance_id        = var.instance_id
  name               = "storage"
  source_service_crn = var.storage_crn
  role_crn           = "crn:v1:bluemix:public:iam::::serviceRole:Writer"
  parameters         = var.parameters
}

output "apikey" {
  description = "The live API key."
  value       = module.credential.apikey
  sensitive   = true
}
