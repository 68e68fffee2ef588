/**
 * Who holds each credential that changes, and whether they get the new one.
 *
 * The best evidence is the old secret itself in a resource's planned values, which no local or module can hide. Where
 * there is none, as with a digest or a write-only argument, the references decide.
 */
import { readersOfStaleAttribute, readersOfStaleMarker } from "./late-readers";
import { Link, linker } from "./links";
import { Consumer } from "./report";
import { isWriteOnly, versionArguments } from "../../catalog";
import { Credential } from "../../model/plan/credentials";
import { belongsTo, isSuperseded } from "../../model/plan/generations";
import { changes, Instance, isSensitive, isUnknown, remains, secretsIn } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { SecretFinder } from "../../model/secret-finder";
import { append, within } from "../../terraform/private/paths";

/** A secret this long is in a value by no accident, even where nothing links the two. */
const UNMISTAKABLE_LENGTH = 16;

const SEVERITY = { unknown: 0, follows: 1, stale: 2 };

export class Consumers {
  /** How many resources depend on a changing credential and read a local. */
  behindLocals = 0;
  readonly finder: SecretFinder;

  private readonly found = new Map<Credential, Map<Instance, Consumer>>();
  private readonly changing = new Map<Instance, Credential>();
  private readonly covered = new Set<Instance>();
  private readonly changingBlocks = new Set<string>();
  private readonly owners = new Map<string, Credential[]>();
  /** The passwords that some account is given after the apply. */
  private readonly stillGiven: Set<string>;
  private readonly writeOnly: Credential[];
  private readonly linksOf: (block: string) => Link[];

  constructor(
    private readonly graph: PlanGraph,
    credentials: Credential[],
  ) {
    for (const credential of credentials.filter(({ action }) => action)) {
      this.changing.set(credential.instance, credential);
      this.changingBlocks.add(credential.instance.block);
      new Set(credential.dying).forEach((secret) => append(this.owners, secret, credential));
    }
    const live = credentials.flatMap(({ instance: { before, after }, issued, given }) =>
      [before, after].flatMap((values) => secretsIn(values, [...issued, ...given])),
    );
    this.finder = new SecretFinder(new Set([...this.owners.keys(), ...live, ...graph.lookedUp]));
    this.stillGiven = new Set(
      credentials.flatMap(({ instance, given, dying }) =>
        secretsIn(instance.after, given).filter((secret) => !dying.includes(secret)),
      ),
    );
    this.linksOf = linker(graph, credentials);
    this.writeOnly = credentials.filter(
      ({ instance, given, renews }) =>
        renews && graph.argumentsOf(instance.block).some(({ name }) => isWriteOnly(name) && given.includes(name)),
    );

    for (const instance of this.changing.size > 0 ? graph.instances : []) {
      if (remains(instance) && instance.facts.role !== "generator") {
        this.byValue(instance);
        if (graph.sourcesOf(instance.block).length > 0 && !graph.layout.markers.has(instance.block)) {
          this.byReference(instance);
        }
        if (instance.facts.role !== "marker" || this.mayBeFrozen(instance)) {
          this.byDependency(instance);
        }
      }
    }
    this.changing.forEach((credential) => this.addLateReaders(credential));
  }

  /** Whether a resource changes as a credential, or is a consumer of one that does. */
  covers(instance: Instance): boolean {
    return this.changing.has(instance) || this.covered.has(instance);
  }

  of(credential: Credential): Map<Instance, Consumer> {
    return this.found.get(credential) ?? new Map();
  }

  private add(credential: Credential, instance: Instance, verdict: Omit<Consumer, "address">): void {
    const consumers = this.of(credential);
    const earlier = consumers.get(instance);
    const isOther = instance !== credential.instance && !belongsTo(this.graph, credential.instance, instance);
    const isAsIssued = verdict.status !== "follows" && isSuperseded(this.graph, instance);
    if (isOther && !isAsIssued && (!earlier || SEVERITY[verdict.status] > SEVERITY[earlier.status])) {
      this.covered.add(instance);
      this.found.set(credential, consumers.set(instance, { address: instance.address, ...verdict }));
    }
  }

  private byValue(instance: Instance): void {
    const holdings = (side: "before" | "after", verdict: Omit<Consumer, "address" | "argument">): void => {
      for (const argument in instance[side]) {
        const found = this.finder.in(instance[side][argument]);
        if (found.length === 0 || (side === "after" && this.isOverwritten(instance, argument))) {
          continue;
        }
        for (const secret of new Set(found)) {
          for (const credential of this.owners.get(secret) ?? []) {
            const { block } = credential.instance;
            const isLinked = (): boolean =>
              instance.dependsOn.includes(block) ||
              this.linksOf(instance.block).some(({ source }) => source.block === block);
            // Two accounts may share a password that was given to both; the end of one does not kill it.
            const isShared =
              credential.issued.length === 0 && (instance.facts.role === "credential" || this.stillGiven.has(secret));
            const isMeant = !isShared && (secret.length >= UNMISTAKABLE_LENGTH || isSensitive(instance, argument));
            if (isMeant || isLinked()) {
              this.add(credential, instance, { argument, ...verdict });
            }
          }
        }
      }
    };
    holdings("after", { status: "stale", detail: "its planned value holds the old secret" });
    if (instance.action !== "no-op") {
      holdings("before", { status: "follows" });
    }
  }

  /** When an argument gives way to its write-only twin, providers plan the old value, and write the new one. */
  private isOverwritten(instance: Instance, argument: string): boolean {
    const twin = `${argument}_wo`;
    const isInUse = versionArguments(twin).some((version) => instance.after[version] || isUnknown(instance, version));
    return isInUse && changes(instance, twin);
  }

