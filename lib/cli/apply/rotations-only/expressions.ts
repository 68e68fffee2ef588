/** What an expression in the stack's JSON gives on the state as it is. */
import { OPEN } from "./values";
import { Configuration } from "../../../model/configuration";
import { Instance } from "../../../model/plan/instances";
import { templateToExpression } from "../../../terraform/private/literal";
import { isObject, stepsOf } from "../../../terraform/private/paths";
import { isLiteral } from "../../../terraform/private/scan";
import { Terraform } from "../terraform";

/** A value of the JSON syntax, in the native one. */
function expressionOf(json: unknown): string {
  if (Array.isArray(json)) {
    return `[${json.map(expressionOf).join(", ")}]`;
  }
  if (isObject(json)) {
    const entries = Object.entries(json).map(([key, item]) => `(${expressionOf(key)}) = ${expressionOf(item)}`);
    return `{${entries.join(", ")}}`;
  }
  return typeof json === "string" ? templateToExpression(json) : `${json ?? null}`;
}

/** Evaluates expressions on the state as it is. The values hold secrets, and are never printed or saved. */
export class Evaluator {
  private readonly values = new Map<string, unknown>();

  constructor(private readonly stack: Configuration) {}

  /** What a part of an instance's body gives. An expression that `evaluate` has not answered gives `OPEN`. */
  valueOf(written: unknown, instance?: Instance): unknown {
    if (Array.isArray(written)) {
      return written.map((item) => this.valueOf(item, instance));
    }
    if (isObject(written)) {
      const entries = Object.entries(written).filter(([key]) => key !== "//");
      // A key may be an expression too.
      const keys = entries.map(([key]) => this.valueOf(key, instance));
      const values = entries.map(([, item], i) => [keys[i], this.valueOf(item, instance)]);
      return keys.includes(OPEN) ? OPEN : Object.fromEntries(values);
    }
    if (typeof written !== "string" || isLiteral(written)) {
      return typeof written === "string" ? written.replace(/([$%])\1\{/g, "$1{") : written;
    }
    const expression = this.within(instance, templateToExpression(written));
    if (!this.values.has(expression)) {
      this.values.set(expression, OPEN);
    }
    return this.values.get(expression);
  }

  /**
   * Answers all that `valueOf` was asked. An expression stays open if it reads what state does not hold.
   *
   * @param standIns By block, an expression to read in its place.
   */
  async evaluate(terraform: Pick<Terraform, "evaluate">, standIns: Map<string, string>): Promise<void> {
    // The console opens no ephemeral resource, and an error there would cost all the answers.
    const isPossible = (expression: string): boolean =>
      !this.stack.referencesIn(`\${${expression}}`).some(({ target }) => target.kind === "ephemeral");
    const asked = [...this.values.keys()].filter(isPossible);
    const names = new Map([...standIns.keys()].map((block, i) => [block, `credential_lifecycle_${i}`]));
    const redirected = (text: string): string =>
      text.replace(/(?<![\w.])\w+\.[\w-]+/g, (block) => (names.has(block) ? `local.${names.get(block)}` : block));
    const added = Object.fromEntries([...standIns].map(([block, value]) => [names.get(block), `\${${value}}`]));
    const changed = JSON.parse(redirected(JSON.stringify(this.stack.json.locals ?? {})));
    const answers = asked.length > 0 ? await terraform.evaluate(asked.map(redirected), added, changed) : new Map();
    answers.forEach((value, i) => this.values.set(asked[i], value));
  }

  /** The console has no `each` and no `count`, so a `for` supplies them. */
  private within(instance: Instance | undefined, expression: string): string {
    if (!instance || instance.address === instance.block || !/\b(each|count)\./.test(expression)) {
      return expression;
    }
    const key = `${stepsOf(instance.address).at(-1)}`.slice(1, -1);
    const all = this.stack.body(instance.block)?.for_each;
    const value = `try(${expressionOf(all)}[${key}], ${key})`;
    return all === undefined
      ? `[for count in [{index = ${key}}] : ${expression}][0]`
      : `[for each in [{key = ${key}, value = ${value}}] : ${expression}][0]`;
  }
}
