import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { CredentialBase, CredentialFormat, ICredential } from "./credential";
import { DeliveryBaseOptions, DeliveryKind } from "./delivery-options";
import { Generations } from "./generations";
import { OwnText } from "./own-text";
import { entries, render, Rendered, singleText } from "./private/content";
import { createVersionFirst, createVersionFirstIfHarmless } from "./private/create-version-first";
import { handoversOf } from "./private/handover";
import { restartVersion } from "./private/restart-version";
import { Rollout } from "./rollout";
import { Rotation } from "./rotation";
import { IPattern, Props } from "../props";
import { survivesTerraform } from "../props/private/values";
import { Hcl, Marker, Remedy, ResourceOptions } from "../terraform";
import { escaped } from "../terraform/private/expression";
import { Ids } from "../terraform/private/ids";
import { NOW } from "../terraform/private/times";

/** What a delivery has to write. Its text is safe to give to any resource as it is. */
export class Payload {
  /** @internal */
  public static _for(
    scope: Construct,
    credential: ICredential,
    kind: DeliveryKind,
    options: DeliveryBaseOptions,
  ): Payload {
    return new Payload(scope, credential, kind, options);
  }

  /** The user's `provider` and `dependsOn`, checked, to spread into the resource's props. */
  public readonly metaArguments: ResourceOptions;

  /** The text that the user adds to the credential's fields, for checking the place's limits. */
  public readonly ownText: OwnText;

  private readonly content: Rendered<string | Record<string, string>>;
  /** May be in state, and changes whenever the content or the credential does. */
  private readonly digest: string;
  /** The keys whose text Terraform would change, as base64. */
  private readonly encoded: Record<string, string> = {};
  private readonly asked = { writeOnly: false, base64Keys: false };
  private writes?: Rotation;
  private written?: TerraformResource;

  private constructor(
    private readonly scope: Construct,
    private readonly credential: ICredential,
    private readonly kind: DeliveryKind,
    private readonly options: DeliveryBaseOptions,
  ) {
    this.metaArguments = Props.metaArguments(scope, options);
    this.content = kind.keyed
      ? render(entries(scope, credential, options, credential.fields))
      : render(singleText(scope, credential, options, kind.name.toLowerCase()));
    this.digest = Hcl.of`sha256(jsonencode(${[credential.version, this.content.outline]}))`;
    this.ownText = OwnText._of(scope, kind.keyed ? { ...options, template: undefined } : options);

    for (const [key, text] of Object.entries(options.extra ?? {})) {
      if (!survivesTerraform(text) && !Hcl.isToken(text) && Buffer.from(text).toString() === text) {
        this.encoded[key] = Buffer.from(text).toString("base64");
      } else {
        Props.requireExactText(scope, `extra.${key}`, text);
      }
    }
  }

  /** The convention that the credential's fields follow, if any. The user's `keys` may leave some of them out. */
  public get format(): CredentialFormat | undefined {
    return (this.credential as Partial<CredentialBase>).format;
  }

  /** The content as one text. For a place that holds keys, a JSON object of them. */
  public get text(): string {
    return this.kind.keyed ? Hcl.of`jsonencode(${this.keys})` : Hcl.of`${this.content.value}`;
  }

  /** The content by key, for a place that holds keys. */
  public get keys(): Record<string, string> {
    return escaped(Object.fromEntries(this.allKeys.filter(([key]) => !Object.hasOwn(this.encoded, key))));
  }

  /**
   * The `extra` keys whose text Terraform would change, as base64. They are not among `keys`.
   *
   * Terraform normalises Unicode. A delivery that never reads this refuses such text at synth.
   */
  public get base64Keys(): Record<string, string> | undefined {
    this.asked.base64Keys = true;
    return Object.keys(this.encoded).length > 0 ? escaped(this.encoded) : undefined;
  }

  /**
   * Whether the content must stay out of state, and so can only go to a write-only argument.
   *
   * A delivery that reads neither this nor `revision` refuses such a credential at synth.
   */
  public get writeOnly(): boolean {
    this.asked.writeOnly = true;
    return this.content.ephemeral;
  }

  /**
   * The number for a write-only argument's version. It changes whenever the content must be sent.
   *
   * A provider cannot read such an argument back, so it would save a failed update as done. Reading this turns on a
   * check that notices that, and that stops the next plan with the command which sends the same credential again.
   */
  public get revision(): number {
    this.asked.writeOnly = true;
    return Hcl.revision(this.kind.versioned ? this.digestWithSettings : this.checkedWrites.version);
  }

  /** The remedy that changes `revision`, and so sends the same content again. Not for a `versioned` place. */
  public get resend(): Remedy {
    return this.checkedWrites.remedy;
  }

  /**
   * A value that is not secret and that changes exactly when the credential does.
   *
   * If the content has `previous_` or `next_` fields, it also changes when those do.
   */
  public get credentialVersion(): string {
    const { version } = this.credential;
    const others = Generations._versionsIn(this.scope, this.content.named);
    return others.length > 0 ? Hcl.of`uuidv5("oid", jsonencode(${[version, ...others]}))` : version;
  }

