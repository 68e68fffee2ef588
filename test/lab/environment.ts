/** Installs the lab's programs from conda-forge, builds the stand-in provider, and lays out the provider mirror. */
import { execFileSync, spawnSync } from "child_process";
import { createHash } from "crypto";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";

export const TOOL_VERSIONS = { terraform: "1.15.5", opentofu: "1.11.5", "terraform-1.5": "1.5.7" };
export type Tool = keyof typeof TOOL_VERSIONS;

/** The releases that the prebuilt bindings ask for. */
const PINNED_PROVIDERS = {
  "hashicorp/aws": "6.25.0",
  "hashicorp/kubernetes": "2.38.0",
  "hashicorp/random": "3.7.2",
  "hashicorp/time": "0.13.1",
  "cyrilgdn/postgresql": "1.26.0",
  "hashicorp/tls": "4.3.0",
};

const CURRENT_PROVIDERS = {
  "hashicorp/aws": "6.46.0",
  "hashicorp/kubernetes": "3.1.0",
  "hashicorp/random": "3.9.0",
  "hashicorp/time": "0.14.0",
};

/** The providers that the library uses with no bindings. The lab has one release of each. */
const FURTHER_PROVIDERS = {
  "gitlabhq/gitlab": "16.4.1",
  "hashicorp/azuread": "3.8.0",
  "hashicorp/azurerm": "4.74.0",
  "hashicorp/google": "7.33.0",
  "hashicorp/vault": "5.9.0",
  "integrations/github": "5.45.0",
  "keycloak/keycloak": "5.7.0",
};

/** The releases of the real providers that a run can use. */
export const PROVIDER_SETS: Record<"pinned" | "current", Record<string, string>> = {
  pinned: { ...PINNED_PROVIDERS, ...FURTHER_PROVIDERS },
  current: { ...PINNED_PROVIDERS, ...FURTHER_PROVIDERS, ...CURRENT_PROVIDERS },
};

const providerPackages = (providers: Record<string, string>) =>
  Object.entries(providers).map(([source, version]) => `terraform-provider-${path.basename(source)}=${version}`);

export const STAND_IN_RELEASES = {
  "ovh/ovh": ["0.37.0", "2.16.1", "2.19.0"],
  "ibm-cloud/ibm": ["1.70.0", "2.5.0"],
  "vmware/vcf": ["0.10.0", "0.18.1"],
  "ciscodevnet/intersight": ["1.0.54", "1.0.58", "1.0.77"],
  "petoju/mysql": ["3.0.94"],
};

const PACKAGES = [
  `terraform=${TOOL_VERSIONS.terraform}`,
  `opentofu=${TOOL_VERSIONS.opentofu}`,
  "moto=5.1.22",
  "postgresql=18.6",
  "etcd=3.4.16",
  "kubernetes-server=1.34.3",
  ...providerPackages(PINNED_PROVIDERS),
];

/** Outside the checkout, since the user that PostgreSQL runs as must be able to read it. */
export const HOME = process.env.LAB_HOME ?? path.join(os.tmpdir(), "cdktf-credential-lifecycle-lab");

export interface Environment {
  /** The folder of the servers' programs. */
  bin: string;
  /** The folder of `vault` and `actionlint`. */
  furtherBin: string;
  tools: Record<Tool, string>;
  /** The CLI configuration, which knows the mirror alone. */
  cliConfig: string;
  /** A folder that is removed when the lab stops. */
  scratch: string;
}

