/** What a plan does to the construct that a resource is part of. */
import { Layout } from "../../../model/layout";
import { Instance } from "../../../model/plan/instances";
import { PlanGraph } from "../../../model/plan/plan-graph";
import { append } from "../../../terraform/private/paths";

/** The key of a generation under `keepPrevious`. */
const GENERATION = /\["(first|\d{4}-\d\d-\d\dT[\d:]{8}Z)"\]$/;

export class Owners {
  private readonly layout: Layout;
  /** The blocks that issue credentials. */
  private readonly issuers: Set<string>;
  /** The further blocks of credentials, such as a key's certificate. */
  private readonly parts: Set<string>;
  /** The paths of the constructs that remember times: schedules, and the rotations that keep their previous credential. */
  private readonly timetables: Set<string>;
  /** By the outermost construct that they belong to. */
  private readonly members = new Map<unknown, Instance[]>();

  constructor(private readonly graph: PlanGraph) {
    const { credentials, generations, schedules } = (this.layout = graph.layout);
    this.issuers = new Set(credentials.map(({ resource }) => resource));
    this.parts = new Set(credentials.flatMap(({ parts = [] }) => parts));
    this.timetables = new Set([
      ...[...generations.values()].map(({ rotation }) => rotation),
      ...schedules.map(({ path }) => path),
    ]);
    graph.instances.forEach((instance) => append(this.members, this.layout.constructsOf(instance.block)[0], instance));
    this.members.delete(undefined);
  }

  isOurs(block: string): boolean {
    return this.layout.constructsOf(block).length > 0;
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

  /** Whether it is one of the counted markers that remember times. They come and go with rotations. */
  keepsTime({ block, address, facts }: Instance): boolean {
    const isInTimetable = this.timetables.has(`${this.layout.constructsOf(block).at(-1)?.path}`);
    return facts.role === "marker" && /\d\]$/.test(address) && isInTimetable && !this.layout.markers.has(block);
  }

  /** Whether the block's construct was applied before. */
  exists(block: string): boolean {
    return this.beside(block).some(({ action }) => action !== "create");
  }

  /** Whether a resource is missing because a rotation destroyed it, and failed before it had created the successor. */
  awaits({ block, facts }: Instance): boolean {
    const isUnfinished = (other: Instance): boolean =>
      other.isDeposed || (other.action === "create" && this.layout.roleOf(other.block) === "gate");
    const isReplacedByRotation = this.isIssuer(block) || /marker|generator|credential/.test(`${facts.role}`);
    return isReplacedByRotation && this.exists(block) && this.beside(block).some(isUnfinished);
  }

  /** Whether a block lacks an instance that an earlier run should have created. */
  isUnfinished(block: string): boolean {
    const roleOf = (one: Instance): string | undefined => this.layout.roleOf(one.block);
    const isMissing = ({ action, drifted }: Instance): boolean => action === "create" && !drifted;
    const starts = (): boolean =>
      this.beside(block).some((one) => roleOf(one) === "rotation" && one.action !== "no-op");
    const missing = this.graph.instancesOf(block).filter(isMissing);
    return this.isOurs(block) && missing.some((one) => roleOf(one) === "gate" || (this.isIssuer(block) && !starts()));
  }

  /** Whether the block's credential has a generation that is not yet marked as delivered. */
  isUndelivered(block: string): boolean {
    return this.beside(block).some(
      (one) => one.action === "create" && one.facts.role === "marker" && this.isGeneration(one),
    );
  }

  private beside(block: string): Instance[] {
    return this.members.get(this.layout.constructsOf(block)[0]) ?? [];
  }
}
