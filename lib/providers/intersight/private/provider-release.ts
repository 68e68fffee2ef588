/** The first release of the provider that keeps a policy's secrets in state. */
import { TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import { Props, Synthesis, Versions } from "../../../public";

const FIXED = "1.0.58";
const PINNED = /^\s*=?\s*v?(\d+\.\d+\.\d+)\s*$/;

const narrowedStacks = new WeakSet<TerraformStack>();

/** Makes Terraform refuse an older release. */
export function requireFixedProvider(policy: IConstruct): void {
  const stack = TerraformStack.of(policy);
  // On the finished JSON, since any provider class or an override may have written the constraint.
  const edit = (json: { terraform?: { required_providers?: Record<string, { version?: string }> } }): void => {
    const providers = json.terraform?.required_providers;
    if (providers?.intersight) {
      providers.intersight = { ...providers.intersight, version: narrowed(policy, providers.intersight.version) };
    }
  };
  if (!narrowedStacks.has(stack)) {
    narrowedStacks.add(stack);
    Synthesis.editStack(stack, { edit });
  }
}

function narrowed(policy: IConstruct, constraint?: string): string {
  const pinned = PINNED.exec(constraint ?? "")?.[1];
  if (pinned && Versions.allOlderThan(FIXED, pinned)) {
    const problem = `the stack uses intersight ${pinned}, which blanks the policy's secrets on every read`;
    throw Props.error(policy, "provider", problem, `upgrade it to ${FIXED} or newer, or set legacyProvider: true`);
  }
  return constraint ? `${constraint}, >= ${FIXED}` : `>= ${FIXED}`;
}