export function prepareEnvironment(): Environment {
  requireProgram(
    "micromamba",
    "--version",
    "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
  );
  requireProgram("go", "version", "https://go.dev/doc/install");
  const main = condaEnvironment(PACKAGES);
  const old = condaEnvironment([`terraform=${TOOL_VERSIONS["terraform-1.5"]}`]);
  const current = condaEnvironment(providerPackages(CURRENT_PROVIDERS));
  const further = condaEnvironment(["vault=2.0.1", "actionlint=1.7.12", ...providerPackages(FURTHER_PROVIDERS)]);
  const tools = {
    terraform: `${main}/bin/terraform`,
    opentofu: `${main}/bin/tofu`,
    "terraform-1.5": `${old}/bin/terraform`,
  };
  for (const [tool, version] of Object.entries(TOOL_VERSIONS)) {
    const output = execFileSync(tools[tool as Tool], ["version", "-json"], { env: { CHECKPOINT_DISABLE: "1" } });
    const found = JSON.parse(output.toString()).terraform_version;
    if (!found.startsWith(version)) {
      throw new Error(`The lab needs ${tool} ${version} but has ${found}. Remove ${HOME} and run again.`);
    }
  }

  const scratch = fs.mkdtempSync(path.join(HOME, "run-"));
  fs.chmodSync(scratch, 0o755);
  const cliConfig = path.join(scratch, "cli.tfrc");
  const mirror = buildMirror([main, current, further], scratch);
  fs.writeFileSync(cliConfig, `provider_installation {\n  filesystem_mirror {\n    path = "${mirror}"\n  }\n}\n`);
  return { bin: `${main}/bin`, furtherBin: `${further}/bin`, tools, cliConfig, scratch };
}

export function requireProgram(name: string, probe: string, instructions: string): void {
  if (spawnSync(name, [probe]).status !== 0) {
    throw new Error(`The lab needs ${name} on PATH. Install it and run again: ${instructions}`);
  }
}

/** Installs packages from conda-forge once, and returns their folder. */
export function condaEnvironment(packages: string[]): string {
  const prefix = path.join(HOME, `env-${createHash("sha256").update(packages.join()).digest("hex").slice(0, 12)}`);
  const complete = path.join(prefix, ".complete");
  if (!fs.existsSync(complete)) {
    fs.rmSync(prefix, { recursive: true, force: true });
    const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
    execFileSync("micromamba", [...args, ...packages], { stdio: "inherit" });
    fs.writeFileSync(complete, "");
  }
  return prefix;
}

/** Hard links, as Terraform does not follow symbolic ones in a mirror. */
function buildMirror([main, current, further]: string[], scratch: string): string {
  const mirror = path.join(scratch, "mirror");
  const plugins = (prefix: string) => path.join(prefix, "plugins/registry.terraform.io/hashicorp");
  const [platform] = fs.readdirSync(path.join(plugins(main), "time", PINNED_PROVIDERS["hashicorp/time"]));
  const fileName = (source: string, version: string) => `terraform-provider-${path.basename(source)}_v${version}`;
  const serve = (source: string, version: string, binary: string) => {
    for (const host of ["registry.terraform.io", "registry.opentofu.org"]) {
      const folder = path.join(mirror, host, source, version, platform);
      fs.mkdirSync(folder, { recursive: true });
      fs.linkSync(binary, path.join(folder, fileName(source, version)));
    }
  };

  const installed = { [main]: PINNED_PROVIDERS, [current]: CURRENT_PROVIDERS, [further]: FURTHER_PROVIDERS };
  for (const [prefix, providers] of Object.entries(installed)) {
    for (const [source, version] of Object.entries(providers)) {
      const folder = path.join(plugins(prefix), path.basename(source), version, platform);
      serve(source, version, path.join(folder, fileName(source, version)));
    }
  }
  // Built in one place, so that Go skips the link when nothing changed.
  const built = path.join(HOME, "standin");
  execFileSync("go", ["build", "-o", built, "."], { cwd: path.join(__dirname, "../standin"), stdio: "inherit" });
  const standIn = path.join(scratch, "standin");
  fs.copyFileSync(built, standIn);
  for (const [source, versions] of Object.entries(STAND_IN_RELEASES)) {
    versions.forEach((version) => serve(source, version, standIn));
  }
  return mirror;
}