  private byReference(instance: Instance): void {
    // A marker only passes a change on. It counts as a consumer if it fails to.
    const isMarker = instance.facts.role === "marker";
    for (const { argument, source, kind } of this.linksOf(instance.block)) {
      if (!this.changingBlocks.has(source.block) || (isMarker && kind !== "secret")) {
        continue;
      }
      const { instances, isSure } = this.graph.match(instance, source);
      if (this.graph.layout.generations.has(source.block)) {
        this.byGeneration(instance, { argument, source, kind }, isMarker ? [] : instances);
        continue;
      }
      const isCertain = isSure && kind === "secret";
      // Where the reference is vague and the value shows whose secret it holds, the value has decided.
      if (!isCertain && kind !== "version" && this.holdsKnownSecret(instance, argument)) {
        continue;
      }
      const mayHoldSecret = kind === "secret" || (kind === "whole" && isSensitive(instance, argument));
      for (const credential of instances.flatMap((candidate) => this.changing.get(candidate) ?? [])) {
        const isComputedEarly = isPlannedStale(credential, source.path) && !isUnknown(instance, argument);
        if (changes(instance, argument) && !(isComputedEarly && mayHoldSecret)) {
          const isVersion = kind === "version" && (isUnknown(instance, argument) || isWriteOnly(argument));
          if (!isMarker && (mayHoldSecret || isVersion)) {
            this.add(credential, instance, { argument, status: "follows" });
          }
        } else if (credential.renews && mayHoldSecret) {
          const detail = !isCertain
            ? "it gets no new value, and the plan does not show which instance or attribute it reads"
            : isWriteOnly(argument)
              ? "it is write-only, and its version does not change"
              : "it reads the secret, and gets no new value";
          this.add(credential, instance, { argument, status: isCertain ? "stale" : "unknown", detail });
        }
      }
    }
  }

  /** A plan does not show which generation an argument reads. But the old one lives on, so it is never stale yet. */
  private byGeneration(instance: Instance, { argument, kind }: Link, generations: Instance[]): void {
    const steps = generations.flatMap((generation) => this.changing.get(generation) ?? []);
    const issuing = steps.filter(({ action }) => action !== "retired");
    const mayHoldSecret = kind !== "version" && isSensitive(instance, argument);
    for (const credential of issuing.length > 0 ? issuing : steps) {
      if (changes(instance, argument)) {
        if (mayHoldSecret || (kind === "version" && (isUnknown(instance, argument) || isWriteOnly(argument)))) {
          this.add(credential, instance, { argument, status: "follows" });
        }
      } else if (credential.renews && mayHoldSecret) {
        const detail = "it gets no new value, and the plan does not show which generation it reads";
        this.add(credential, instance, { argument, status: "unknown", detail });
      }
    }
  }

  /** Whether a marker of the user's keeps something sensitive, and stays as it is. */
  private mayBeFrozen(marker: Instance): boolean {
    const { markers, generations } = this.graph.layout;
    const isOwn = markers.has(marker.block) || generations.has(marker.block);
    return marker.action === "no-op" && !isOwn && isSensitive(marker, "input");
  }

  /** For an argument that reads a local, the state's list of dependencies is all that there is to go by. */
  private byDependency(instance: Instance): void {
    const hidden = this.graph.argumentsOf(instance.block).filter(({ isHidden }) => isHidden);
    if (hidden.length === 0 || this.graph.layout.roleOf(instance.block) === "record") {
      return;
    }
    const upstream = instance.dependsOn
      .filter((block) => this.changingBlocks.has(block))
      .flatMap((block) => this.graph.match(instance, { block }).instances)
      .flatMap((candidate) => this.changing.get(candidate) ?? [])
      .filter(({ renews }) => renews);
    this.behindLocals += upstream.length > 0 ? 1 : 0;
    for (const { name: argument } of hidden) {
      if (isSensitive(instance, argument) && !this.holdsKnownSecret(instance, argument)) {
        const isKept = !changes(instance, argument);
        const detail = "it gets no new value and reads a local, which the plan does not show";
        for (const credential of isKept && isWriteOnly(argument) ? [...upstream, ...this.writeOnly] : upstream) {
          this.add(
            credential,
            instance,
            isKept ? { argument, status: "unknown", detail } : { argument, status: "follows" },
          );
        }
      }
    }
  }

  /** Adds those that take the credential from one of its consumers, and are left behind there. */
  private addLateReaders(credential: Credential): void {
    const addAll = (late: [Instance, Consumer][]): void =>
      late.forEach(([reader, verdict]) => this.add(credential, reader, verdict));
    addAll(readersOfStaleAttribute(this.graph, credential.instance));
    // The loop also visits the entries that it adds.
    for (const [consumer, { status, argument }] of this.of(credential)) {
      const isFrozen = status === "stale" && consumer.facts.role === "marker";
      addAll(
        isFrozen ? readersOfStaleMarker(this.graph, consumer, argument) : readersOfStaleAttribute(this.graph, consumer),
      );
    }
  }

  private holdsKnownSecret({ before, after }: Instance, argument: string): boolean {
    return this.finder.in([before[argument], after[argument]]).length > 0;
  }
}

/** Whether the plan shows a secret as it was, although the apply renews it. */
function isPlannedStale({ instance, issued, renews }: Credential, path: string): boolean {
  const read = issued.filter((secret) => within(secret, path));
  return renews && read.length > 0 && !read.some((secret) => changes(instance, secret));
}
