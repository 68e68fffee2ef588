/** How moto is called, and the services of it that the lab uses. */
export const REGION = "us-east-1";

export const JSON_TARGETS: Record<string, string> = {
  secretsmanager: "secretsmanager",
  ssm: "AmazonSSM",
  kms: "TrentService",
  ecs: "AmazonEC2ContainerServiceV20141113",
};
export const QUERY_VERSIONS: Record<string, string> = {
  iam: "2010-05-08",
  rds: "2014-10-31",
  redshift: "2012-12-01",
  ec2: "2016-11-15",
};

/** Only the provider calls STS. */
export const SERVICES = [...Object.keys(JSON_TARGETS), ...Object.keys(QUERY_VERSIONS), "sts"];

/** moto finds the service in the credential scope, and checks no signature. */
export function authorizationFor(service: string): string {
  return `AWS4-HMAC-SHA256 Credential=lab/20260101/${REGION}/${service}/aws4_request, SignedHeaders=host, Signature=0`;
}
