/** Which of this library's constructs a resource is part of, by the construct paths in the stack's JSON. */
import { Configuration } from "../../../model/configuration";
import { parentOf, pathsAround } from "../../../model/place";
import { Graph } from "../../../model/plan/graph";
import { Instance } from "../../../model/plan/instances";
import { append } from "../../../terraform/private/paths";

/** The key of a generation under `keepPrevious`. */
const GENERATION = /\["(first|\d{4}-\d\d-\d\dT[\d:]{8}Z)"\]$/;

export class Owners {
  /** The paths of the credentials, and of whatever holds one of our markers, such as a schedule. */
  private readonly paths: Set<string>;
  /** The blocks that issue credentials. Such a block may stand outside its construct. */
  private readonly issuers: Map<string, string>;
  /** The further blocks of credentials, such as a key's certificate. */
  private readonly parts: Set<string>;
  /** The paths of the rotations that keep their previous credential. */
  private readonly timetables: Set<string>;
  private readonly members = new Map<string, Instance[]>();

  constructor(
    private readonly graph: Graph,
    private readonly stack: Configuration,
  ) {
    const credentials = stack.description?.credentials ?? [];
    const scopes = stack.markers("schedule", "rotation").map((block) => this.scopeOf(block));
    this.paths = new Set([...credentials.map(({ path }) => path), ...scopes]);
    this.issuers = new Map(credentials.map(({ resource, gate }) => [resource, gate]));
    this.parts = new Set(credentials.flatMap(({ parts = [] }) => parts));
    this.timetables = new Set(stack.description?.generations.map(({ rotation }) => rotation));
    for (const instance of graph.instances) {
      append(this.members, this.ownerOf(instance.block), instance);
    }
    this.members.delete("");
  }

  isOurs(block: string): boolean {
    return this.ownerOf(block) !== "";
  }

  isGeneration({ block, address }: Instance): boolean {
    return this.isOurs(block) && GENERATION.test(address);
  }

  isIssuer(block: string): boolean {
    return this.issuers.has(block);
  }

  isPart(block: string): boolean {
    return this.parts.has(block);
  }

  /** Whether it is one of the counted markers in which `keepPrevious` remembers times. They come and go with rotations. */
  keepsTime({ block, address, facts }: Instance): boolean {
    const scope = this.scopeOf(block);
    return (
      facts.role === "marker" && /\d\]$/.test(address) && this.timetables.has(scope) && !this.graph.markers.has(block)
    );
  }

  /** Whether the block's construct was applied before. */
  exists(block: string): boolean {
    return this.beside(block).some(({ action }) => action !== "create");
  }

  /** Whether a resource is missing because a rotation destroyed it, and failed before it had created the successor. */
  awaits({ block, facts }: Instance): boolean {
    const isUnfinished = (other: Instance): boolean =>
      other.isDeposed || (other.action === "create" && this.graph.markers.get(other.block)?.role === "gate");
    const isReplacedByRotation = this.isIssuer(block) || /marker|generator|credential/.test(`${facts.role}`);
    return isReplacedByRotation && this.exists(block) && this.beside(block).some(isUnfinished);
  }

  /** Whether a block lacks an instance that an earlier run should have created. */
  isUnfinished(block: string): boolean {
    const roleOf = (one: Instance): string | undefined => this.graph.markers.get(one.block)?.role;
    const isMissing = ({ action, drifted }: Instance): boolean => action === "create" && !drifted;
    const starts = (): boolean =>
      this.beside(block).some((one) => roleOf(one) === "rotation" && one.action !== "no-op");
    const missing = this.graph.instancesOf(block).filter(isMissing);
    return this.isOurs(block) && missing.some((one) => roleOf(one) === "gate" || (this.isIssuer(block) && !starts()));
  }

  private beside(block: string): Instance[] {
    return this.members.get(this.ownerOf(block)) ?? [];
  }

  /** The path of the outermost such construct. Empty if there is none. */
  private ownerOf(block: string): string {
    const path = this.stack.pathOf(this.issuers.get(block) ?? block) ?? "";
    return [...pathsAround({ path, name: block }), path].find((around) => this.paths.has(around)) ?? "";
  }

  private scopeOf(block: string): string {
    return `${parentOf({ path: this.stack.pathOf(block), name: block }).path}`;
  }
}
