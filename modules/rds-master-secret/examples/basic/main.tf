# An instance that starts with a password of its own, and a policy that needs its managed secret. With the raw
# attribute, switching to the managed password fails with "Invalid index". Here, one apply with -var=managed=true does it.
# The provider takes its settings from the environment, such as AWS_PROFILE.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "managed" {
  description = "Whether RDS manages the master password."
  type        = bool
  default     = false
}

variable "password" {
  description = "The master password, while RDS does not manage it."
  type        = string
  sensitive   = true
}

resource "aws_db_instance" "shop" {
  identifier          = "shop"
  engine              = "postgres"
  instance_class      = "db.t3.micro"
  allocated_storage   = 20
  username            = "boss"
  skip_final_snapshot = true
  apply_immediately   = true

  password                    = var.managed ? null : var.password
  manage_master_user_password = var.managed ? true : null
}

module "master" {
  source = "../.."
  count  = var.managed ? 1 : 0

  instance = aws_db_instance.shop
}

resource "aws_iam_policy" "read" {
  count = var.managed ? 1 : 0

  name = "read-shop-master"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "secretsmanager:GetSecretValue", Resource = module.master[0].secret_arn }]
  })
}
