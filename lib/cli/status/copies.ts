/** Who holds a copy of a credential, and whether state does. */
import { Copy } from "./report";
import { isWriteOnly, secretsOf } from "../../catalog";
import { childOf, isWithin, parentOf } from "../../model/place";
import { secretsIn, sensitiveIn } from "../../model/state/secrets";
import { Stack } from "../../model/state/stack";
import { Block, counterpartOf, Instance, soleOf } from "../../model/state/state";
import { Subject } from "../../model/state/subjects";
import { isGate } from "../../model/state/wiring";
import { Ids } from "../../terraform/private/ids";

export interface Copies {
  readonly listed: Copy[];
  readonly blocks: Block[];
  /** Whether state holds the secret anywhere. Null if that cannot be told. */
  readonly inState: boolean | null;
}

/** @param others The previous and the next generation, whose holders have a copy too. */
export function copiesOf(stack: Stack, subject: Subject, instance: Instance | undefined, others: Instance[]): Copies {
  const { state, secrets, subjects } = stack;
  const { block, owner, described, deliveries } = subject;
  const sources = [instance ?? [], others].flat().flatMap((one) => [one, ...subjects.generatorsOf(one)]);
  const values = sources.flatMap((source) => secretsIn(source));
  const isOwn = (other: Block): boolean => owner !== undefined && isWithin(other.place, owner);
  const own = block ? [...state.dependenciesOf(block)].filter(isOwn) : [];

  const configured = deliveries.flatMap((address) => state.at(address) ?? []);
  // Vault's store has a further holder, which only claims the path.
  const takesWriteOnly = ({ facts }: Block): boolean => facts.role === "holder" && secretsOf(facts).some(isWriteOnly);
  const stores = own.filter(
    (other) => takesWriteOnly(other) && owner && isWithin(other.place, childOf(owner, Ids.store)),
  );
  const parts = new Set(described?.parts?.map((address) => state.at(address)));
  const byValue = values
    .flatMap((value) => secrets.holdersOf(value))
    .filter((holder) => block && !sources.includes(holder) && !parts.has(holder.block) && holder.block !== block)
    .filter((holder) => sources.some((source) => state.dependenciesOf(holder.block).has(source.block)));
  // Without a description, a delivery that still holds an older secret is told by its place. A construct that only
  // refers to its resource holds no more than a name for the secret.
  const within = (block && !block.isData && isOwn(block) ? state.dependentsOf(block) : []).filter(
    (other) => other.facts.role === "holder" && isOwn(other) && !parts.has(other),
  );
  const blocks = [...configured, ...within, ...stores, ...writeOnlyReaders(stack, subject)];
  const holders = [...byValue, ...blocks.flatMap((copy) => soleOf(copy) ?? [])];

  const places = new Map(holders.map((holder) => placeOf(stack, holder)).map((place) => [place.address, place]));
  const listed = [
    ...[...places.values()].map((place) => ({ address: place.address, name: secrets.nameOf(place) })),
    ...[...new Set(values.flatMap((value) => secrets.outputsWith(value)))].map((address) => ({ address, name: null })),
  ];

  // The description does not speak for a data source that an edit has removed, or for a copy that is older than a store.
  const around = [
    ...own.filter(({ isData, place }) => isData && described && place.path === undefined),
    ...blocks,
  ].flatMap(({ instances }) => instances);
  const isHeld =
    values.length > 0 || around.some((one) => secretsOf(one.block.facts).length > 0 && secretsIn(one).length > 0);
  return {
    listed: listed
      .map(({ address, name }) => ({ address: secrets.addressOf(address), name }))
      .sort((a, b) => (a.address < b.address ? -1 : 1)),
    blocks: [...new Set(holders.map((holder) => holder.block))],
    inState: isHeld || holdsUnlisted(subject, instance, stores.length > 0),
  };
}

/** Whether state holds a secret whose attribute the catalog does not know. */
function holdsUnlisted({ described }: Subject, instance: Instance | undefined, hasStore: boolean): boolean | null {
  const facts = instance?.block.facts ?? {};
  if (!instance || hasStore || facts.serviceRotation || secretsOf(facts).length > 0) {
    return false;
  }
  return described ? !described.ephemeral : sensitiveIn(instance).length > 0 || null;
}

/** The holders that read a credential's gate, and whose content state does not show. The description may lack them. */
function writeOnlyReaders({ state }: Stack, { writes, block }: Subject): Block[] {
  const gate = writes?.gate?.block;
  if (!gate) {
    return [];
  }
  const isOtherCredential = (other: Block): boolean => other !== block && other.facts.role === "credential";
  return state
    .dependentsOf(gate)
    .filter(({ facts, instances }) => facts.role === "holder" && secretsIn(instances[0]).length === 0)
    .filter((holder) =>
      state.nearDependenciesOf(holder, (other) => isOtherCredential(other) || isLaterGate(other)).includes(gate),
    );

  function isLaterGate(other: Block): boolean {
    return isGate(other) && other !== gate && state.marker(parentOf(other.place), Ids.firstSeen) === undefined;
  }
}

/** A store may keep its content in a resource apart, such as a secret's version. The secret is the place then. */
function placeOf({ state }: Stack, holder: Instance): Instance {
  const { facts } = holder.block;
  const names = facts.role === "holder" ? (facts.namedBy ?? []).map((path) => holder.read(path)) : [];
  const containers = [...state.dependenciesOf(holder.block)].filter(
    (other) => other.facts.namedBy && !other.facts.role,
  );
  const isNamed = ({ attributes }: Instance): boolean => attributes.id !== undefined && names.includes(attributes.id);
  return containers.flatMap((other) => (!other.isData && counterpartOf(other, holder)) || []).find(isNamed) ?? holder;
}
