import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AwsDelivery, AwsRestartOptions, BoundAwsDelivery } from "./aws-delivery";
import { decryptStatement, grant, requireGrantedKey } from "./private/grants";
import { requireParameterName } from "./private/names";
import { IKey } from "./types";
import { warnIfRemoved } from "../../kit";
import { DeliveryBaseOptions, DeliveryKind, Hcl, KeptSettings, OwnText, Payload, Props } from "../../public";
import { binding, setWriteOnly } from "../../terraform/bindings";

type ParameterModule = typeof import("@cdktf/provider-aws/lib/ssm-parameter");

/** The options of `Delivery.ssmParameter`. */
export interface SsmParameterOptions extends DeliveryBaseOptions, AwsRestartOptions {
  /** The parameter's name, such as `/shop/db`. */
  readonly name: string;

  /**
   * The parameter's description.
   *
   * @default - none
   */
  readonly description?: string;

  /**
   * The key that encrypts the parameter. `grantRead` covers it.
   *
   * @default - the account's `aws/ssm` key
   */
  readonly kmsKey?: IKey;

  /**
   * The parameter's tags.
   *
   * @default - the provider's default tags
   */
  readonly tags?: Record<string, string>;

  /**
   * `Standard` holds 4 KB. `Advanced` holds 8 KB and is charged for. `Intelligent-Tiering` picks the one that fits.
   *
   * @default - the account's default tier, which is `Standard` unless somebody changed it
   */
  readonly tier?: string;
}

const TIERS = ["Standard", "Advanced", "Intelligent-Tiering"];

/**
 * Every update of a parameter sends a value. Unless the revision of a write-only value has changed, the provider sends
 * an empty one. So an edit of these settings must raise the revision. In 1.1.0 it did so only if there was a `tier`.
 */
function kindOf({ name, description, kmsKey, tier }: SsmParameterOptions): DeliveryKind {
  const settings = [description ?? "", kmsKey?.arn ?? "", Hcl.of`lower(${tier ?? ""})`];
  return { name: "Parameter", names: [name], ...(tier === undefined ? { laterSettings: settings } : { settings }) };
}

export class SsmParameterDelivery extends AwsDelivery {
  constructor(private readonly options: SsmParameterOptions) {
    super(kindOf(options), options);
  }

  protected create(scope: Construct, payload: Payload): BoundAwsDelivery {
    const { SsmParameter } = binding<ParameterModule>(scope, "aws", "ssm-parameter");
    const { name, description, kmsKey, tags, provider } = this.options;
    requireParameterName(scope, "name", name);
    const tier = this.options.tier && Props.oneOf(scope, "tier", this.options.tier, TIERS);
    const resource = new SsmParameter(scope, "Resource", {
      ...payload.metaArguments,
      name: Hcl.text(name),
      description: Hcl.optionalText(description),
      keyId: Hcl.optionalText(kmsKey?.arn),
      tags: Hcl.textMap(tags),
      tier: Hcl.optionalText(tier),
      type: "SecureString",
      ...(payload.writeOnly ? { valueWoVersion: payload.revision } : { value: payload.text }),
    });
    if (payload.writeOnly) {
      setWriteOnly(resource, { value_wo: payload.text });
    }
    warnIfRemoved(scope, this.options, "rewriteOnEdit");
    const adopted = this.options.adopt !== undefined;
    new KeptSettings(scope, "Kept", { resource, adopted, paths: ["description", "tags", "allowed_pattern"] });
    this.checkText(scope, payload.ownText, resource, tier);

    const arn = resource.getStringAttribute("arn");
    const statements = [
      { Effect: "Allow", Action: ["ssm:GetParameter", "ssm:GetParameters"], Resource: arn },
      ...(kmsKey ? [decryptStatement(kmsKey.arn, "PARAMETER_ARN", arn)] : []),
    ];
    return {
      resource,
      target: `the SSM parameter ${name}`,
      arn,
      grantRead: (role) =>
        requireGrantedKey(grant(scope, role, statements, provider), resource, {
          argument: "key_id",
          default: "alias/aws/ssm",
        }),
    };
  }

  private checkText(scope: Construct, own: OwnText, resource: TerraformResource, tier?: string): void {
    const larger = 'set tier to "Advanced", or use Delivery.secretsManager';
    if (tier === "Standard") {
      own.requireAtMost(4096, resource, "a standard parameter", larger);
    } else {
      own.requireAtMost(8192, resource, "a parameter", "use Delivery.secretsManager");
    }
    if (tier === undefined) {
      own.warnAbove(
        4096,
        "the text is over the 4096 bytes of the standard tier, which most accounts default to",
        larger,
      );
    }

    const literal = Hcl.withoutTokens(own.text, "");
    const fix = "remove it, or use Delivery.secretsManager";
    if (/\{\{.*\}\}/s.test(literal)) {
      throw Props.error(scope, own.prop, "SSM refuses a value with {{...}} in it", fix);
    }
    if (literal.includes("{{")) {
      Props.warn(scope, own.prop, "SSM may refuse a value with {{ in it", fix);
    }
  }
}
