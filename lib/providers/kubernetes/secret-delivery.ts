import { createHash } from "crypto";
import { Lazy, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { checkContent } from "./private/adoption";
import { restart } from "./private/restart";
import { Workload } from "./workload";
import { requireNamespace, requireObjectName, SECRET_KEYS, upgradeError, warnIfRemoved } from "../../kit";
import {
  CredentialFormat,
  DeliveryBase,
  DeliveryConfig,
  DeliveryContent,
  DeliveryOptions,
  Duration,
  Hcl,
  KeptSettings,
  Moved,
  Payload,
  Props,
  Remedy,
  Resources,
} from "../../public";
import { binding, setWriteOnly } from "../../terraform/bindings";

type SecretModule = typeof import("@cdktf/provider-kubernetes/lib/secret-v1");

/** What both kinds of Kubernetes Secret take. */
export interface KubernetesSecretBaseOptions extends DeliveryOptions, DeliveryContent {
  /** The Secret's name. */
  readonly name: string;

  /**
   * The Secret's namespace, which must exist.
   *
   * @default "default"
   */
  readonly namespace?: string;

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
}

/** The options of `Delivery.kubernetesSecret`. */
export interface KubernetesSecretOptions extends KubernetesSecretBaseOptions {
  /**
   * The Secret's type. Changing it recreates the Secret.
   *
   * @default - `kubernetes.io/tls` for a certificate with the keys `tls.crt` and `tls.key`, and otherwise `Opaque`
   */
  readonly type?: string;

  /**
   * Workloads to restart after each change of the Secret's content. Adding or removing one restarts it once.
   *
   * @default - none; pods that read the Secret into their environment keep the old credential
   */
  readonly restart?: Workload[];

  /**
   * How long the apply waits for a restarted workload's new pods, if the old credential lives until then: up to 12 hours.
   *
   * A Deployment or StatefulSet of this stack that waits for its own rollout has its own `timeouts` instead.
   *
   * @default Duration.minutes(10)
   */
  readonly rolloutTimeout?: Duration;
}

const KEPT = ["metadata[0].labels", "metadata[0].annotations", "type", "immutable"];
const REVISIONS = ["data_wo_revision", "binary_data_wo_revision"];

export class KubernetesSecretDelivery extends DeliveryBase {
  private readonly namespace: string;

  constructor(private readonly options: KubernetesSecretOptions) {
    const namespace = options.namespace ?? "default";
    super({ name: "Secret", names: [namespace, options.name], keyed: true }, options);
    this.namespace = namespace;
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    const { options, namespace } = this;
    requireObjectName(scope, "name", options.name);
    requireNamespace(scope, "namespace", namespace);
    Props.requireWrittenOut(scope, { restart: options.restart });
    warnIfRemoved(scope, options, "restartOnAnyChange");
    const data = this.dataOf(scope, payload);
    const resource = this.secret(scope, payload, data);
    payload.ownText.requireAtMost(2 ** 20, resource, "a Kubernetes Secret");

    const after = payload.writtenTo(resource);
    const isHeld = options.adopt && checkContent(scope, resource, payload, data, { name: options.name, namespace });
    const { restart: workloads = [], provider, rolloutTimeout: timeout } = options;
    const version = workloads.length > 0 ? payload.restartVersion(isHeld) : "";
    const annotation = this.annotation(resource);
    const restarts = workloads.map((workload) =>
      restart(scope, workload, { annotation, version, namespace, provider, after, payload, timeout }),
    );
    return { resource, target: `the Secret ${namespace}/${options.name}`, followedBy: restarts };
  }

  /** What the Secret holds, by key. */
  protected dataOf(_scope: Construct, payload: Payload): Record<string, string> {
    payload.requireKeys(...SECRET_KEYS);
    return payload.keys;
  }

  private secret(scope: Construct, payload: Payload, keys: Record<string, string>): TerraformResource {
    const { SecretV1 } = binding<SecretModule>(scope, "kubernetes", "secret-v1");
    const { base64Keys } = payload;
    const isTls = payload.format === CredentialFormat.TLS && "tls.crt" in keys && "tls.key" in keys;
    const { name, labels, annotations, adopt } = this.options;
    const { type = isTls && !adopt ? "kubernetes.io/tls" : undefined } = this.options;
    const kept = {
      adopted: adopt !== undefined,
      paths: KEPT,
      defaults: isTls ? { type: "kubernetes.io/tls" } : undefined,
    };
    const config = {
      ...payload.metaArguments,
      metadata: {
        name: Hcl.text(name),
        namespace: Hcl.text(this.namespace),
        labels: Hcl.textMap(labels),
        annotations: Hcl.textMap(annotations),
      },
      type: Hcl.optionalText(type),
    };
    if (payload.writeOnly) {
      const { revision } = payload;
      const revisions = { dataWoRevision: revision, binaryDataWoRevision: base64Keys && revision };
      const secret = new SecretV1(scope, "Resource", { ...config, ...revisions });
      setWriteOnly(secret, { data_wo: keys, binary_data_wo: base64Keys });
      new KeptSettings(scope, "Kept", { ...kept, resource: secret });
      return secret;
    }
    const resource = new SecretV1(scope, "Resource", { ...config, data: keys, binaryData: base64Keys });
    new KeptSettings(scope, "Kept", { ...kept, resource });
    // An update that removes a revision ignores `data`, and writes no keys at all. So the revisions stay until the Secret is
    // replaced, and a plan stops while it has one.
    Resources.amend(resource, {
      ignoreChanges: REVISIONS,
      postcondition: {
        condition: Hcl.of`(coalesce(self.data_wo_revision, 0) == 0)`,
        message: `${scope.node.path}: the provider empties a Secret when it stops being write-only, so it must be recreated.`,
        remedy: Remedy.replace(resource),
      },
    });
    this.refuseEmptyValues(scope, resource);
    return resource;
  }

  /** The provider takes an empty value for no change, so the key would keep whatever secret it has held. */
  private refuseEmptyValues(scope: Construct, secret: TerraformResource): void {
    const problem = "is empty, and the provider would leave the key's former value in the Secret";
    const fix = "remove the key, or give it a text";
    for (const map of ["extra", "templates"] as const) {
      for (const [key, text] of Object.entries(this.options[map] ?? {})) {
        if (text === "") {
          throw upgradeError(scope, `${map}.${key}`, problem, fix, "emptyValue");
        }
        if (Hcl.withoutTokens(text, "") === "") {
          const hasText = Hcl.of`nonsensitive(sensitive(try(length(tostring(${text})) > 0, false)))`;
          Resources.amend(secret, {
            precondition: Props.condition(scope, `${map}.${key}.length`, hasText, problem, fix),
          });
        }
      }
    }
  }

  /** The annotation's key, which must be literal and short. Stored in pod templates: never change it. */
  private annotation(secret: TerraformResource): string {
    const { name } = this.options;
    if (!Hcl.isToken(name) && name.length <= 63) {
      return `credential-lifecycle/${name}`;
    }
    // The key is made from the Secret's oldest logical id, so that moving the construct restarts nothing. That id is
    // known only once the construct tree is complete.
    const produce = (): string => {
      const [{ logicalId = "" }] = Moved.history(secret);
      return `credential-lifecycle/${createHash("sha256").update(logicalId).digest("hex").slice(0, 16)}`;
    };
    return Lazy.stringValue({ produce });
  }
}
