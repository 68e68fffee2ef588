/** The resource types of every provider, and how to look one up. */
import { LOCAL } from "./local";
import { TRIGGER_ARGUMENTS, TypeFacts, TypeTable } from "../kit/facts";
import { AWS } from "../providers/aws/facts";
import { AZURE } from "../providers/azure/facts";
import { GITHUB } from "../providers/github/facts";
import { GITLAB } from "../providers/gitlab/facts";
import { GOOGLE } from "../providers/google/facts";
import { IBM } from "../providers/ibm/facts";
import { INTERSIGHT } from "../providers/intersight/facts";
import { KEYCLOAK } from "../providers/keycloak/facts";
import { KUBERNETES } from "../providers/kubernetes/facts";
import { MYSQL } from "../providers/mysql/facts";
import { OVH } from "../providers/ovh/facts";
import { POSTGRESQL } from "../providers/postgresql/facts";
import { VAULT } from "../providers/vault/facts";
import { VCF } from "../providers/vcf/facts";

export const TYPES: TypeTable = {
  ...AWS,
  ...AZURE,
  ...GITHUB,
  ...GITLAB,
  ...GOOGLE,
  ...IBM,
  ...INTERSIGHT,
  ...KEYCLOAK,
  ...KUBERNETES,
  ...LOCAL,
  ...MYSQL,
  ...OVH,
  ...POSTGRESQL,
  ...VAULT,
  ...VCF,
};

const UNLISTED: TypeFacts = {};

export function factsOf(type: string): TypeFacts {
  return Object.hasOwn(TYPES, type) ? TYPES[type] : UNLISTED;
}

/** The paths of a type's secrets, issued or given. */
export function secretsOf(facts: TypeFacts): string[] {
  return [...(facts.issued ?? []), ...(facts.given ?? [])];
}

/** The arguments whose change renews a resource of this type on purpose. */
export function triggersOf(facts: TypeFacts): string[] {
  return [...TRIGGER_ARGUMENTS, ...(facts.rotatedBy ?? [])];
}
