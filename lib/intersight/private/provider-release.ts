/** The first release of the provider that keeps a policy's secrets in state. */
import { IConstruct } from "constructs";
import { inputError } from "../../core/private/input";
import { perStack } from "../../core/private/synth";

const FIXED = "1.0.58";
const PINNED = /^\s*=?\s*v?(\d+\.\d+\.\d+)\s*$/;

const policiesOf = perStack((stack) => {
  const policies: IConstruct[] = [];
  // On the finished JSON, since any provider class or an override may have written the constraint.
  const render = stack.toTerraform.bind(stack);
  stack.toTerraform = (): unknown => {
    const json = render();
    const providers = json.terraform?.required_providers;
    if (providers?.intersight) {
      providers.intersight = { ...providers.intersight, version: narrowed(policies[0], providers.intersight.version) };
    }
    return json;
  };
  return policies;
});

/** Makes Terraform refuse an older release. */
export function requireFixedProvider(policy: IConstruct): void {
  policiesOf(policy).push(policy);
}

function narrowed(policy: IConstruct, constraint?: string): string {
  const pinned = PINNED.exec(constraint ?? "")?.[1];
  if (pinned && pinned.localeCompare(FIXED, "en", { numeric: true }) < 0) {
    const problem = `the stack uses intersight ${pinned}, which blanks the policy's secrets on every read`;
    throw inputError(policy, "provider", problem, `upgrade it to ${FIXED} or newer, or set legacyProvider: true`);
  }
  return constraint ? `${constraint}, >= ${FIXED}` : `>= ${FIXED}`;
}
