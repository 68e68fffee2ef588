# An IAM user whose key rotates every 90 days, and a Kubernetes Secret that holds the key.
# The providers take their settings from the environment, such as KUBE_CONFIG_PATH.

terraform {
  required_providers {
    aws        = { source = "hashicorp/aws" }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "namespace" {
  description = "An existing Kubernetes namespace."
  type        = string
  default     = "default"
}

variable "username" {
  description = "The IAM user's name."
  type        = string
  default     = "ci"
}

resource "aws_iam_user" "ci" {
  name = var.username
}

module "key" {
  source = "../.."

  username      = aws_iam_user.ci.name
  rotation_days = 90
}

resource "kubernetes_secret_v1" "aws" {
  metadata {
    namespace = var.namespace
    name      = "aws"
  }
  data = {
    AWS_ACCESS_KEY_ID     = module.key.access_key_id
    AWS_SECRET_ACCESS_KEY = module.key.secret_access_key
  }
}
