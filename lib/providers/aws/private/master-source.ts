/** Where the managed secret of a database is read from, and what must hold before anybody uses it. */
import { TerraformLocal, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { DATABASE_KINDS, DatabaseKind, modifyCommand } from "./database-kinds";
import { MasterSwitch } from "./master-switch";
import { manageCommand } from "./secret-key";
import { Ids } from "../../../kit";
import { AfterApply, LifecycleCondition, Hcl, Props, RawDataSource, ResourceOptions, Synthesis } from "../../../public";
import type { ManagedMasterSecretRefProps } from "../managed-master-options";

/** What AWS reports, as expressions. `secretArn` and `key` are `""` while it manages no secret. */
interface Reported {
  readonly secretArn: string;
  readonly key: string;
  readonly username: string;
}

/**
 * A database of this stack. `gate` is replaced after each switch, and holds back the values that are read through it.
 */
export interface OwnDatabase {
  readonly resource: TerraformResource;
  readonly kind: DatabaseKind;
  readonly gate: AfterApply;
  readonly configured: MasterSwitch;
}

export interface MasterSource extends Reported {
  /** An expression for whether the password is meant to be managed. */
  readonly managed: string;
  readonly conditions: LifecycleCondition[];
  /** A token for the database's own `region` argument. */
  readonly region?: unknown;
  readonly own?: OwnDatabase;
}

export function masterSource(scope: Construct, props: ManagedMasterSecretRefProps): MasterSource {
  const { database, instanceIdentifier, clusterIdentifier } = props;
  if ([database, instanceIdentifier, clusterIdentifier].filter((given) => given !== undefined).length !== 1) {
    const fix = "give exactly one of database, instanceIdentifier and clusterIdentifier";
    throw Props.error(scope, "database", "one database is needed", fix);
  }
  if (instanceIdentifier !== undefined) {
    return fromIdentifier(scope, "instanceIdentifier", "aws_db_instance", props);
  }
  return database === undefined
    ? fromIdentifier(scope, "clusterIdentifier", "aws_rds_cluster", props)
    : fromResource(scope, database, props);
}

function fromResource(scope: Construct, resource: TerraformResource, props: ManagedMasterSecretRefProps): MasterSource {
  const kind = kindOf(scope, resource);
  const configured = new MasterSwitch(scope, resource, kind, props.knownPassword);
  Synthesis.nameOwner(resource, scope);
  const { managed } = configured;
  const region = configured.argument("region");
  const identifier = resource.getStringAttribute(kind.identifier);
  const gate = new AfterApply(scope, Ids.switched, {
    resource,
    identity: resource.getStringAttribute(kind.identity),
    triggers: { identifier, managed, key: Hcl.of`${configured.argument(kind.key)}` },
  });

  let reported: Reported;
  if (kind.lookup) {
    // Terraform defers a data source to the apply if it refers directly to a resource that has any change, even a tag.
    // A local in between avoids that.
    const name = new TerraformLocal(scope, "Identifier", gate.read(identifier)).asString;
    reported = report(lookUp(scope, resource.terraformResourceType, name, props, region), kind, "master_username");
  } else {
    const { secretArn, key, username } = report(resource, kind, kind.username);
    reported = { secretArn: gate.read(secretArn), key: gate.read(key), username };
  }

  // The provider never reads the flag back, and may save it in state although the update failed. It then sees nothing
  // to retry, so the user must make the switch with the AWS CLI.
  const disagreement = (actual: string, command: string): string =>
    `${scope.node.path}: AWS ${actual} the master password, against the setting of ${kind.flag}: a switch failed, ` +
    `or was made outside Terraform. Make the switch with this command, then apply again: ${command}`;
  const conditions = [
    {
      condition: Hcl.of`(!${managed} || ${reported.secretArn} != "")`,
      message: disagreement("does not manage", manageCommand(kind, identifier, configured)),
    },
    {
      condition: Hcl.of`(${managed} || ${reported.secretArn} == "")`,
      message: disagreement("manages", modifyCommand(kind, identifier, "unmanage")),
    },
  ];
  return { ...reported, managed, conditions, region, own: { resource, kind, gate, configured } };
}

function fromIdentifier(
  scope: Construct,
  prop: "instanceIdentifier" | "clusterIdentifier",
  type: string,
  props: ManagedMasterSecretRefProps,
): MasterSource {
  const kind = DATABASE_KINDS[type];
  const identifier = props[prop] as string;
  const allowed = "the identifier, not the ARN: up to 63 letters, digits and -, starting with a letter";
  Props.requireMatch(scope, prop, identifier, /^[a-z][a-z0-9-]{0,62}$/i, allowed);
  const live = lookUp(scope, type, Hcl.of`lower(${identifier})`, props);
  const reported = report(live, kind, "master_username");
  const managed = Hcl.of`(${reported.secretArn} != "")`;

  const unless = (attribute: string | undefined, problem: string, fix: string): LifecycleCondition[] =>
    attribute === undefined
      ? []
      : [
          {
            condition: Hcl.of`(${orEmpty(live.getStringAttribute(attribute))} == "")`,
            message: Props.message(scope, prop, problem, fix),
          },
        ];
  const known = props.knownPassword?.unsafeUnwrap();
  const usable = new TerraformLocal(scope, "Rules", Hcl.of`(${managed} || (${known} != null && ${known} != ""))`);
  const problem = "is needed while AWS does not manage the password of this database";
  const conditions = [
    ...unless(kind.replicaOf, "names a read replica, which has no master secret", "name its source database"),
    ...unless(kind.lookup?.memberOf, "names a member of a cluster", "give clusterIdentifier instead"),
    {
      condition: usable.asString,
      message: Props.message(scope, "knownPassword", problem, "give it, or have AWS manage the password"),
    },
  ];
  return { ...reported, managed, conditions };
}

function kindOf(scope: Construct, database: TerraformResource): DatabaseKind {
  const type = database?.terraformResourceType;
  if (!TerraformResource.isTerraformResource(database) || !Object.hasOwn(DATABASE_KINDS, type)) {
    const problem = TerraformResource.isTerraformResource(database) ? `${type} is not supported` : "is not a resource";
    const types = Object.keys(DATABASE_KINDS).join(", ");
    throw Props.error(
      scope,
      "database",
      problem,
      `pass one of ${types}, or give instanceIdentifier or clusterIdentifier`,
    );
  }
  Props.requireSingleResource(scope, "database", database);
  return DATABASE_KINDS[type];
}

/**
 * The database's data source. It has no condition, since Terraform would then defer it to the apply whenever anything
 * that it depends on changes.
 */
function lookUp(
  scope: Construct,
  type: string,
  name: string,
  options: ResourceOptions,
  region?: unknown,
): RawDataSource {
  const body = { [DATABASE_KINDS[type].lookup?.identifier as string]: name, region };
  return new RawDataSource(scope, Ids.live, { ...Props.metaArguments(scope, options), type, body });
}

function report(from: TerraformResource | RawDataSource, kind: DatabaseKind, username: string): Reported {
  const attribute = (name: string): string => from.getStringAttribute(name);
  const [secretArn, key] =
    kind.secretArn && kind.key
      ? [kind.secretArn, kind.key]
      : ["master_user_secret[0].secret_arn", "master_user_secret[0].kms_key_id"];
  return { secretArn: orEmpty(attribute(secretArn)), key: orEmpty(attribute(key)), username: attribute(username) };
}

/** `""` for text that is null, or whose list is null or empty. */
function orEmpty(value: string): string {
  return Hcl.of`try(coalesce(${value}), "")`;
}
