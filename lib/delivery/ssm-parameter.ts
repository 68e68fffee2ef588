import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { ICredential, IKey } from "../core";
import { AwsDelivery, BoundAwsDelivery } from "./aws-delivery";
import { DeliveryContent, DeliveryOptions } from "./options";
import { Content, fieldOf, jsonDocument, render, template } from "./private/content";
import { OwnText } from "./private/size";
import { confirmedWrite } from "./private/write-only";
import { adopt } from "../core/private/adoption";
import { AttributePath } from "../core/private/attribute-path";
import { decryptStatement, grant, requireGrantedKey, requireParameterName } from "../core/private/aws";
import { canonicalScalar } from "../core/private/canonical";
import { metaArguments } from "../core/private/elements";
import { hcl, text, withoutTokens } from "../core/private/hcl";
import { idFrom } from "../core/private/id";
import { inputError, oneOf, requireWrittenOut, warn } from "../core/private/input";
import { pin } from "../core/private/pin";
import { binding } from "../core/private/providers";

type ParameterModule = typeof import("@cdktf/provider-aws/lib/ssm-parameter");

/** The options of `Delivery.ssmParameter`. */
export interface SsmParameterOptions extends DeliveryOptions, DeliveryContent {
  /** The parameter's name, such as `/shop/db`. */
  readonly name: string;

  /**
   * One field to write alone, instead of a JSON object.
   *
   * @default - the JSON object that `Delivery.secretsManager` writes
   */
  readonly field?: string;

  /**
   * One template to write alone, instead of a JSON object. See `templates` for the syntax.
   *
   * @default - the JSON object that `Delivery.secretsManager` writes
   */
  readonly template?: string;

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

  /**
   * With a password store: whether editing `description` or `kmsKey` writes the value again, as AWS requires.
   *
   * Switching it on or off writes the value again once.
   *
   * @default - such an edit stops the plan, and asks for this prop
   */
  readonly rewriteOnEdit?: boolean;
}

const TIERS = ["Standard", "Advanced", "Intelligent-Tiering"];

export class SsmParameterDelivery extends AwsDelivery {
  constructor(private readonly options: SsmParameterOptions) {
    super(options.id ?? idFrom("Parameter", options.name));
  }

  protected create(scope: Construct, credential: ICredential): BoundAwsDelivery {
    const { SsmParameter } = binding<ParameterModule>(scope, "aws", "ssm-parameter");
    const { name, description, kmsKey, tags, provider } = this.options;
    requireParameterName(scope, "name", name);
    const tier = this.options.tier && oneOf(scope, "tier", this.options.tier, TIERS);
    const { value, ephemeral, digest } = render(credential, this.content(scope, credential));
    const parameter = (content: object): TerraformResource =>
      new SsmParameter(scope, "Resource", {
        ...metaArguments(scope, this.options),
        ...text({ name, description, keyId: kmsKey?.arn, tags, tier }),
        type: "SecureString",
        ...content,
      });
    const { resource, written } = ephemeral
      ? this.writeOnly(scope, digest, (revision) => parameter({ valueWo: hcl`${value}`, valueWoVersion: revision }))
      : { resource: parameter({ value: hcl`${value}` }), written: undefined };
    this.checkText(scope, resource, tier);
    adopt(scope, resource, this.options.adopt);

    const arn = resource.getStringAttribute("arn");
    const statements = [
      { Effect: "Allow", Action: ["ssm:GetParameter", "ssm:GetParameters"], Resource: arn },
      ...(kmsKey ? [decryptStatement(kmsKey.arn, "PARAMETER_ARN", arn)] : []),
    ];
    return {
      resource,
      followedBy: written && [written],
      target: `the SSM parameter ${name}`,
      arn,
      grantRead: (role) =>
        requireGrantedKey(grant(scope, role, statements, provider), resource, {
          argument: "key_id",
          default: "alias/aws/ssm",
        }),
    };
  }

  /**
   * Each update of a parameter sends its value, and the provider sends an empty one unless the revision changed. So an
   * edit must raise the revision. It does so only on request, since a new digest would write released parameters again.
   */
  private writeOnly(
    scope: Construct,
    digest: string,
    create: (revision: number) => TerraformResource,
  ): ReturnType<typeof confirmedWrite> {
    const { description, kmsKey, tier, rewriteOnEdit, adopt: adoption } = this.options;
    requireWrittenOut(scope, { rewriteOnEdit });
    if (rewriteOnEdit || tier !== undefined) {
      const settings = [digest, description ?? "", kmsKey?.arn ?? "", hcl`lower(${tier ?? ""})`];
      return confirmedWrite(scope, hcl`sha256(jsonencode(${settings}))`, create);
    }
    const write = confirmedWrite(scope, digest, create);
    const fix = "set rewriteOnEdit: true";
    if (adoption) {
      // The apply that adopts a parameter must be able to change these.
      warn(scope, "adopt", "a later edit of description or kmsKey would fail, as the value is write-only", fix);
    } else {
      for (const argument of kmsKey ? ["description", "key_id"] : ["description"]) {
        const path = new AttributePath(scope, argument, write.resource, argument);
        pin(write.resource, path, (setting) => canonicalScalar(setting, ""), fix);
      }
    }
    return write;
  }

  private checkText(scope: Construct, resource: TerraformResource, tier?: string): void {
    const own = new OwnText(scope, this.options);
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

    const literal = withoutTokens(own.text, "");
    const fix = "remove it, or use Delivery.secretsManager";
    if (/\{\{.*\}\}/s.test(literal)) {
      throw inputError(scope, own.prop, "SSM refuses a value with {{...}} in it", fix);
    }
    if (literal.includes("{{")) {
      warn(scope, own.prop, "SSM may refuse a value with {{ in it", fix);
    }
  }

  private content(scope: Construct, credential: ICredential): Content<string> {
    const { field, template: source, keys, extra, templates } = this.options;
    if ([field, source, keys ?? extra ?? templates].filter((given) => given !== undefined).length > 1) {
      const fix = "give field, or template, or the keys of a JSON object (keys, extra, templates)";
      throw inputError(scope, field === undefined ? "template" : "field", "a parameter holds one value", fix);
    }
    if (field !== undefined) {
      const secret = fieldOf(scope, "field", credential, field);
      return (unwrap) => unwrap(secret);
    }
    return source === undefined
      ? jsonDocument(scope, credential, this.options)
      : template(scope, "template", credential, source);
  }
}
