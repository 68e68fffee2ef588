/** Lists a plan's changes for a person, without this library's markers. */
import { Terraform } from "./terraform";
import { blockOf, typeOf } from "../../model/graph";
import { pathIn } from "../../model/place";
import { Constructs } from "../../model/plan/constructs";
import { changes, Instance } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { append } from "../../terraform/private/paths";
import { Report } from "../review/report";
import { printable } from "../text";

/**
 * The changes of one construct share a line. An edit has Terraform's own text, so that its values can be approved.
 *
 * @param hasEdits False if all changes are known to follow from rotations.
 */
export async function changesIn(
  graph: PlanGraph,
  report: Report,
  terraform: Terraform,
  hasEdits: boolean,
): Promise<string[]> {
  const { layout } = graph;
  const constructs = new Constructs(graph);
  const ownerOf = ({ block, address }: Instance): string | undefined => {
    const owner = layout.credentialsOf(block).at(-1) ?? layout.constructsOf(block)[0];
    return owner && pathIn(address, owner.path);
  };
  const isMarker = (one: Instance): boolean =>
    layout.markers.has(one.block) ||
    (/marker|clock/.test(`${one.facts.role}`) && Boolean(ownerOf(one) ?? constructs.of(one)));
  const all = graph.instances.filter(
    (one) => (one.action !== "no-op" || one.movedFrom || one.isImported) && !isMarker(one),
  );

  const reviewed = new Set(
    report.credentials.flatMap((row) => [row, ...row.consumers]).map(({ address }) => blockOf(address)),
  );
  const rotating = new Set(report.credentials.map(({ construct }) => construct));
  const isEdit = (one: Instance): boolean =>
    hasEdits &&
    !reviewed.has(one.block) &&
    (ownerOf(one) ? one.action === "update" && !rotating.has(ownerOf(one)) : true);
  const texts = all.some(isEdit)
    ? (await terraform.showText())
        .split("Terraform will perform the following")
        .at(-1)
        ?.split(/\n(?=  # [^(])|\n\nPlan: /)
    : [];
  const textOf = (one: Instance): string | undefined =>
    isEdit(one) ? texts?.find((text) => text.startsWith(`  # ${one.address} `))?.trimEnd() : undefined;

  const lines = new Map<string, string[]>();
  for (const one of all.filter((other) => !textOf(other))) {
    const edited = one.action === "update" ? graph.argumentsOf(one.block).filter(({ name }) => changes(one, name)) : [];
    const names = edited.length > 0 ? ` (${edited.map(({ name }) => name).join(", ")})` : "";
    const action = one.action !== "no-op" ? one.action : one.isImported ? "import" : "move";
    const owner = ownerOf(one);
    append(lines, owner ?? one.block, `${action}${owner ? ` ${typeOf(one.block)}` : ""}${names}`);
  }
  return [
    ...[...lines].map(([name, steps]) => printable(`  ${name}: ${[...new Set(steps)].join(", ")}`)),
    ...all.flatMap((one) => textOf(one) ?? []),
  ];
}