  /** A value that is not secret and that changes when anything in the content does, such as an `extra` key. */
  public get contentVersion(): string {
    // The digest itself would let a reader test guesses at the secret. So this is the id of a marker that follows it.
    const triggers = { digest: Hcl.of`sensitive(${this.digest})` };
    return ((this.scope.node.tryFindChild("Content") as Marker) ?? new Marker(this.scope, "Content", { triggers })).id;
  }

  /** An expression that is true in the run that issues or adopts the credential. */
  public get isIssuedNow(): string {
    return Hcl.of`contains(${handoversOf(this.credential).map(({ changedAt }) => changedAt)}, ${NOW})`;
  }

  /**
   * A value for a pod's annotation. It is not secret, and changes with any change of the content. Call it once.
   *
   * @param isHeld An expression that is true in the delivery's first run if consumers already hold this content. The
   * value is then null until the content changes.
   */
  public restartVersion(isHeld?: string): string {
    return restartVersion(this.scope, { version: this.credentialVersion, digest: this.digest, isHeld });
  }

  /**
   * Lets the old credential wait for a workload that the delivery restarts. Undefined if it ends at once anyway.
   *
   * @param id Is part of resource addresses: keep it stable.
   * @param workload Names it in messages, such as `the Deployment shop/api`.
   */
  public rollout(id: string, workload: string): Rollout | undefined {
    const handovers = handoversOf(this.credential);
    return handovers.some(({ hasPredecessor }) => hasPredecessor)
      ? Rollout._of(this.scope, id, workload, this.credentialVersion, handovers)
      : undefined;
  }

  /**
   * Requires that every key matches the place's rule.
   *
   * @param allowed Says in words what the pattern allows, after "use".
   */
  public requireKeys(pattern: IPattern, allowed: string): void {
    for (const [key] of this.allKeys) {
      Props.requireMatch(
        this.scope,
        Object.hasOwn(this.options.extra ?? {}, key) ? "extra" : "keys",
        key,
        pattern,
        allowed,
      );
    }
  }

  /**
   * Has the new version of a `versioned` place created before the old one is destroyed, so that readers always find one.
   *
   * Terraform extends that order to all that the version depends on. Synthesis warns of each such resource outside the
   * credential, and refuses a credential that has no room for it.
   *
   * @param alternative Tells the user how to do without.
   */
  public createFirst(version: TerraformResource, alternative?: string): void {
    createVersionFirst(this.scope, version, alternative);
  }

  /** Like `createFirst`, but leaves the order as it is where `createFirst` would warn or refuse. */
  public preferCreateFirst(version: TerraformResource): void {
    createVersionFirstIfHarmless(this.scope, version);
  }

  /** What to wait for until the content is known to have reached `resource`, for example before a restart. */
  public writtenTo(resource: TerraformResource): TerraformResource {
    const { identityAttribute } = this.kind;
    const identity = identityAttribute && resource.getStringAttribute(identityAttribute);
    // Counted as adopted, since the copy may be older than the credential's password store. Its first write-only write
    // is then an update, which can fail unseen.
    this.written ??= this.writes?.track(resource, { adopted: true, identity }).resource;
    return this.written ?? resource;
  }

  /**
   * Refuses a content that the delivery has no way to write.
   *
   * @internal
   */
  public _requireFullyUsed(): void {
    if (this.content.ephemeral && !this.asked.writeOnly) {
      const problem = "the credential stays out of state, and this delivery has no write-only argument";
      const fix = "use another delivery, or remove the credential's passwordStore or set its writeOnly to false";
      throw Props.error(this.scope, "deliverTo", problem, fix);
    }
    for (const key of this.asked.base64Keys ? [] : Object.keys(this.encoded)) {
      Props.requireExactText(this.scope, `extra.${key}`, this.options.extra?.[key] as string);
    }
  }

  private get digestWithSettings(): string {
    const { settings, laterSettings } = this.kind;
    const digestWith = (values: string[]): string => Hcl.of`sha256(jsonencode(${[this.digest, ...values]}))`;
    if (settings || !laterSettings) {
      return settings ? digestWith(settings) : this.digest;
    }
    const now = Hcl.of`sha256(jsonencode(${laterSettings}))`;
    const first =
      (this.scope.node.tryFindChild("Settings") as Marker) ?? new Marker(this.scope, "Settings", { record: now });
    return Hcl.of`(${first.recorded} == ${now} ? ${this.digest} : ${digestWith(laterSettings)})`;
  }

  private get checkedWrites(): Rotation {
    return (this.writes ??= new Rotation(this.scope, Ids.write, { trigger: this.digestWithSettings }));
  }

  private get allKeys(): [string, string][] {
    if (typeof this.content.value === "string") {
      throw Props.error(this.scope, "keyed", "is not set, so the payload has no keys", "set it in the delivery's kind");
    }
    return Object.entries(this.content.value);
  }
}
