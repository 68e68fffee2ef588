import { TerraformLocal, TerraformProvider } from "cdktf";
import { Construct } from "constructs";
import { RawDataSource } from "../../core/private/elements";
import { hcl } from "../../core/private/hcl";

/** A Terraform local; returns the reference to it. */
export function local(scope: Construct, id: string, expression: string): string {
  return new TerraformLocal(scope, id, expression).asString;
}

/**
 * The list of accounts that SDDC Manager holds, read at plan. The provider does not mark their passwords sensitive.
 *
 * @param filter The arguments of `vcf_credentials`.
 */
export function lookUp(
  scope: Construct,
  filter: Record<string, string | undefined>,
  provider?: TerraformProvider,
): string {
  // Through a local: a data source that refers to a resource itself is put off to apply by any change to it.
  const values = local(scope, "Filter", hcl`${filter}`);
  const names = Object.keys(filter).filter((name) => filter[name] !== undefined);
  const body = Object.fromEntries(names.map((name) => [name, hcl`${values}[${name}]`]));
  return new RawDataSource(scope, "Lookup", "vcf_credentials", body, { provider }).getStringAttribute("credentials");
}
