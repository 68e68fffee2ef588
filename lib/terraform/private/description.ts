/** Collects what a stack's constructs say about their wiring, and emits it. See `description-format.ts`. */
import { TerraformElement, TerraformResource, TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import {
  DescribedCredential,
  Description,
  DESCRIPTION_VARIABLE,
  DrivenResource,
  GenerationBlocks,
  MarkerKind,
} from "./description-format";
import { warnOfIgnoredOverrides } from "./ignored-overrides";
import { append, Json } from "./paths";
import { perStack } from "./per-stack";
import { Resources } from "../resources";

class StackDescription extends TerraformElement {
  readonly markers = new Map<TerraformResource, MarkerKind>();
  readonly driven: (() => DrivenResource)[] = [];
  readonly generations: (() => GenerationBlocks)[] = [];
  readonly credentials: (() => DescribedCredential)[] = [];
  readonly owners = new Map<TerraformResource, IConstruct>();
  readonly adopted = new Set<TerraformResource>();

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
      credentials: this.credentials.map((produce) => produce()),
      owners: Object.fromEntries([...this.owners].map(([block, { node }]) => [Resources.address(block), node.path])),
      adopted: [...this.adopted].map(Resources.address),
    };
    // The framework would take a `${` in a user's text for the start of an expression.
    const text = JSON.stringify(description).replace(/\$/g, "\\u0024");
    const about = "Tells the credential-lifecycle command how this stack's credentials are wired. Do not set it.";
    return { variable: { [DESCRIPTION_VARIABLE]: { type: "string", description: about, default: text } } };
  }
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
export function describeCredential(scope: IConstruct, produce: () => DescribedCredential): void {
  descriptionOf(scope).credentials.push(produce);
}

/** Says that a resource may be older than its construct, whose markers then do not tell its age. */
export function describeAdoption(resource: TerraformResource): void {
  descriptionOf(resource).adopted.add(resource);
}

/** Says which construct looks after a resource's secret. */
export function describeOwner(resource: TerraformResource, owner: IConstruct): void {
  descriptionOf(resource).owners.set(resource, owner);
}
