/** Collects what a stack's constructs say about their wiring, and emits it. See `description-format.ts`. */
import { TerraformElement, TerraformResource, TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import {
  DescribedConstruct,
  DescribedCredential,
  DescribedRotation,
  DescribedSchedule,
  Description,
  DESCRIPTION_VARIABLE,
  DrivenResource,
  GenerationBlocks,
  MarkerKind,
  POSTPONE_VARIABLE,
  REVOKE_VARIABLE,
} from "./description-format";
import { addressPrefix } from "./framework";
import { warnOfIgnoredOverrides } from "./ignored-overrides";
import { append, Json } from "./paths";
import { perStack } from "./per-stack";
import { Resources } from "../resources";

/** By construct, what it says of itself at synth. */
type Said<T> = Map<IConstruct, () => Omit<T, keyof DescribedConstruct>>;

class StackDescription extends TerraformElement {
  readonly markers = new Map<TerraformResource, MarkerKind>();
  readonly driven: (() => DrivenResource)[] = [];
  readonly generations: (() => GenerationBlocks)[] = [];
  readonly credentials: Said<DescribedCredential> = new Map();
  readonly schedules: Said<DescribedSchedule> = new Map();
  readonly rotations: Said<DescribedRotation> = new Map();
  readonly owners = new Map<TerraformResource, IConstruct>();
  readonly adopted = new Set<TerraformResource>();
  pause?: string;

  constructor(stack: TerraformStack) {
    super(stack, "CredentialLifecycle-description");
    warnOfIgnoredOverrides(this);
  }

  toTerraform(): Json {
    const groups = new Map<string, string[]>();
    this.markers.forEach((kind, marker) => append(groups, JSON.stringify(kind), Resources.address(marker)));
    const description: Description = {
      format: 1,
      markers: [...groups].map(([kind, addresses]) => ({ ...JSON.parse(kind), addresses })),
      driven: this.driven.map((produce) => produce()),
      generations: this.generations.map((produce) => produce()),
      credentials: this.withMembers(this.credentials),
      schedules: this.withMembers(this.schedules),
      rotations: this.withMembers(this.rotations),
      owners: Object.fromEntries([...this.owners].map(([block, { node }]) => [Resources.address(block), node.path])),
      adopted: [...this.adopted].map(Resources.address),
      pause: this.pause,
    };
    // The framework would take a `${` in a user's text for the start of an expression.
    const text = JSON.stringify(description).replace(/\$/g, "\\u0024");
    const about = "Tells the credential-lifecycle command how this stack's credentials are wired. Do not set it.";
    const revoking = "credential-lifecycle revoke sets this for its own runs. Do not set it.";
    return {
      variable: {
        [DESCRIPTION_VARIABLE]: { type: "string", description: about, default: text },
        [POSTPONE_VARIABLE]: { type: "bool", description: "Leaves due rotations for a later run.", default: false },
        [REVOKE_VARIABLE]: { type: "list(string)", description: revoking, default: [] },
      },
    };
  }

  private withMembers<T>(said: Map<IConstruct, () => T>): (T & DescribedConstruct)[] {
    const isDescribed = (one: IConstruct): boolean =>
      this.credentials.has(one) || this.schedules.has(one) || this.rotations.has(one);
    const membersOf = ({ node }: IConstruct): string[] =>
      node.children.flatMap((child) => (isDescribed(child) ? [] : [...blockOf(child), ...membersOf(child)]));
    return [...said].map(([scope, produce]) => ({
      path: scope.node.path,
      ...produce(),
      members: membersOf(scope).sort(),
    }));
  }
}

/** The address of a resource, a data source or an ephemeral resource, in a list. The list is empty for anything else. */
function blockOf(construct: IConstruct): string[] {
  const prefix = TerraformElement.isTerraformElement(construct) && addressPrefix(construct);
  return prefix && !/^(local|var|output|module)$/.test(prefix) ? [`${prefix}.${construct.friendlyUniqueId}`] : [];
}

const descriptionOf = perStack((stack) => new StackDescription(stack));

/** Says what a marker is for. Its causes may still grow. */
export function describeMarker(marker: TerraformResource, kind: MarkerKind): void {
  descriptionOf(marker).markers.set(marker, kind);
}

/** Gives markers the role `record`. */
export function describeRecords(...markers: TerraformResource[]): void {
  markers.forEach((marker) => describeMarker(marker, { role: "record" }));
}

/** Takes back the description of a marker that was removed from the tree. */
export function forgetMarker(marker: TerraformResource, scope: IConstruct): void {
  descriptionOf(scope).markers.delete(marker);
}

/** Says that a resource must take a rotation's version. `produce` is called at synth. */
export function describeDriven(scope: IConstruct, produce: () => DrivenResource): void {
  descriptionOf(scope).driven.push(produce);
}

/** Says which blocks have an instance for each generation of a credential. `produce` is called at synth. */
export function describeGenerations(scope: IConstruct, produce: () => GenerationBlocks): void {
  descriptionOf(scope).generations.push(produce);
}

/** Says which resources make up a credential. `produce` is called at synth. */
export function describeCredential(scope: IConstruct, produce: () => Omit<DescribedCredential, "path">): void {
  descriptionOf(scope).credentials.set(scope, produce);
}

/** Says what starts a rotation. `produce` is called at synth. */
export function describeRotation(scope: IConstruct, produce: () => Omit<DescribedRotation, "path">): void {
  descriptionOf(scope).rotations.set(scope, produce);
}

/** Says which of a schedule's markers has which job. */
export function describeSchedule(
  scope: IConstruct,
  markers: { [Job in keyof Omit<DescribedSchedule, keyof DescribedConstruct>]: TerraformResource },
): void {
  const addresses = Object.entries(markers).map(([job, marker]) => [job, marker && Resources.address(marker)]);
  descriptionOf(scope).schedules.set(scope, () => Object.fromEntries(addresses));
}

/** Says which marker of a module is its signal to pause. */
export function describePause(marker: TerraformResource): void {
  descriptionOf(marker).pause = Resources.address(marker);
}

/** Says that a resource may be older than its construct, whose markers then do not tell its age. */
export function describeAdoption(resource: TerraformResource): void {
  descriptionOf(resource).adopted.add(resource);
}

/** Says which construct looks after a resource's secret. */
export function describeOwner(resource: TerraformResource, owner: IConstruct): void {
  descriptionOf(resource).owners.set(resource, owner);
}
