/** One job three ways: PostgreSQL users on one schedule, each with a Kubernetes Secret. */
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { Role } from "@cdktf/provider-postgresql/lib/role";
import { Password } from "@cdktf/provider-random/lib/password";
import { Offset } from "@cdktf/provider-time/lib/offset";
import { Rotating } from "@cdktf/provider-time/lib/rotating";
import {
  Fn,
  Op,
  TerraformCondition,
  TerraformResource,
  TerraformResourceLifecycle,
  TerraformSelf,
  TerraformStack,
  TerraformVariable,
} from "cdktf";
import { Construct } from "constructs";

export type Job = (stack: TerraformStack, count: number, prefix: string) => void;

const RULES = { length: 32, special: false, minLower: 1, minUpper: 1, minNumeric: 1, minSpecial: 0 };

/** The usual wiring, which loses a failed password update in silence. */
export const faulty: Job = (stack, count, prefix) => {
  const clock = new Rotating(stack, "Clock", { rotationDays: 90 });
  for (let i = 0; i < count; i++) {
    const scope = new Construct(stack, `User${i}`);
    const { result } = new Password(scope, "Password", { ...RULES, keepers: { rotation: clock.id } });
    const role = new Role(scope, "Role", { name: `${prefix}_${i}`, login: true, password: result });
    const metadata = { namespace: prefix, name: `db-${i}` };
    new SecretV1(scope, "Secret", { metadata, data: { username: role.name, password: role.password } });
  }
};

/** Not cdktf's `DataResource`, each of which runs `terraform version` at synth and would flatter the library. */
class Data extends TerraformResource {
  constructor(
    scope: Construct,
    id: string,
    private readonly body: object,
    lifecycle?: TerraformResourceLifecycle,
  ) {
    super(scope, id, { terraformResourceType: "terraform_data", lifecycle });
  }

  get id(): string {
    return this.getStringAttribute("id");
  }

  protected synthesizeAttributes(): object {
    return this.body;
  }
}

const address = (resource: TerraformResource): string =>
  `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;

function stamp(scope: Construct, id: string, triggers: object, postcondition?: TerraformCondition[]): Data {
  const body = { input: "${plantimestamp()}", triggers_replace: triggers };
  return new Data(scope, id, body, { ignoreChanges: ["input"], postcondition });
}

const ROLE_SETTINGS = [
  "assume_role",
  "bypass_row_level_security",
  "connection_limit",
  "create_database",
  "create_role",
  "idle_in_transaction_session_timeout",
  "inherit",
  "replication",
  "search_path",
  "statement_timeout",
  "superuser",
  "valid_until",
];

/** Gives arguments the values that an adoption would have noted. */
function keepSettings(resource: TerraformResource, paths: string[]): void {
  const kept = new Data(resource, "Kept", { input: "{}" }, { ignoreChanges: ["input"] });
  paths.forEach((path) => resource.addOverride(path, `\${try(jsondecode(${address(kept)}.input)["${path}"], null)}`));
}

/** The same resources, conditions and description that the library emits, in plain cdktf. */
export const sound: Job = (stack, count, prefix) => {
  const clock = new Rotating(stack, "Clock", { rotationDays: 90, triggers: { manual: "" } });
  const asked = stamp(stack, "Asked", { manual: "" });
  const seen = new Offset(stack, "Seen", { baseRfc3339: clock.rfc3339, offsetSeconds: 0, dependsOn: [asked] });
  const epoch = new Data(
    stack,
    "Epoch",
    { triggers_replace: { period: seen.baseRfc3339, manual: "" } },
    { createBeforeDestroy: true },
  );
  const [rotations, gates, driven]: [string[], string[], object[]] = [[], [], []];
  for (let i = 0; i < count; i++) {
    const scope = new Construct(stack, `User${i}`);
    const name = `${prefix}_${i}`;
    const started = stamp(scope, "Started", { schedule: epoch.id, manual: "", username: name, rules: "32 1 1 1 0" });
    const password = Fn.sensitive(
      new Password(scope, "Password", { ...RULES, keepers: { rotation: started.id } }).result,
    );
    const role = new Role(scope, "Role", { name, login: true, password, lifecycle: { ignoreChanges: ["roles"] } });
    keepSettings(role, ROLE_SETTINGS);
    const resource = Fn.element([role.name], Fn.lengthOf(role.id));
    const born = stamp(scope, "Born", { resource });
    const sameRun = (other: Data) => Op.eq(TerraformSelf.getString("input"), other.getStringAttribute("input"));
    const remedy = `Run: terraform apply -replace=${address(started)}`;
    const applied = stamp(
      scope,
      "Applied",
      { resource, values: { password: Fn.sha256(password), rotation: started.id } },
      [
        {
          condition: Op.or(sameRun(started), sameRun(born)).toString(),
          errorMessage: `The last write to ${role.node.path} failed. ${remedy}`,
        },
        {
          condition: Op.lt(
            0,
            Fn.lengthOf(Fn.element([password], Fn.lengthOf(TerraformSelf.getString("id")))),
          ).toString(),
          errorMessage: `${scope.node.path}: the provider returned no password. ${remedy}`,
        },
      ],
    );
    const secret = new SecretV1(scope, "Secret", {
      metadata: { namespace: prefix, name: `db-${i}` },
      data: {
        username: Fn.sensitive(role.name),
        password: Fn.sensitive(Fn.element([password], Fn.lengthOf(applied.id))),
      },
      lifecycle: {
        postcondition: [{ condition: "${try(length(self.data) > 0, false)}", errorMessage: "The Secret is empty." }],
      },
    });
    keepSettings(secret, ["metadata.labels", "metadata.annotations", "type", "immutable"]);
    const updated = new Data(
      scope,
      "Updated",
      { input: "${plantimestamp()}" },
      { ignoreChanges: ["input"], replaceTriggeredBy: [address(role)] },
    );
    const memberships = Fn.try([Fn.sort(role.roles), []]);
    stamp(scope, "Updates", {}, [
      {
        condition: Op.or(
          Op.neq(updated.getStringAttribute("input"), Fn.plantimestamp()),
          Op.lt(Fn.lengthOf(memberships), 1),
        ).toString(),
        errorMessage: `${scope.node.path}: this update grants the role's memberships (${Fn.join(", ", memberships)}) again.`,
      },
    ]);
    new Data(scope, "InPlace", { input: "in place" });
    const switched = {
      condition: '${self.input == ""}',
      errorMessage: `${scope.node.path}: the strategy has changed.`,
    };
    new Data(scope, "Switch", { input: "" }, { ignoreChanges: ["input"], postcondition: [switched] });
    rotations.push(address(started));
    gates.push(address(applied));
    driven.push({ resource: address(role), by: address(started), rotation: scope.node.path });
  }
  const markers = [
    { role: "schedule", addresses: [address(epoch)] },
    { role: "rotation", addresses: rotations },
    { role: "gate", addresses: gates },
  ];
  new TerraformVariable(stack, "credential_lifecycle_description", {
    type: "string",
    default: JSON.stringify({ format: 1, markers, driven }),
  });
  new TerraformVariable(stack, "credential_lifecycle_postpone", { type: "bool", default: false });
  new TerraformVariable(stack, "credential_lifecycle_revoke", { type: "list(string)", default: [] });
};
