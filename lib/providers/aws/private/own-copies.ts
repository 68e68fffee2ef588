/** Refuses a source that its own stack writes. A plan reads it before the write, so consumers would be one apply late. */
import { TerraformResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { Props, Resources, Synthesis } from "../../../public";
import { AwsSourceOptions } from "../types";

/** Refuses a secret to which the stack writes a version. A stack may own a secret that something else fills. */
export function refuseOwnSecret(scope: Construct, options: AwsSourceOptions): void {
  refuseWriter(scope, options, (wanted) => {
    const name = /^arn:.*:secret:(.*)$/.exec(wanted)?.[1];
    // A full ARN ends in six random characters, and a partial one does not.
    const names = name === undefined ? [wanted] : [wanted, name, name.replace(/-\w{6}$/, "")];
    const secret = resourcesOf(scope, "aws_secretsmanager_secret").find((one) => isPlace(one, "name", names, options));
    return resourcesOf(scope, "aws_secretsmanager_secret_version").find(
      (version) =>
        !ignores(version, "secret_string") &&
        (isPlace(version, "secret_id", names, options) ||
          (secret !== undefined && refersTo(argumentOf(version, "secret_id"), secret))),
    );
  });
}

/** Refuses a parameter whose value the stack manages. */
export function refuseOwnParameter(scope: Construct, options: AwsSourceOptions): void {
  refuseWriter(scope, options, (wanted) => {
    const path = /^arn:.*:parameter(\/.*)$/.exec(wanted)?.[1];
    const names = path === undefined ? [wanted] : [path, path.slice(1)];
    return resourcesOf(scope, "aws_ssm_parameter").find(
      (parameter) => isPlace(parameter, "name", names, options) && !ignores(parameter, "value"),
    );
  });
}

function refuseWriter(
  scope: Construct,
  { nameOrArn }: AwsSourceOptions,
  writerOf: (wanted: string) => TerraformResource | undefined,
): void {
  const run = (): void => {
    const writer = writerOf(String(Synthesis.peek(scope, nameOrArn)));
    if (writer) {
      const problem = `${writer.node.path} writes it in this stack, so its consumers would be one apply late`;
      throw Props.error(scope, "source", problem, "call deliverTo on the credential that is written there");
    }
  };
  Synthesis.whenComplete(scope, { run });
}

/** Whether the source is an attribute that identifies the resource, or the same name through the same provider. */
function isPlace(resource: TerraformResource, argument: string, names: string[], options: AwsSourceOptions): boolean {
  const own = ["arn", "id", "name", "secret_id", "secret_arn"].map((id) => `\${${Resources.address(resource)}.${id}}`);
  const isSameProvider = resource.provider?.alias === options.provider?.alias;
  return own.includes(names[0]) || (isSameProvider && names.includes(argumentOf(resource, argument)));
}

function refersTo(expression: string, resource: TerraformResource): boolean {
  return expression.split(/[^\w.-]/).some((word) => word.startsWith(`${Resources.address(resource)}.`));
}

/** Whether the resource writes only a placeholder, and leaves the value to others. */
function ignores(resource: TerraformResource, argument: string): boolean {
  const lifecycle = Resources.body(resource).lifecycle as Record<string, unknown> | undefined;
  return [lifecycle?.ignore_changes].flat().some((path) => path === argument || path === "all");
}

function argumentOf(resource: TerraformResource, name: string): string {
  return String(Synthesis.peek(resource, Resources.body(resource)[name]) ?? "");
}

function resourcesOf(scope: Construct, type: string): TerraformResource[] {
  const resources = TerraformStack.of(scope).node.findAll().filter(TerraformResource.isTerraformResource);
  return resources.filter(({ terraformResourceType }) => terraformResourceType === type);
}
