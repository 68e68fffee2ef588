import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { DeliveryBaseOptions } from "./delivery-options";
import { Props } from "../props";
import { Hcl, Resources } from "../terraform";

/**
 * The text that the user adds to a delivery's fields, in `extra` and in templates.
 *
 * Its checks refuse a content that is too large before the credential changes. A new credential is unknown at plan,
 * so only this text can be counted.
 */
export class OwnText {
  /** @internal */
  public static _of(scope: Construct, options: DeliveryBaseOptions): OwnText {
    return new OwnText(scope, options);
  }

  /** The props that give it, for a message. */
  public readonly prop: string;

  /** All of it, as one string that may hold tokens. */
  public readonly text: string;

  private constructor(
    private readonly scope: Construct,
    options: DeliveryBaseOptions,
  ) {
    const { extra = {}, templates = {}, template } = options;
    const filledIn = (source: string): string =>
      source.replace(/\{\{\{\{|\{\{[^{}]*\}\}/g, (match) => (match === "{{{{" ? "{{" : ""));
    const given = {
      extra: Object.values(extra),
      templates: Object.values(templates).map(filledIn),
      template: template === undefined ? [] : [filledIn(template)],
    };
    this.prop = Object.entries(given)
      .flatMap(([prop, texts]) => (texts.length > 0 ? prop : []))
      .join(" and ");
    this.text = Object.values(given).flat().join("");
  }

  /**
   * Fails above a size: at synth, or in the plan of `resource` if the text has tokens.
   *
   * @param place Names what has the limit, such as `a Kubernetes Secret`.
   */
  public requireAtMost(
    bytes: number,
    resource: TerraformResource,
    place: string,
    fix = "keep the text elsewhere",
  ): void {
    const problem = `the text is over the ${bytes} bytes that ${place} holds`;
    if (this.knownBytes > bytes) {
      throw Props.error(this.scope, this.prop, problem, fix);
    }
    if (Hcl.isToken(this.text)) {
      Resources.amend(resource, {
        precondition: Props.condition(this.scope, this.prop, this.fits(bytes), problem, fix),
      });
    }
  }

  /** Warns above a size: at synth, or at plan if the text has tokens. */
  public warnAbove(bytes: number, problem: string, fix: string): void {
    if (this.knownBytes > bytes) {
      Props.warn(this.scope, this.prop, problem, fix);
    } else if (Hcl.isToken(this.text)) {
      Props.warnAtPlan(
        this.scope,
        "Size",
        Props.condition(new Construct(this.scope, "Advice"), this.prop, this.fits(bytes), problem, fix),
      );
    }
  }

  private get knownBytes(): number {
    return Buffer.byteLength(Hcl.withoutTokens(this.text, ""));
  }

  private fits(bytes: number): string {
    return Hcl.of`nonsensitive(sensitive(${Hcl.byteLength(this.text)} <= ${bytes}))`;
  }
}
