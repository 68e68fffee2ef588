/** The resources that hand on a secret's ARN, and never its value. */
import { Annotations, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Duration } from "../../core";
import { adopt } from "../../core/private/adoption";
import { requireParameterName } from "../../core/private/aws";
import { requireDuration } from "../../core/private/durations";
import { metaArguments, RawResource } from "../../core/private/elements";
import { isToken, text } from "../../core/private/hcl";
import { idFrom } from "../../core/private/id";
import { inputError, oneOf, requireMatch, shown } from "../../core/private/input";
import { requireNamespace, requireObjectName, requireSecretKey } from "../../core/private/kubernetes";
import type { ExternalSecretOptions, PublishArnOptions } from "../managed-master-options";

export function arnParameter(scope: Construct, arn: string, options: PublishArnOptions): TerraformResource {
  const { name, description, tags } = options;
  requireParameterName(scope, "name", name);
  const home = child(scope, options.id ?? idFrom("Parameter", name));
  const body = { ...text({ name, description, tags }), type: "String", value: arn };
  const parameter = new RawResource(home, "Resource", "aws_ssm_parameter", body, metaArguments(scope, options));
  adopt(home, parameter, options.adopt);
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
    throw inputError(scope, "passwordKey", `${shown(passwordKey)} is the username's key too`, "use two different keys");
  }
  requireMatch(scope, "apiVersion", apiVersion, /^[a-z0-9.-]+\/\w+$/, "one such as external-secrets.io/v1beta1");
  const limits = { min: Duration.minutes(1), max: Duration.days(1), step: "minutes" } as const;
  requireDuration(scope, "refreshInterval", refreshInterval, limits);
  const kind = oneOf(scope, "storeKind", options.storeKind ?? "SecretStore", ["SecretStore", "ClusterSecretStore"]);

  const entry = (secretKey: string, property: string): object => ({ secretKey, remoteRef: { key: arn, property } });
  const manifest = text({
    apiVersion,
    kind: "ExternalSecret",
    metadata: { name, namespace },
    spec: {
      refreshInterval: goDuration(refreshInterval),
      secretStoreRef: { name: storeName, kind },
      target: { name },
      data: [entry(usernameKey, "username"), entry(passwordKey, "password")],
    },
  });
  const home = child(scope, options.id ?? idFrom("ExternalSecret", namespace, name));
  return new RawResource(home, "Resource", "kubernetes_manifest", { manifest }, metaArguments(scope, options));
}

function child(scope: Construct, id: string): Construct {
  if (scope.node.tryFindChild(id)) {
    throw inputError(scope, "id", `${shown(id)} is taken`, "use another name, or give an id");
  }
  if (isToken(id)) {
    const problem =
      "is a token, which Terraform cannot resolve in an address, so unrelated edits can change the address";
    Annotations.of(scope).addWarning(inputError(scope, "id", problem, "give literal text").message);
  }
  return new Construct(scope, id);
}

/** Spelled as Go prints it, so that it shows no drift if the operator writes the object back. */
function goDuration(duration: Duration): string {
  const minutes = duration.toMinutes();
  return duration.isUnresolved || minutes < 60 ? `${minutes}m0s` : `${Math.floor(minutes / 60)}h${minutes % 60}m0s`;
}
