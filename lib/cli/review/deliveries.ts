/** The copies of a credential that a plan deletes, or writes again because they were deleted. */
import { Names } from "./names";
import { DeliveryReport } from "./report";
import { TypeFacts } from "../../catalog";
import { Constructs } from "../../model/plan/constructs";
import { Credential } from "../../model/plan/credentials";
import { Instance } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { Reasons } from "../../model/plan/reasons";
import { writeOnlyArguments } from "../../model/plan/stores";
import { SecretFinder } from "../../model/secret-finder";

/** A holder that a new secret replaces makes something from it, such as a certificate, and is no place to read it. */
function isDerived({ given = [], replacedBy = [] }: TypeFacts): boolean {
  return given.some((path) => replacedBy.includes(path));
}

export function deliveriesOf(
  graph: PlanGraph,
  constructs: Constructs,
  credentials: Credential[],
  finder: SecretFinder,
  names: Names,
): DeliveryReport[] {
  const isLost = ({ action, drifted }: Instance): boolean => action === "delete" || (action === "create" && !!drifted);
  const lost = graph.instances.filter((item) => isLost(item) && !item.isDeposed && !item.block.startsWith("output."));
  if (lost.length === 0) {
    return [];
  }
  const why = new Reasons(graph);
  const issuers = new Set(credentials.map(({ instance }) => instance.block));
  return lost.flatMap((instance): DeliveryReport[] => {
    const { address, block, facts, action, before, drifted, dependsOn, reason } = instance;
    if (
      issuers.has(block) ||
      isDerived(facts) ||
      graph.layout.generations.has(block) ||
      graph.layout.markers.has(block)
    ) {
      return [];
    }
    const isHolder =
      facts.role === "holder" &&
      ([...dependsOn, ...graph.sourcesOf(block)].some((other) => issuers.has(other)) ||
        writeOnlyArguments(instance).length > 0 ||
        constructs.of(instance));
    if (!isHolder && finder.in([before, drifted]).length === 0) {
      return [];
    }
    const owner = constructs.of(instance);
    const reasons = reason ? why.of(instance, []) : [{ cause: "a destroy plan" }];
    return [
      {
        address: names.address(address),
        construct: names.text(owner?.path),
        place: owner && names.of(instance),
        ...(action === "delete"
          ? { action: "deleted", reasons }
          : { action: "restored", reasons: [{ cause: "deleted outside Terraform" }] }),
      },
    ];
  });
}
