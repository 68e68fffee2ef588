/**
 * The course of `revoke`, in two runs. The first replaces the credential and ends the old ones. It plans no delivery, so
 * none can hold it up. The second brings the new credential to each reader that has no pending edit.
 */
import { leftoversOf } from "./leftovers";
import { Named, startersOf } from "./names";
import { isVersionArgument, secretsOf, triggersOf } from "../../catalog";
import { Configuration } from "../../model/configuration";
import { Dependencies } from "../../model/dependencies";
import { blockOf, resourceOf, typeOf } from "../../model/graph";
import { moduleOf } from "../../model/place";
import { Plan } from "../../model/plan/format";
import { PlanGraph } from "../../model/plan/plan-graph";
import { REVOKE_VARIABLE } from "../../terraform/private/description-format";
import { stringsIn, valuesAt, within } from "../../terraform/private/paths";
import { Applier } from "../apply/applier";
import { Ending, EXIT } from "../apply/ending";
import { MOVED, OtherChange, stilling } from "../apply/rotations-only";
import { Goal, Rounds } from "../apply/rounds";
import { Session } from "../apply/session";

/** How long a reader whose service does not answer can delay the first run. */
const CONTROL_MS = 20_000;

/** The option that tells the stack's wiring which rotations are revocations. A module has a marker for that. */
export function revoking(named: Named[]): string[] {
  const starts = named.flatMap(({ rotations }) =>
    rotations.filter(({ prefix }) => !prefix).map(({ start }) => blockOf(`${start}`)),
  );
  return starts.length > 0 ? [`-var=${REVOKE_VARIABLE}=${JSON.stringify(starts)}`] : [];
}

/** The resources of the first run. */
function targetsOf(config: Configuration, named: Named[], replacing: string[]): string[] {
  const issuers = named.flatMap(({ credentials, layout }) =>
    credentials.flatMap(({ resource, gate, parts = [] }) => [
      resource,
      gate,
      ...parts,
      ...(layout.generations.get(resource)?.blocks ?? []),
    ]),
  );
  // Terraform would apply what a target depends on in every instance of its module, unless that is a target too.
  const withPrerequisites = (address: string): string[] => {
    const [prefix, module] = [moduleOf(address), config.moduleAt(address)];
    return prefix && module
      ? [...new Dependencies(module).upstream([address.slice(prefix.length)])].map((block) => prefix + block)
      : [address];
  };
  const all = [...replacing.map(resourceOf), ...issuers].flatMap(withPrerequisites);
  return [...new Set(all)].filter((address) => !/^(data|ephemeral)\./.test(typeOf(blockOf(address))));
}

export async function revoke(session: Session, named: Named[]): Promise<string[]> {
  let hasAsked = false;
  let isApproved = false;
  const approves = async (): Promise<boolean> => {
    [hasAsked, isApproved] = [true, isApproved || (await session.dialogue.approves())];
    return isApproved;
  };
  const applier = new Applier({ ...session, dialogue: { ...session.dialogue, approves } });
  const common = { rotationsOnly: true, policy: { allowStale: true, allowOverdue: true } };
  /** Returns what has gone wrong. */
  const attempt = (rounds: Rounds): Promise<string[]> =>
    rounds.run().then(
      () => [],
      (error) => {
        if (!(error instanceof Ending) || error.exitCode > 128 || (hasAsked && !isApproved)) {
          throw error;
        }
        return error.lines.filter((line) => !applier.summary().includes(line));
      },
    );

  const replacing = [
    ...startersOf(named),
    ...named.flatMap(({ rotations }) => rotations.flatMap((one) => one.revoke ?? [])),
  ];
  const targets = targetsOf(session.config, named, replacing);
  // Afterwards every reader has a change, and only a plan from before can show that none of them was edited.
  let control: Promise<Plan | undefined> | undefined;
  const unrevoked = revoking(named).length > 0 ? [`-var=${REVOKE_VARIABLE}=[]`] : [];
  const prepare = async (graph: PlanGraph): Promise<void> => {
    await (control ??= session.terraform.control([...unrevoked, ...stilling(graph, session.config)], CONTROL_MS));
  };
  const ending: Goal = {
    ...common,
    prepare,
    replacing,
    targets,
    excuse: (others, graph) => excuse(session, others, graph, true),
  };
  const problems = await attempt(new Rounds(session, ending, applier));
  if (applier.applied.length === 0) {
    const hint = "To ship a pending edit that is listed here along with the revocation, add --allow-edits.";
    const isEdit = problems[0]?.includes("undo the edits");
    throw new Ending(EXIT.notEnded, [
      "nothing was revoked, and the old credential still works.",
      ...problems,
      ...(isEdit ? [hint] : []),
    ]);
  }

  const focus = { blocks: named.flatMap(({ blocks }) => blocks.map(blockOf)), leavesReaders: true };
  const delivery = new Rounds(
    session,
    { ...common, focus, control: await control, excuse: (others, graph) => excuse(session, others, graph, false) },
    applier,
  );
  problems.push(...(await attempt(delivery)).filter((line) => !line.startsWith("Left alone")));
  const { doubts, tasks } = await leftoversOf(session, named, applier, delivery.whole);
  const lines = [...doubts, ...new Set(problems), ...(tasks.length > 0 ? ["Left to do:", ...tasks] : [])];
  if (doubts.length > 0) {
    throw new Ending(EXIT.notEnded, ["an old credential is NOT known to have ended.", ...lines]);
  }
  return [`the old credentials of ${named.map(({ name }) => name).join(", ")} have ended.`, ...lines];
}

/**
 * Lets a revocation pass what exists only in state. In the first run, it also has the plans ignore the pending edits of
 * the credential's own resources and of what they depend on.
 */
function excuse(
  { config, terraform, options }: Session,
  others: OtherChange[],
  graph: PlanGraph,
  isFirst: boolean,
): OtherChange[] | undefined {
  const isInStateOnly = ({ block, problem }: OtherChange): boolean =>
    problem === MOVED ||
    (graph.layout.constructsOf(block).length > 0 && graph.instancesOf(block)[0]?.facts.role === "marker");
  const edits = others.filter((other) => !isInStateOnly(other));
  let hasIgnored = false;
  for (const { block, names = [] } of isFirst ? edits.filter((edit) => !edit.block.startsWith("module.")) : []) {
    const { facts = {} } = graph.instancesOf(block)[0] ?? {};
    const renews = (name: string): boolean =>
      isVersionArgument(name) || [...secretsOf(facts), ...triggersOf(facts)].some((path) => within(path, name));
    const known = stringsIn(
      terraform.overrides.get(block)?.ignore_changes ?? valuesAt(config.body(block), "lifecycle.ignore_changes"),
    );
    const added = names.filter((name) => !renews(name) && !known.includes(name));
    if (added.length > 0 && !known.includes("all")) {
      terraform.overrides.set(block, { ignore_changes: [...known, ...added] });
      hasIgnored = true;
    }
  }
  return hasIgnored ? undefined : isFirst && options.allowEdits ? [] : edits;
}
