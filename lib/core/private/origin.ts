/** Where a value comes from. Ask only when the construct tree is complete. */
import { TerraformElement, TerraformResource } from "cdktf";
import { IConstruct } from "constructs";
import { Synthesis } from "../../terraform";
import { blockAddress, Json, stringsIn, valuesAt } from "../../terraform/private/paths";
import { perStack } from "../../terraform/private/per-stack";
import { dependenciesOf } from "../../terraform/private/references";
import { addressOf } from "../../terraform/private/repetition";
import { scan } from "../../terraform/private/scan";

export interface Origin {
  /** Whether it is made from an ephemeral variable or resource. */
  readonly isEphemeral: boolean;
  /** Whether it is made from variables and literal text alone, so that no rotation can change it. */
  readonly isGiven: boolean;
  /** A data source behind it that waits for a resource. It is unknown in each plan that changes that resource. */
  readonly lateRead?: TerraformElement;
}

const elementsIn = perStack(
  (stack) =>
    new Map(
      stack.node
        .findAll()
        .filter(TerraformElement.isTerraformElement)
        .map((one) => [addressOf(one), one]),
    ),
);

export function originOf(scope: IConstruct, value: unknown): Origin {
  const elements = elementsIn(scope);
  const bodyOf = (address: string, path: string): unknown[] => valuesAt(elements.get(address)?.toTerraform(), path);
  const texts = new Set(stringsIn(Synthesis.peek(scope, value)));
  const sources = new Set<string>();
  for (const text of texts) {
    for (const { steps } of scan(text).traversals) {
      const [kind, name, attribute] = steps;
      const address = blockAddress(steps);
      // A local and a `terraform_data` only pass a value on.
      const passed =
        kind === "local"
          ? bodyOf(address, `locals.${name}`)
          : kind === "terraform_data" && /^(in|out)put$/.test(attribute)
            ? bodyOf(address, `resource.${address}.input`)
            : undefined;
      stringsIn(Synthesis.peek(scope, passed ?? [])).forEach((next) => texts.add(next));
      if (!passed) {
        sources.add(address);
      }
    }
  }
  const isEphemeral = (address: string): boolean =>
    address.startsWith("ephemeral.") ||
    bodyOf(address, address.replace(/^var\./, "variable.")).some((body) => `${(body as Json).ephemeral}` === "true");
  return {
    isEphemeral: [...sources].some(isEphemeral),
    isGiven:
      [...sources].every((address) => address.startsWith("var.")) &&
      ![...texts].some((text) => /\b(uuid|timestamp|plantimestamp|bcrypt)\(/.test(text)),
    lateRead: [...sources]
      .flatMap((address) => (address.startsWith("data.") && elements.get(address)) || [])
      .find((source) => [...dependenciesOf(source)].some(TerraformResource.isTerraformResource)),
  };
}
