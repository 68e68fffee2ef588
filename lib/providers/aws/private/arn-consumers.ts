/** The resources that hand on a secret's ARN, and never its value. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { requireParameterName } from "./names";
import { requireNamespace, requireObjectName, requireSecretKey, upgradeError } from "../../../kit";
import { Adopt, Duration, Hcl, KeptSettings, Props, RawResource, Resources } from "../../../public";
import type { ExternalSecretOptions, PublishArnOptions } from "../managed-master-options";

export function arnParameter(scope: Construct, arn: string, options: PublishArnOptions): TerraformResource {
  const { name, description, tags } = options;
  requireParameterName(scope, "name", name);
  const home = child(scope, options.id ?? Resources.constructId("Parameter", name));
  const body = { name, description, tags, type: "String", value: arn };
  const parameter = new RawResource(home, "Resource", {
    ...Props.metaArguments(scope, options),
    type: "aws_ssm_parameter",
    body,
  });
  Adopt.resource(home, parameter, options.adopt);
  new KeptSettings(home, "Kept", {
    resource: parameter,
    adopted: options.adopt !== undefined,
    paths: ["description", "tags"],
  });
  return parameter;
}

export function externalSecret(scope: Construct, arn: string, options: ExternalSecretOptions): TerraformResource {
  const { name, storeName, namespace = "default", usernameKey = "username", passwordKey = "password" } = options;
  const { apiVersion = "external-secrets.io/v1", refreshInterval = Duration.minutes(5) } = options;
  requireObjectName(scope, "name", name);
  requireObjectName(scope, "storeName", storeName);
  requireNamespace(scope, "namespace", namespace);
  requireSecretKey(scope, "usernameKey", usernameKey);
  requireSecretKey(scope, "passwordKey", passwordKey);
  if (usernameKey === passwordKey) {
    throw Props.error(
      scope,
      "passwordKey",
      `${Props.shown(passwordKey)} is the username's key too`,
      "use two different keys",
    );
  }
  Props.requireMatch(scope, "apiVersion", apiVersion, /^[a-z0-9.-]+\/\w+$/, "one such as external-secrets.io/v1beta1");
  const limits = { min: Duration.minutes(1), max: Duration.days(1), step: "minutes" } as const;
  Props.requireDuration(scope, "refreshInterval", refreshInterval, limits);
  const kind = Props.oneOf(scope, "storeKind", options.storeKind ?? "SecretStore", [
    "SecretStore",
    "ClusterSecretStore",
  ]);

  const entry = (secretKey: string, property: string): object => ({ secretKey, remoteRef: { key: arn, property } });
  const manifest = {
    apiVersion,
    kind: "ExternalSecret",
    metadata: { name, namespace },
    spec: {
      refreshInterval: goDuration(refreshInterval),
      secretStoreRef: { name: storeName, kind },
      target: { name },
      data: [entry(usernameKey, "username"), entry(passwordKey, "password")],
    },
  };
  const home = child(scope, options.id ?? Resources.constructId("ExternalSecret", namespace, name));
  return new RawResource(home, "Resource", {
    ...Props.metaArguments(scope, options),
    type: "kubernetes_manifest",
    body: { manifest },
  });
}

function child(scope: Construct, id: string): Construct {
  if (scope.node.tryFindChild(id)) {
    throw Props.error(scope, "id", `${Props.shown(id)} is taken`, "use another name, or give an id");
  }
  if (Hcl.isToken(id)) {
    const problem =
      "is a token, which Terraform cannot resolve in an address, so unrelated edits can change the address";
    throw upgradeError(
      scope,
      "id",
      problem,
      "give literal text, and keep the resource with terraform state mv",
      "literalId",
    );
  }
  return new Construct(scope, id);
}

/** Spelled as Go prints it, so that it shows no drift if the operator writes the object back. */
function goDuration(duration: Duration): string {
  const minutes = duration.toMinutes();
  return duration.isUnresolved || minutes < 60 ? `${minutes}m0s` : `${Math.floor(minutes / 60)}h${minutes % 60}m0s`;
}
