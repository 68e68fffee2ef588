/** Decides which blocks in state are credentials, and which construct each belongs to. */
import { createHash } from "crypto";
import { Credential } from "../layout";
import { childOf, idOf, isTop, isWithin, parentOf, pathsAround, Place, placeFor } from "../place";
import { Secrets, secretsIn, sensitivePaths } from "./secrets";
import { Block, counterpartOf, Instance, State } from "./state";
import { isGate, Wiring, Writes } from "./wiring";
import { isAccount, SECRET_NAME } from "../../catalog";
import { StrategyName } from "../../terraform/private/description-format";
import { Ids } from "../../terraform/private/ids";

/** The ids under which a construct keeps the markers of its own resource. */
const OWN_SCOPES = [Ids.rotation, Ids.secrets, Ids.ttl];

/** The ids under which a delivery and a password store keep theirs. */
const COPY_SCOPES = [Ids.write, Ids.store];

/** One credential, or with `count` or `for_each` one for each instance. */
export interface Subject {
  /** Undefined if a run destroyed the resource and failed to create it again. */
  readonly block?: Block;
  /** The construct that it belongs to. Undefined for a raw resource. */
  readonly owner?: Place;
  /** The markers that tell when it was issued. */
  readonly writes?: Writes;
  readonly described?: Credential;
  /** The class of its construct, if the description gives it. */
  readonly kind?: string;
  /** The addresses of the deliveries that the configuration has. */
  readonly deliveries: string[];
}

export class Subjects {
  readonly all: Subject[] = [];
  /** How many credentials the configuration has that no apply has created yet. */
  unapplied = 0;

  private readonly byBlock = new Map<Block, Subject>();
  /** The described constructs that only gather the credentials within them, by path. */
  private readonly gatherers = new Map<string | undefined, Credential>();

  constructor(
    private readonly state: State,
    private readonly wiring: Wiring,
    private readonly secrets: Secrets,
  ) {
    this.addDescribed();
    this.addUndescribed();
    this.addAccounts();
    this.addGenerators();
    this.addOthers();
  }

  has(block: Block): boolean {
    return this.byBlock.has(block);
  }

  /** The generators that make up the secret of an instance. */
  generatorsOf(instance: Instance): Instance[] {
    const { block } = instance;
    const dependencies = this.state.dependenciesOf(block);
    const generatorsAmong = (blocks: Block[]): Instance[] =>
      blocks.flatMap((other) => (other.facts.role === "generator" && counterpartOf(other, instance)) || []);
    const held = this.secrets.generatorsIn(instance).filter((generator) => dependencies.has(generator.block));
    const isWriteOnly = Object.keys(instance.attributes).some((name) => /_wo_/.test(name) && instance.read(name));
    if (held.length > 0) {
      return held;
    }
    if (!isWriteOnly) {
      // A provider may save the digest of a password in its place.
      const digests = block.facts.given ? secretsIn(instance) : [];
      return generatorsAmong([...dependencies]).filter((one) =>
        secretsIn(one).some((secret) => digests.includes(sha256(secret))),
      );
    }
    // State does not hold a write-only argument, so the nearest generator is taken for its source.
    return generatorsAmong(
      this.state.nearDependenciesOf(block, (other) => other.facts.role === "credential" || isGate(other)),
    );
  }

  private add(subject: Omit<Subject, "kind" | "deliveries">): void {
    const { block, owner, described } = subject;
    const around = [owner, block?.place].flatMap((place) => (place ? [place.path, parentOf(place).path] : []));
    const [gatherer] = around.flatMap((path) => this.gatherers.get(path) ?? []);
    const deliveries = [described, gatherer].flatMap((one) => one?.deliveries ?? []);
    const added = { ...subject, kind: (gatherer ?? described)?.kind, deliveries };
    this.all.push(added);
    if (block) {
      this.byBlock.set(block, added);
    }
  }

