/** Tells a consumer that has missed a rotation, and now only takes the new values, from one that was also edited. */
import { Owners } from "./owners";
import { PLACEHOLDER } from "./stand-ins";
import { childOf, keysOf } from "./values";
import { Credential } from "../../../model/plan/credentials";
import { issuedAt } from "../../../model/plan/generations";
import { Instance, secretsIn } from "../../../model/plan/instances";
import { PlanGraph } from "../../../model/plan/plan-graph";
import { formsOf, SecretFinder } from "../../../model/secret-finder";
import { stringsIn } from "../../../terraform/private/paths";

/** What is not a secret, and is new with each rotation of a credential, a marker or a clock. */
const VERSIONS = ["id", "name", "rfc3339", "rotation_rfc3339"];

/** Longer values, such as keys, differ in length from one rotation to the next. */
const FIXED_LENGTH = 200;

/** One character, as it is or escaped for a URL or for JSON. */
const CHARACTER = String.raw`(?:%[\dA-F]{2}|\\u[\da-f]{4}|\\.|[^])`;

const escaped = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

export class CatchUp {
  /** By each secret, the instance that it comes from. */
  private readonly sources = new Map<string, Instance>();
  private readonly secrets: SecretFinder;
  /** Finds the secrets and the versions. */
  private readonly news: SecretFinder;
  /** Also finds what else a rotation may change, such as a public key. */
  private readonly pieces: SecretFinder;

  constructor(
    private readonly graph: PlanGraph,
    private readonly owners: Owners,
    credentials: Credential[],
  ) {
    for (const { instance, issued, given } of credentials) {
      secretsIn([instance.before, instance.after], [...issued, ...given])
        .filter((secret) => !this.sources.has(secret))
        .forEach((secret) => this.sources.set(secret, instance));
    }
    const secrets = [...this.sources.keys(), ...graph.lookedUp];
    const versions = graph.instances
      .filter(({ block, facts }) => facts.role === "clock" || graph.layout.markers.has(block) || owners.isIssuer(block))
      .flatMap(({ before, drifted }) => secretsIn([before, drifted], VERSIONS));
    const others = graph.instances
      .filter(({ block }) => owners.isIssuer(block) || owners.isPart(block))
      .flatMap(({ before }) => Object.values(before).filter((value) => typeof value === "string"));
    this.secrets = new SecretFinder(secrets);
    this.news = new SecretFinder([...secrets, ...versions]);
    this.pieces = new SecretFinder([...secrets, ...versions, ...others, PLACEHOLDER]);
  }

  holdsSecret(value: unknown): boolean {
    return this.secrets.in(value).length > 0;
  }

  /** Whether a resource lacks a secret or a version that it has in `target`, or waits for a rotation that has failed. */
  isBehind({ dependsOn }: Instance, live: unknown, target: unknown): boolean {
    const held = new Set(this.news.in(live));
    return (
      this.news.in(target).some((value) => !held.has(value)) ||
      dependsOn.some((block) => this.owners.isUnfinished(block))
    );
  }

  /** The same for a restart, whose value may be a hash of versions: whether its copy is written, or a rotation waits for it. */
  owesRestart({ block, dependsOn }: Instance): boolean {
    const before = dependsOn.flatMap((other) => this.graph.instancesOf(other));
    return (
      before.some(({ facts, action }) => facts.role === "holder" && action !== "no-op") ||
      this.owners.isUndelivered(block)
    );
  }

  /** Whether each secret in `live` that state still knows gives way to the same credential's, of no older generation. */
  private movesOn(live: string, target: string): boolean {
    const [held, wanted] = [live, target].map((text) =>
      this.secrets.in(text).flatMap((one) => this.sources.get(one) ?? []),
    );
    return held.every((old) => wanted.some((other) => other.block === old.block && issuedAt(other) >= issuedAt(old)));
  }

  /** Whether `live` is `target` with other values in the places of those that rotations change. */
  fits(live: unknown, target: unknown): boolean {
    if (typeof live === "object" && typeof target === "object" && live && target) {
      return keysOf(live, target).every((key) => this.fits(childOf(live, key), childOf(target, key)));
    }
    if (typeof live !== "string" || typeof target !== "string" || live === target) {
      return live === target;
    }
    const decoded = stringsIn([live, target]).map((text) => Buffer.from(text, "base64"));
    const isEncoded = decoded.every((bytes, i) => bytes.toString("base64") === [live, target][i]);
    const isAlike = this.matches(live, target) || (isEncoded && this.matches(`${decoded[0]}`, `${decoded[1]}`));
    return isAlike && this.movesOn(live, target);
  }

  private matches(live: string, target: string): boolean {
    const lengths = new Map(
      this.pieces.in(target).flatMap((piece) => [...formsOf(piece)].map((form) => [form, piece.length] as const)),
    );
    // The texts between the pieces are at the even places.
    let parts = [target];
    for (const form of [...lengths.keys()].sort((a, b) => b.length - a.length)) {
      parts = parts.flatMap((part, i) =>
        i % 2
          ? [part]
          : part
              .split(form)
              .flatMap((text) => [form, text])
              .slice(1),
      );
    }
    // One pattern for all of a long text would be too large to compile.
    let at = 0;
    return (
      parts.every((part, i) => {
        const length = i % 2 ? (lengths.get(part) as number) : undefined;
        if (length === undefined) {
          return live.startsWith(part, (at += part.length) - part.length);
        }
        const any =
          length > FIXED_LENGTH || part.startsWith("-----BEGIN") || part === PLACEHOLDER
            ? "[^]+?"
            : `${CHARACTER}{${length}}`;
        const next = parts[i + 1].slice(0, FIXED_LENGTH);
        const isLast = i + 2 === parts.length && next === parts[i + 1];
        const pattern = new RegExp(`${any}(?=${escaped(next)}${isLast ? "$" : ""})`, "y");
        pattern.lastIndex = at;
        const isFound = pattern.test(live);
        at = pattern.lastIndex;
        return isFound;
      }) && at === live.length
    );
  }
}
