/** Settings of a database that apply today, but with which AWS refuses or defers a later change of the password. */
import { TerraformResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import type { OwnDatabase } from "./master-source";
import { DYNAMIC } from "./master-switch";
import { upgradeError } from "../../../kit";
import { Hcl, Props, Resources, Synthesis } from "../../../public";

/** What `Props.message` takes: the prop, the problem and the fix. */
type Warning = [string, string, string];

/** A token counts as whichever value would cause the trouble. */
export function warnOfLimits(scope: Construct, own: OwnDatabase, hasKnownPassword: boolean): void {
  Synthesis.whenComplete(scope, {
    run: () => {
      const { mayBeOn, mayBeOff } = own.configured;
      const warnings = [
        ...(mayBeOn ? [blueGreen(own), globalDatabase(own), rdsCustom(own), replicas(own), keyAlias(own)] : []),
        ...(mayBeOff ? [unsentKey(own)] : []),
      ];
      if (mayBeOff && hasKnownPassword) {
        refuseDeferredPassword(scope, own);
      }
      for (const warning of warnings) {
        if (warning) {
          Props.warn(scope, ...warning);
        }
      }
    },
  });
}

function blueGreen({ resource, kind, configured }: OwnDatabase): Warning | undefined {
  const isDynamicBlock =
    (configured.literal("dynamic") as Record<string, unknown> | undefined)?.blue_green_update !== undefined;
  const mayEnable = (entry: unknown): boolean =>
    entry === DYNAMIC || String((entry as Record<string, unknown>).enabled ?? false) !== "false";
  if (!isDynamicBlock && ![configured.literal("blue_green_update") ?? []].flat().some(mayEnable)) {
    return undefined;
  }
  return [
    "database",
    `${resource.node.path} sets blue_green_update, and RDS refuses a blue/green deployment while it manages the ` +
      "password, so most updates of the instance would fail",
    `keep blue_green_update off while ${kind.flag} is true, and in the apply that changes it`,
  ];
}

function globalDatabase({ resource, kind, configured }: OwnDatabase): Warning | undefined {
  const member =
    kind.globalType !== undefined &&
    (configured.literal("global_cluster_identifier") ||
      naming(resource, kind.globalType, "source_db_cluster_identifier").length > 0);
  if (!member) {
    return undefined;
  }
  return [
    "database",
    `${resource.node.path} is part of a global database, for which AWS does not support a managed password`,
    `leave ${kind.flag} off, and give knownPassword`,
  ];
}

function rdsCustom({ resource, kind, configured }: OwnDatabase): Warning | undefined {
  if (!String(configured.literal("engine")).startsWith("custom-")) {
    return undefined;
  }
  return [
    "database",
    `${resource.node.path} is an RDS Custom instance, for which AWS does not support a managed password`,
    `leave ${kind.flag} off, and give knownPassword`,
  ];
}

function replicas({ resource, kind, configured }: OwnDatabase): Warning | undefined {
  const found = kind.replicaOf ? naming(resource, resource.terraformResourceType, kind.replicaOf) : [];
  if (found.length === 0 || String(configured.literal("engine")).startsWith("sqlserver")) {
    return undefined;
  }
  return [
    "database",
    `${resource.node.path} is the source of ${found.map(({ node }) => node.path).join(", ")}, and for most engines ` +
      "RDS refuses to create a read replica while it manages the source's password",
    `keep ${kind.flag} off in the apply that creates a replica`,
  ];
}

function keyAlias({ resource, kind, configured }: OwnDatabase): Warning | undefined {
  if (
    !kind.keyIsUnread ||
    !/alias\/|aws_kms_alias\./.test(`${Synthesis.peek(resource, configured.argument(kind.key))}`)
  ) {
    return undefined;
  }
  return [
    "database",
    `${kind.key} of ${resource.node.path} is an alias, so a managed secret with another key would go unnoticed`,
    "give the key's ARN or id when you next switch the managed password on",
  ];
}

function unsentKey({ resource, kind, configured }: OwnDatabase): Warning | undefined {
  if (configured.literal(kind.key) === undefined) {
    return undefined;
  }
  const problem = `${resource.node.path} sets ${kind.key}, which AWS takes only with a managed password`;
  const fix = `leave it unset or null while ${kind.flag} is off`;
  return kind.keyIsUnread
    ? [
        "database",
        `${problem}. The provider sends it only when it changes, so a second switch with one key gets the default key`,
        `${fix}, and in the apply that switches on again, write the key's id in place of its ARN, or the reverse`,
      ]
    : ["database", problem, fix];
}

function refuseDeferredPassword(scope: Construct, { resource, kind, configured }: OwnDatabase): void {
  const immediately = configured.literal("apply_immediately");
  const problem =
    `unless apply_immediately is true, ${resource.node.path} takes a new password only in its next maintenance ` +
    "window, and until then the secret would hold a password that does not work";
  const fix = "set applyImmediately to true on the database";
  if (kind.defersPassword && immediately === DYNAMIC) {
    const isSet = Hcl.of`(${configured.managed} || tobool(${configured.argument("apply_immediately")}) == true)`;
    Resources.amend(resource, { precondition: Props.condition(scope, "knownPassword", isSet, problem, fix) });
  } else if (kind.defersPassword && String(immediately) !== "true") {
    throw upgradeError(scope, "knownPassword", problem, fix, "applyImmediately");
  }
}

/** The resources of one type in the database's stack that refer to it in an argument. */
function naming(database: TerraformResource, type: string, argument: string): TerraformResource[] {
  const reference = new RegExp(`(?<![\\w.-])${Resources.address(database).replace(".", "\\.")}\\.`);
  return TerraformStack.of(database)
    .node.findAll()
    .filter(TerraformResource.isTerraformResource)
    .filter((other) => other.terraformResourceType === type)
    .filter((other) => {
      return reference.test(`${Synthesis.peek(other, Resources.body(other)[argument])}`);
    });
}