  private addDescribed(): void {
    const { state, wiring } = this;
    const { config } = state;
    const { credentials } = state.layout;
    const watchedIn = new Map(
      wiring.watched.flatMap((block) => wiring.writesTo(block).map(({ scope }) => [scope.path, block] as const)),
    );
    const aroundOthers = new Set(credentials.map(({ path }) => path.replace(/\/[^/]*$/, "")));
    const applied = new Set(state.blocks.flatMap(({ place }) => pathsAround(place)));
    const uses = new Map<string, number>();
    credentials.forEach(({ resource }) => uses.set(resource, (uses.get(resource) ?? 0) + 1));
    for (const described of credentials) {
      const block = state.at(described.resource);
      const sharesResource = aroundOthers.has(described.path) && uses.get(described.resource) !== 1;
      // A construct that gathers others names the resource of one of them as its own.
      if (sharesResource || (block && isRoster(block))) {
        this.gatherers.set(described.path, described);
      }
    }

    for (const described of credentials.filter(({ path }) => !this.gatherers.has(path))) {
      const gate = described.written ?? described.gate;
      const scope = parentOf(state.at(gate)?.place ?? placeFor("", gate.replace(/^.*\./, ""), config.pathOf(gate)));
      const writes = wiring.writesIn(scope);
      const configured = state.at(described.resource);
      // After an edit that is not applied yet, such as a new strategy, state has the credential in another resource.
      const isAsDescribed = configured && (!writes.start || strategyOf(writes) === described.strategy);
      const block = isAsDescribed ? configured : (watchedIn.get(scope.path) ?? configured);
      const owner = { path: described.path, name: (OWN_SCOPES.includes(idOf(scope)) ? parentOf(scope) : scope).name };
      const other = block && this.byBlock.get(block);
      if (other) {
        other.deliveries.push(...described.deliveries);
      } else if (block || writes.start || applied.has(described.path)) {
        this.add({ block, owner, writes, described });
      } else {
        this.unapplied++;
      }
    }
  }

  /** Constructs of the first release, those that were removed or are in a module, and those that yield no fields. */
  private addUndescribed(): void {
    // After a failed write, the markers of a described construct may seem to watch another of its resources.
    const taken = new Set(this.all.flatMap(({ block, writes }) => (block && writes?.scope.name) || []));
    for (const block of this.wiring.watched.filter((watched) => !this.has(watched))) {
      const all = this.wiring
        .writesTo(block)
        .filter(({ scope }) => !COPY_SCOPES.includes(idOf(scope)) && !taken.has(scope.name));
      // A rotation's markers tell the date best. Those of a ttl or of a given password do not tell it at all.
      const rank = ({ scope, start, gate }: Writes): number =>
        Number(!start) + Number(idOf(gate?.block.place ?? scope) === Ids.sent) * 2 + Number(idOf(scope) === Ids.ttl);
      // The construct that created the resource comes before one that only reads it.
      const home = all.find(({ scope }) => !isTop(scope) && isWithin(block.place, ownerOf(scope)));
      const [writes] = all
        .sort((a, b) => rank(a) - rank(b))
        .filter((one) => !home || isWithin(block.place, ownerOf(one.scope)));
      const isKnown = block.facts.role === "credential" || block.facts.role === "generator";
      // Where there is a description, a gate that it does not list belongs to a bare `AfterApply`.
      const mayBeCredential = !this.state.config.description || writes?.scope.path === undefined;
      const isPossible = block.facts.role !== "holder" && !isRoster(block) && mayBeCredential;
      if (writes && (isKnown || isPossible)) {
        const isWrapped = home || writes.start || idOf(writes.gate?.block.place ?? writes.scope) === Ids.switched;
        const owner = home || !writes.start ? ownerOf(writes.scope) : block.place;
        this.add({ block, writes, owner: isWrapped ? owner : undefined });
      }
    }
  }

  private addAccounts(): void {
    const { state, wiring } = this;
    const parts = this.parts();
    const names = new Set(state.blocks.flatMap((block) => (block.isData ? [] : this.namesOf(block))));
    for (const block of state.blocks) {
      if (this.has(block) || parts.has(block) || !block.instances.some(({ read }) => isAccount(block.facts, read))) {
        continue;
      }
      const parent = parentOf(block.place);
      if (block.isData) {
        // A construct's look-up of a database that another stack owns.
        if (idOf(block.place) === Ids.live && !this.namesOf(block).some((name) => names.has(name))) {
          this.add({ block, owner: parent });
        }
        continue;
      }
      // Without a gate in state: the first write failed, or one rotation serves several resources.
      const rotations = [block.place, parent].map((owner) => ({
        owner,
        ...wiring.writesIn(childOf(owner, Ids.rotation)),
      }));
      const driving = rotations.find(
        ({ owner, start }) =>
          start && !isTop(owner) && (state.dependenciesOf(block).has(start.block) || state.marker(owner, Ids.roster)),
      );
      const isUnconfirmed = wiring.expectsGateIn(block.place) && block.destination === block.address;
      const own = isUnconfirmed ? { owner: block.place, writes: wiring.writesIn(block.place) } : {};
      this.add({ block, ...(driving && !isUnconfirmed ? { owner: driving.owner, writes: driving } : own) });
    }
  }

