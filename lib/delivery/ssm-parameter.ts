import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { ICredential, IKey } from "../core";
import { AwsDelivery, BoundAwsDelivery } from "./aws-delivery";
import { DeliveryContent, DeliveryOptions } from "./options";
import { Content, fieldOf, jsonDocument, render, template } from "./private/content";
import { confirmedWrite } from "./private/write-only";
import { adopt } from "../core/private/adoption";
import { decryptStatement, grant, requireParameterName } from "../core/private/aws";
import { metaArguments } from "../core/private/elements";
import { hcl, text } from "../core/private/hcl";
import { idFrom } from "../core/private/id";
import { inputError } from "../core/private/input";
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
}

export class SsmParameterDelivery extends AwsDelivery {
  constructor(private readonly options: SsmParameterOptions) {
    super(options.id ?? idFrom("Parameter", options.name));
  }

  protected create(scope: Construct, credential: ICredential): BoundAwsDelivery {
    const { SsmParameter } = binding<ParameterModule>(scope, "aws", "ssm-parameter");
    const { name, description, kmsKey, tags, provider } = this.options;
    requireParameterName(scope, "name", name);
    const { value, digest } = render(credential, this.content(scope, credential));
    const parameter = (content: object): TerraformResource =>
      new SsmParameter(scope, "Resource", {
        ...metaArguments(scope, this.options),
        ...text({ name, description, keyId: kmsKey?.arn, tags }),
        type: "SecureString",
        ...content,
      });
    const { resource, written } =
      digest === undefined
        ? { resource: parameter({ value: hcl`${value}` }), written: undefined }
        : confirmedWrite(scope, digest, (revision) => parameter({ valueWo: hcl`${value}`, valueWoVersion: revision }));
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
      grantRead: (role) => grant(scope, role, statements, provider),
    };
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
