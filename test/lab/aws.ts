/** What a scenario sees of moto. */
import { authorizationFor, JSON_TARGETS, QUERY_VERSIONS } from "./moto";
import { Proxy } from "./proxy";

export class Aws extends Proxy {
  /** Calls Secrets Manager, SSM, KMS or ECS. */
  async call(service: string, action: string, input: object = {}) {
    const headers = {
      "content-type": "application/x-amz-json-1.1",
      "x-amz-target": `${JSON_TARGETS[service]}.${action}`,
    };
    return JSON.parse((await this.post(service, headers, JSON.stringify(input))) || "{}");
  }

  /** Calls IAM, RDS, Redshift or EC2, and returns a function that lists the text of the answer's elements of one name. */
  async query(
    service: string,
    action: string,
    input: Record<string, string> = {},
  ): Promise<(element: string) => string[]> {
    const body = new URLSearchParams({ Action: action, Version: QUERY_VERSIONS[service], ...input }).toString();
    const xml = await this.post(service, { "content-type": "application/x-www-form-urlencoded" }, body);
    return (element) =>
      [...xml.matchAll(new RegExp(`<${element}>(.*?)</${element}>`, "gs"))].map((match) => match[1].trim());
  }

  /** The current value of a secret, parsed as JSON. */
  async secret(id: string) {
    return JSON.parse(
      (await this.call("secretsmanager", "GetSecretValue", { SecretId: id, VersionStage: "AWSCURRENT" })).SecretString,
    );
  }

  async parameter(name: string): Promise<string> {
    return (await this.call("ssm", "GetParameter", { Name: name, WithDecryption: true })).Parameter.Value;
  }

  /** The statements of all of a role's inline policies. */
  async roleStatements(role: string) {
    const statements = [];
    for (const name of (await this.query("iam", "ListRolePolicies", { RoleName: role }))("member")) {
      const [document] = (await this.query("iam", "GetRolePolicy", { RoleName: role, PolicyName: name }))(
        "PolicyDocument",
      );
      statements.push(...JSON.parse(decodeURIComponent(document).replace(/&(quot|#34);/g, '"')).Statement);
    }
    return statements;
  }

  async accessKeys(user: string): Promise<string[]> {
    return (await this.query("iam", "ListAccessKeys", { UserName: user }))("AccessKeyId");
  }

  /** Creates an ECS cluster and a task definition of one name, and returns the arguments of a service that uses them. */
  async createCluster(name: string) {
    await this.call("ecs", "CreateCluster", { clusterName: name });
    const containerDefinitions = [{ name: "app", image: "app", memory: 128 }];
    await this.call("ecs", "RegisterTaskDefinition", { family: name, containerDefinitions });
    // For a service without a network, moto answers with an empty one, on which the provider crashes.
    const [subnet] = (await this.query("ec2", "DescribeSubnets"))("subnetId");
    const [group] = (await this.query("ec2", "DescribeSecurityGroups"))("groupId");
    const networkConfiguration = { subnets: [subnet], securityGroups: [group] };
    return { cluster: name, taskDefinition: `${name}:1`, networkConfiguration };
  }

  /** The id of an ECS service's latest deployment. */
  async deployment(cluster: string, service: string): Promise<string> {
    return (await this.call("ecs", "DescribeServices", { cluster, services: [service] })).services[0].deployments[0].id;
  }

  private async post(service: string, headers: Record<string, string>, body: string): Promise<string> {
    const authorization = authorizationFor(service);
    const response = await fetch(this.url, { method: "POST", headers: { ...headers, authorization }, body });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`${service} answered ${response.status}: ${text}`);
    }
    return text;
  }
}