  /** A generator is a credential of its own unless it feeds one. */
  private addGenerators(): void {
    const used = this.parts();
    for (const { block } of this.all) {
      block?.instances.forEach((instance) => this.generatorsOf(instance).forEach((other) => used.add(other.block)));
    }
    this.state.blocks
      .filter((block) => block.facts.role === "generator" && !this.has(block) && !used.has(block))
      .forEach((block) => this.add({ block }));
  }

  /** Raw certificates, what a removal has left, and resources of a type that the catalog lacks whose provider has filled in a secret. */
  private addOthers(): void {
    const { state, secrets } = this;
    const owners = this.all.flatMap(({ owner }) => owner ?? []);
    const issues = (instance: Instance, path: string): boolean => {
      const value = SECRET_NAME.test(path) && instance.read(path);
      const isGiven = (): boolean =>
        state.config.argument(instance.block.destination, path) !== undefined ||
        secrets.holdersOf(`${value}`).some(({ block }) => state.dependenciesOf(instance.block).has(block));
      return typeof value === "string" && !isGiven();
    };
    const isCredential = (block: Block): boolean =>
      block.facts.role
        ? block.facts.certificate !== undefined || isLeftOver(state, block)
        : block.instances.some((one) => sensitivePaths(one).some((path) => issues(one, path)));
    state.blocks
      .filter((block) => !block.isData && !this.has(block) && isCredential(block))
      .filter(({ place }) => !owners.some((owner) => isWithin(place, owner)))
      .forEach((block) => this.add({ block }));
  }

  /** The other blocks of the constructs so far, such as a password, a role that owns the logins, or a delivery. */
  private parts(): Set<Block> {
    const { state } = this;
    const isOwn = (block: Block, owner?: Place): boolean => owner !== undefined && isWithin(block.place, owner);
    const owners = new Set(this.all.map(({ owner }) => owner?.path));
    return new Set([
      ...this.all.flatMap(({ block, owner, writes, deliveries }) => [
        ...[...(block ? state.dependenciesOf(block) : [])].filter((other) => isOwn(other, owner)),
        ...(writes?.start ? state.dependentsOf(writes.start.block) : []).filter(
          (other) => other.facts.role === "generator" && isOwn(other, owner),
        ),
        ...deliveries.flatMap((address) => state.at(address) ?? []),
      ]),
      ...state.blocks.filter(({ place }) => place.path !== undefined && owners.has(place.path)),
    ]);
  }

  private namesOf(block: Block): string[] {
    return block.facts.serviceRotation ? block.instances.flatMap((one) => this.secrets.nameOf(one) ?? []) : [];
  }
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Whether a block is a marker that stands for the accounts beside it, which only Terraform can find. */
function isRoster({ type, place }: Block): boolean {
  return type === "terraform_data" && idOf(place) === Ids.roster;
}

/** Whether it is the account of a construct that was removed, and has outlived the construct's logins and markers. */
export function isLeftOver(state: State, block: Block): boolean {
  const own = `terraform_data.${block.place.name}_`;
  const isAlone = block.place.path === undefined && state.dependentsOf(block).length === 0;
  const { dependencies = [] } = block.instances[0].stored;
  return block.facts.logsInIf !== undefined && isAlone && dependencies.some((address) => address.startsWith(own));
}

/** The construct whose markers are in a scope. */
function ownerOf(scope: Place): Place {
  return OWN_SCOPES.includes(idOf(scope)) && !isTop(parentOf(scope)) ? parentOf(scope) : scope;
}

/** Whether an instance is the marker of a `StoredCredential`. */
export function isStoredCopy(instance?: Instance): boolean {
  return instance?.read("triggers_replace.stored") !== undefined;
}

/** The strategy that was last applied. */
export function strategyOf({ start }: Writes): StrategyName | undefined {
  if (start && idOf(start.block.place) === Ids.startedKeepingPrevious) {
    return "keepPrevious";
  }
  return start && (start.read("triggers_replace.overlap") ? "overlap" : "inPlace");
}
