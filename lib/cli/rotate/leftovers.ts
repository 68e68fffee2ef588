/** What a revocation has not done, and Terraform cannot. */
import { Named } from "./names";
import { factsOf, secretsOf } from "../../catalog";
import { addressOf, Dependencies } from "../../model/dependencies";
import { blockOf, resourceOf, typeOf } from "../../model/graph";
import { Credential } from "../../model/layout";
import { secretsIn } from "../../model/plan/instances";
import { SecretFinder } from "../../model/secret-finder";
import { StoredState } from "../../model/state/state";
import { Applier, Reviewed } from "../apply/applier";
import { Session } from "../apply/session";
import { Program } from "../program";
import { isProducerOf, siblingsOf } from "../stack-folders";
import { pullState } from "../stack-state";
import { shellWord } from "../text";

export interface Leftovers {
  /** Why an old credential may still work. */
  readonly doubts: string[];
  readonly tasks: string[];
}

/** @param pending The plan of all that was still to do after the first run. Undefined if that could not be made. */
export async function leftoversOf(
  session: Session,
  named: Named[],
  applier: Applier,
  pending?: Reviewed,
): Promise<Leftovers> {
  const { program } = session.terraform;
  const state = await pullState(program);
  const credentials = [...new Set(named.flatMap((one) => one.credentials))];
  const others = await otherStacksOf(program);
  const dependencies = new Dependencies(session.config);
  if (pending) {
    dependencies.withPlan(pending.graph);
  }
  const found = credentials.map((credential): Leftovers => {
    const { path, resource, parts = [] } = credential;
    const own = named[0].layout.blocksOf(credential).filter((block) => !isCopy(block, credential));
    const finder = new SecretFinder(oldSecretsOf(own, applier));
    const holders = holdersIn(state, finder).filter((holder) => !own.includes(holder));
    const copies = [
      ...new Set([...unwrittenCopiesOf(dependencies, credential, applier, pending), ...holders.map(blockOf)]),
    ].sort();
    const stacks = others.flatMap((other) => {
      const why = whyStale(other, finder);
      return why ? { folder: other.folder, why } : [];
    });
    const facts = factsOf(typeOf(resource));
    // State lists the generations by their keys. Those are times, but for that of the first.
    const live = state.resources
      ?.find((one) => addressOf(one) === resource)
      ?.instances.filter(({ deposed, index_key }) => !deposed && index_key !== "first")
      .at(-1);

    const ends = applier.events.filter(({ line }) => line.credential === path && line.event === "end");
    const lastOutcomes = new Map(ends.map(({ address, line }) => [address, line.outcome]));
    const doubts = {
      "the old credential was not ended. Mend the cause, and revoke again":
        ends.length === 0 || [...lastOutcomes.values()].some((outcome) => outcome !== "done"),
      "no service can end the old value, which works wherever a copy is left":
        facts.role !== "credential" && facts.role !== undefined && copies.length + stacks.length > 0,
      "clients accept the old certificate until it expires, unless you take it or its issuer out of their trust":
        parts.some((part) => factsOf(typeOf(part)).certificate),
    };
    const advice =
      (live?.attributes && facts.afterRevocation?.(live.attributes, credential.strategy !== "inPlace")) ?? [];
    return {
      doubts: Object.entries(doubts).flatMap(([doubt, holds]) => (holds ? `${path}: ${doubt}.` : [])),
      tasks: [
        ...advice.flatMap(([what, command]) => [`- ${path}: ${what}`, ...(command ? [`    ${command}`] : [])]),
        ...(copies.length > 0
          ? [
              `- ${path}: these still hold the old value: ${copies.join(", ")}. Apply the stack with its edits:`,
              `    credential-lifecycle apply ${shellWord(program.dir)}`,
            ]
          : []),
        ...stacks.flatMap(({ folder, why }) => [
          `- ${path}: another stack ${why}:`,
          `    credential-lifecycle apply --rotations-only ${shellWord(folder)}`,
        ]),
      ],
    };
  });
  return { doubts: found.flatMap(({ doubts }) => doubts), tasks: found.flatMap(({ tasks }) => tasks) };
}

/** The secrets that a credential had before the first run. */
function oldSecretsOf(own: string[], { applied: [{ graph }] }: Applier): string[] {
  return graph.instances
    .filter(({ address, action }) => action !== "no-op" && own.includes(resourceOf(address)))
    .flatMap(({ before, facts }) => secretsIn(before, secretsOf(facts)));
}

function isCopy(block: string, { deliveries }: Credential): boolean {
  return deliveries.map(blockOf).includes(blockOf(block)) || factsOf(typeOf(block)).role === "holder";
}

/** The resources and outputs of a state that hold one of some secrets. */
function holdersIn({ resources = [], outputs = {} }: StoredState, finder: SecretFinder): string[] {
  return [
    ...resources
      .filter(({ instances }) => finder.in(instances.map(({ attributes }) => attributes)).length > 0)
      .map(addressOf),
    ...Object.keys(outputs).flatMap((name) => (finder.in(outputs[name].value).length > 0 ? `output.${name}` : [])),
  ];
}

/** State does not show a write-only copy, and may show a failed write as done. So each copy must have been written. */
function unwrittenCopiesOf(
  dependencies: Dependencies,
  credential: Credential,
  { applied }: Applier,
  pending?: Reviewed,
): string[] {
  const written = new Set(
    applied
      .flatMap(({ completed }) => [...completed])
      .filter((step) => !step.startsWith("Destruction"))
      .map((step) => blockOf(step.replace(/^\w+ /, ""))),
  );
  const readers = dependencies.downstream([blockOf(credential.gate)]);
  const isDue = (block: string): boolean =>
    pending?.graph
      .instancesOf(block)
      .some(({ action, isLeftOut }) => action === "update" || action === "replace" || isLeftOut) ?? true;
  return [...readers].filter((block) => isCopy(block, credential) && isDue(block) && !written.has(block));
}

interface OtherStack {
  readonly folder: string;
  /** Undefined if it could not be read. */
  readonly state?: StoredState;
  readonly isConsumer: boolean;
}

async function otherStacksOf({ dir }: Program): Promise<OtherStack[]> {
  const found = [];
  for (const folder of siblingsOf(dir).slice(1)) {
    const state = await (async () => pullState(new Program(folder)))().catch(() => undefined);
    found.push({ folder, state, isConsumer: isProducerOf(dir, folder) });
  }
  return found;
}

/** Undefined if the stack is known not to hold the old value. */
function whyStale({ state, isConsumer }: OtherStack, finder: SecretFinder): string | undefined {
  const holders = state ? holdersIn(state, finder) : [];
  if (holders.length > 0) {
    return `still holds the old value, in ${holders.map(blockOf).join(", ")}`;
  }
  if (isConsumer) {
    return "reads this one, and may hold the old value";
  }
  return state ? undefined : "could not be read, and may hold the old value";
}
