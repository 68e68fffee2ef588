/** What `keepPrevious` changes about a credential's props and fields. */
import { IConstruct } from "constructs";
import { Props, SecretValue } from "../../props";
import { Hcl } from "../../terraform";
import { Adoption } from "../adoption";
import type { Generations } from "../generations";
import type { Rotation } from "../rotation";

const FORM = /^(previous|next|all)_(.+)$/s;

/** A field such as `previous_password`, if the name is one. */
export function generationField(
  fields: Record<string, SecretValue>,
  name: string,
  generations?: Generations,
): SecretValue | undefined {
  const [, form, base] = FORM.exec(name) ?? [];
  if (!generations || !Object.hasOwn(fields, base)) {
    return undefined;
  }
  const from = (value: string): string =>
    form === "all" ? Hcl.of`jsonencode(${generations.all(value)})` : generations[form as "previous" | "next"](value);
  return fields[base].derive({ from });
}

/** What to do about a field that is not among `names`. */
export function fieldAdvice(names: string[], name: string): string {
  return names.includes(FORM.exec(name)?.[2] ?? "")
    ? "give the credential the strategy RotationStrategy.keepPrevious"
    : `use one of ${names.join(", ")}`;
}

/** An `import` block names one instance, and fails once that generation has ended. */
export function refuseImport(scope: IConstruct, rotation?: Rotation, adopt?: Adoption): void {
  if (rotation?.generations && adopt?.importId !== undefined) {
    const fix = "import it with another strategy and apply; then remove adopt and switch to keepPrevious";
    throw Props.error(scope, "adopt.importId", "keepPrevious cannot import a generation", fix);
  }
}
