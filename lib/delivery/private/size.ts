/**
 * Refuses content that is too large for its place before the credential changes.
 *
 * A new credential is unknown at plan, so only the user's own text is counted.
 */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { amend } from "../../core/private/amend";
import { hcl, isToken, withoutTokens } from "../../core/private/hcl";
import { inputError, warn } from "../../core/private/input";
import { byteLength, inputCondition, warnAtPlan } from "../../core/private/input-condition";
import { DeliveryContent } from "../options";

/** The text that the user adds to the fields. */
export class OwnText {
  /** The props that give it, for a message. */
  readonly prop: string;
  /** All of it, as one string that may hold tokens. */
  readonly text: string;

  constructor(
    private readonly scope: Construct,
    { extra = {}, templates = {}, template }: DeliveryContent & { template?: string },
  ) {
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

  /** Fails at synth, or at plan if the text has tokens. */
  requireAtMost(bytes: number, resource: TerraformResource, place: string, fix = "keep the text elsewhere"): void {
    const problem = `the text is over the ${bytes} bytes that ${place} holds`;
    if (this.knownBytes > bytes) {
      throw inputError(this.scope, this.prop, problem, fix);
    }
    if (isToken(this.text)) {
      amend(resource, { precondition: inputCondition(this.scope, this.prop, this.fits(bytes), problem, fix) });
    }
  }

  /** Warns at synth, or at plan if the text has tokens. */
  warnAbove(bytes: number, problem: string, fix: string): void {
    if (this.knownBytes > bytes) {
      warn(this.scope, this.prop, problem, fix);
    } else if (isToken(this.text)) {
      warnAtPlan(
        this.scope,
        "Size",
        inputCondition(new Construct(this.scope, "Advice"), this.prop, this.fits(bytes), problem, fix),
      );
    }
  }

  private get knownBytes(): number {
    return Buffer.byteLength(withoutTokens(this.text, ""));
  }

  private fits(bytes: number): string {
    return hcl`nonsensitive(sensitive(${byteLength(this.text)} <= ${bytes}))`;
  }
}
