import { Annotations, Aspects, IAspect, TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import { Finding, FindingLevel } from "./finding";
import { Duration, Props } from "../props";
import { CheckedStack } from "./private/checked-stack";
import { describe, judge, WAIVER } from "./private/judge";
import { RULES } from "./private/rules";
import { requireMaxAge } from "./private/rules/max-age";
import { LifecycleError } from "../terraform/private/errors";
import { aspectsOn, editRendering, onEverySynthesis } from "../terraform/private/framework";
import { Json } from "../terraform/private/paths";

/** The props of `CredentialChecks`. */
export interface CredentialChecksProps {
  /**
   * Whether warnings are reported as errors, and so stop the synthesis too.
   *
   * @default false
   */
  readonly strict?: boolean;

  /**
   * The longest period at which a credential may rotate. One that rotates less often, or never, is a finding.
   *
   * @default - credentials need not rotate
   */
  readonly maxAge?: Duration;
}

/**
 * Finds broken credential wiring in the JSON that a stack emits, whichever constructs and overrides wrote it.
 *
 * Add it to an App, a stack or any smaller scope. Each finding becomes an annotation on the construct at fault.
 */
export class CredentialChecks implements IAspect {
  /** Adds checks to a scope. Unlike `Aspects.of(scope).add`, this also works across two copies of `constructs`. */
  public static addTo(scope: IConstruct, props?: CredentialChecksProps): CredentialChecks {
    const checks = new CredentialChecks(props);
    Aspects.of(scope).add(checks);
    onEverySynthesis(CredentialChecks.synthesize, scope);
    return checks;
  }

  /**
   * Accepts the findings of one rule on a construct and all within it.
   *
   * @param rule The rule's id, such as `ignored-secret`.
   * @param reason Why the finding does no harm here.
   */
  public static waive(scope: IConstruct, rule: string, reason: string): void {
    const ids = RULES.map(({ id }) => id);
    const waiver = { rule: Props.oneOf(scope, "rule", rule, ids), reason };
    Props.requireText(scope, "reason", reason, "a sentence on why the finding does no harm here");
    scope.node.addMetadata(WAIVER, waiver);
  }

  private static synthesize(stack: TerraformStack): void {
    const present = new Set<CredentialChecks>();
    for (const scope of [...stack.node.scopes, ...stack.node.findAll()]) {
      for (const aspect of aspectsOn(scope)) {
        if (aspect instanceof CredentialChecks) {
          aspect.scopes.add(scope);
          aspect.pending.delete(stack);
          present.add(aspect);
        }
      }
    }
    const json = present.size > 0 && stack.toTerraform();
    present.forEach((checks) => checks.check(stack, json));
  }

  private readonly scopes = new Set<IConstruct>();
  /** The stacks that were visited, and are yet to be checked. */
  private readonly pending = new Set<TerraformStack>();
  private readonly results = new Map<TerraformStack, Finding[]>();

  constructor(private readonly props: CredentialChecksProps = {}) {
    onEverySynthesis(CredentialChecks.synthesize);
  }

  /** What the last synthesis found, less what is waived. Throws if no stack was checked yet. */
  public get findings(): Finding[] {
    if (this.results.size === 0) {
      throw new LifecycleError(
        "not-synthesized",
        "CredentialChecks: findings: no stack was checked yet; synthesize first, and with Testing.synth add the " +
          "checks to the stack, not the App",
      );
    }
    return [...this.results.values()].flat();
  }

  /** Called by cdktf. */
  public visit(node: IConstruct): void {
    this.scopes.add(node);
    const stack = node.node.scopes.filter(TerraformStack.isStack).at(-1);
    if (stack && !this.pending.has(stack)) {
      this.pending.add(stack);
      // Later aspects may still change the stack, and `Testing.synth` runs nothing else before it renders the JSON.
      editRendering(stack, (json) => {
        if (this.pending.delete(stack)) {
          this.check(stack, json);
        }
      });
    }
  }

  private check(stack: TerraformStack, json: Json): void {
    if (this.props.maxAge !== undefined) {
      requireMaxAge(stack, "CredentialChecks.maxAge", this.props.maxAge);
    }
    const findings = judge(new CheckedStack(stack, json), this.scopes, this.props).map(({ construct, finding }) => {
      const level = this.props.strict ? FindingLevel.ERROR : finding.level;
      const message = describe(finding);
      const isError = level === FindingLevel.ERROR;
      if (!construct.node.metadata.some(({ type, data }) => data === message && type.endsWith("error") === isError)) {
        Annotations.of(construct)[isError ? "addError" : "addWarning"](message);
      }
      return { ...finding, level };
    });
    this.results.set(stack, findings);
  }
}
