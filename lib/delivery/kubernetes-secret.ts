import { createHash } from "crypto";
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { DeliveryConfig, ICredential, IDelivery } from "../core";
import { DeliveryContent, DeliveryOptions } from "./options";
import { entries, render, Rendered } from "./private/content";
import { restart } from "./private/restart";
import { OwnText } from "./private/size";
import { confirmedWrite } from "./private/write-only";
import { Workload } from "./workload";
import { adopt } from "../core/private/adoption";
import { address, amend } from "../core/private/amend";
import { metaArguments } from "../core/private/elements";
import { hcl, isToken, text } from "../core/private/hcl";
import { idFrom } from "../core/private/id";
import { requireExactText, requireWrittenOut, survivesTerraform } from "../core/private/input";
import { requireNamespace, requireObjectName, requireSecretKey } from "../core/private/kubernetes";
import { binding } from "../core/private/providers";
import { Marker } from "../core/private/stamp";

type SecretModule = typeof import("@cdktf/provider-kubernetes/lib/secret-v1");

/** The options of `Delivery.kubernetesSecret`. */
export interface KubernetesSecretOptions extends DeliveryOptions, DeliveryContent {
  /** The Secret's name. */
  readonly name: string;

  /**
   * The Secret's namespace, which must exist.
   *
   * @default "default"
   */
  readonly namespace?: string;

  /**
   * The Secret's type. Changing it recreates the Secret.
   *
   * @default "Opaque"
   */
  readonly type?: string;

  /**
   * The Secret's labels.
   *
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * The Secret's annotations.
   *
   * @default - none
   */
  readonly annotations?: Record<string, string>;

  /**
   * Workloads to restart after each new credential was written. Adding or removing one restarts it once.
   *
   * @default - none; pods that read the Secret into their environment keep the old credential
   */
  readonly restart?: Workload[];

  /**
   * Whether the workloads also restart when anything else in the Secret changes, such as a host or an `extra` key.
   *
   * Switching it on or off restarts them once.
   *
   * @default - they restart only for a new credential
   */
  readonly restartOnAnyChange?: boolean;
}

const NOT_EMPTY = hcl`try(length(self.data) > 0, false)`;

export class KubernetesSecretDelivery implements IDelivery {
  public readonly id: string;
  private readonly namespace: string;

  constructor(private readonly options: KubernetesSecretOptions) {
    this.namespace = options.namespace ?? "default";
    this.id = options.id ?? idFrom("Secret", this.namespace, options.name);
  }

  public bind(scope: Construct, credential: ICredential): DeliveryConfig {
    const { options, namespace } = this;
    requireObjectName(scope, "name", options.name);
    requireNamespace(scope, "namespace", namespace);
    requireWrittenOut(scope, { restart: options.restart, restartOnAnyChange: options.restartOnAnyChange });
    const content = render(credential, entries(scope, credential, options, credential.fields));
    const { resource, written } = this.write(scope, content);
    new OwnText(scope, options).requireAtMost(2 ** 20, resource, "a Kubernetes Secret");
    adopt(scope, resource, options.adopt);

    // A marker's id, since anyone who can read the pods could test guesses at a secret against a digest.
    const version = options.restartOnAnyChange
      ? new Marker(scope, "Content", { digest: hcl`sensitive(${content.digest})` }).id
      : credential.version;
    const restarts = (options.restart ?? []).map((workload) =>
      restart(scope, workload, {
        annotation: this.annotation(resource),
        version,
        namespace,
        provider: options.provider,
        after: written,
      }),
    );
    return { resource, target: `the Secret ${namespace}/${options.name}`, followedBy: [written, ...restarts] };
  }

  private write(
    scope: Construct,
    { value, ephemeral, digest }: Rendered<Record<string, string>>,
  ): { resource: TerraformResource; written: TerraformResource } {
    const { SecretV1 } = binding<SecretModule>(scope, "kubernetes", "secret-v1");
    const { name, labels, annotations, type, extra = {} } = this.options;
    const data = { ...value };
    Object.keys(data).forEach((key) => requireSecretKey(scope, Object.hasOwn(extra, key) ? "extra" : "keys", key));

    // Terraform normalises Unicode, so text that this would alter travels as base64.
    let binaryData: Record<string, string> | undefined;
    for (const [key, given] of Object.entries(extra)) {
      if (!survivesTerraform(given) && !isToken(given) && Buffer.from(given).toString() === given) {
        binaryData = { ...binaryData, [key]: Buffer.from(given).toString("base64") };
        delete data[key];
      } else {
        requireExactText(scope, `extra.${key}`, given);
      }
    }

    const config = {
      ...metaArguments(scope, this.options),
      ...text({ metadata: { name, namespace: this.namespace, labels, annotations }, type }),
    };
    if (ephemeral) {
      return confirmedWrite(scope, digest, (revision) => {
        const binary = binaryData && { binaryDataWo: binaryData, binaryDataWoRevision: revision };
        return new SecretV1(scope, "Resource", { ...config, ...binary, dataWo: text(data), dataWoRevision: revision });
      });
    }
    const resource = new SecretV1(scope, "Resource", { ...config, data: text(data), binaryData });
    // In the update that drops data_wo, the provider ignores `data` and writes no keys at all. That shows at plan as
    // a null, unless state still holds the `data` of a time before data_wo.
    const message =
      `${scope.node.path}: the provider empties a Secret when it stops being write-only, so it must be recreated. ` +
      `Run: terraform apply -replace=${address(resource)}`;
    amend(resource, { postcondition: { condition: NOT_EMPTY, message } });
    return { resource, written: resource };
  }

  /** The annotation's key, which must be literal and short. Stored in pod templates: never change it. */
  private annotation(secret: TerraformResource): string {
    const { name } = this.options;
    const fits = !isToken(name) && name.length <= 63;
    const unique = fits ? name : createHash("sha256").update(secret.friendlyUniqueId).digest("hex").slice(0, 16);
    return `credential-lifecycle/${unique}`;
  }
}
