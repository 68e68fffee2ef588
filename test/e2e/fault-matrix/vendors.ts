/** The credentials on the stand-in provider, and how each of their writes is made to fail. */
import * as fs from "fs";
import { setTimeout as sleep } from "timers/promises";
import { Issuer } from "./consumers";
import { rotationProps } from "./issuers";
import { Copy, Fault, Subject } from "./matrix";
import {
  DbEngine,
  DriveSecurityPolicy,
  Duration,
  OnChange,
  RotatingDbUser,
  SecretValue,
  StableServiceCredential,
  VcfAutoRotatePolicy,
  VcfDiscoveredRotation,
  VcfPassword,
  VcfRotation,
} from "../../../lib";
import { StandInFault, Vendor } from "../../lab/stand-in";

const held = ({ ws }: Copy, vendor: Vendor, list: string, key: string, prefix: string) =>
  (ws.standIn(vendor).read()[list] ?? []).filter((entry: Record<string, string>) => entry[key].startsWith(prefix));

const fail =
  (
    vendor: Vendor,
    op: string,
    target: (copy: Copy) => string = ({ name }) => name,
    mode?: StandInFault["mode"],
  ): Fault =>
  (copy) =>
    copy.ws.standIn(vendor).fail({ op, target: target(copy), mode });

const hang =
  (vendor: Vendor, op: string): Subject["hold"] =>
  async (copy) => {
    await fail(vendor, op, undefined, "hang")(copy);
    for (let tries = 0; !fs.existsSync(copy.ws.file("standin/hanging")); tries++) {
      if (tries === 1200) {
        throw new Error(`${vendor} got no ${op} for ${copy.name} in two minutes`);
      }
      await sleep(100);
    }
  };

export function ovhUser({ overlap = false }): Issuer {
  const users = (copy: Copy) => held(copy, "ovh", "users", "name", copy.name);
  return {
    name: overlap ? "OVH user, overlap" : "OVH user",
    create: (scope, copy) =>
      new RotatingDbUser(scope, "It", {
        ...rotationProps(scope, copy, overlap),
        engine: DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c" }),
        username: copy.name,
      }),
    writes: overlap
      ? { create: fail("ovh", "create", () => ""), delete: fail("ovh", "delete", (copy) => users(copy)[0].name) }
      : {
          update: fail("ovh", "update"),
          reset: fail("ovh", "reset"),
          "wait after the reset": fail("ovh", "reset", undefined, "fail-after"),
        },
    check({ username, password }, copy) {
      expect(users(copy)).toMatchObject([{ name: username, password }]);
      return password;
    },
    gone: async (copy) => expect(users(copy)).toEqual([]),
  };
}

export function ibmCredential(onChange: OnChange): Issuer {
  const secrets = (copy: Copy) => held(copy, "ibm", "secrets", "name", copy.name);
  const createsFirst = onChange === OnChange.CREATE_FIRST;
  return {
    name: createsFirst ? "IBM credential, create first" : "IBM credential",
    replaced: true,
    create: (scope, { name, generation }) =>
      new StableServiceCredential(scope, "It", {
        instanceId: "00000000-0000-0000-0000-000000000001",
        name,
        sourceServiceCrn: "crn:v1:bluemix:public:cloud-object-storage:global:a/1:2::",
        parameters: { tier: `tier-${generation}` },
        onChange,
      }),
    writes: {
      create: fail("ibm", "create", ({ name }) => (createsFirst ? "" : name)),
      delete: fail("ibm", "delete", (copy) => secrets(copy)[0].name),
    },
    check({ apikey }, copy) {
      expect(secrets(copy)).toMatchObject([
        { credentials: { apikey }, parameters: { tier: `tier-${copy.generation}` } },
      ]);
      return apikey;
    },
    gone: async (copy) => expect(secrets(copy)).toEqual([]),
  };
}

export function driveSecurityPolicy({ legacy = false }): Subject {
  const policies = (copy: Copy) => held(copy, "intersight", "policies", "name", copy.name);
  const key = ({ generation }: Copy) => `Drive-Key-${generation}`;
  const ops = legacy ? ["delete", "create"] : ["update"];
  return {
    name: legacy ? "Intersight policy, legacy provider" : "Intersight policy",
    replaced: legacy,
    given: true,
    build: (scope, copy) =>
      new DriveSecurityPolicy(scope, "It", {
        name: copy.name,
        organizationMoid: "default",
        manualKey: { newKey: SecretValue.unsafePlainText(key(copy)) },
        ...(legacy && { legacyProvider: true, allowReplacement: true }),
      }),
    writes: Object.fromEntries(ops.map((op) => [op, fail("intersight", op)])),
    hold: hang("intersight", ops.at(-1)!),
    deletions: {},
    async live(copy) {
      expect(policies(copy)).toMatchObject([{ key_setting: { manual_key: { new_key: key(copy) } } }]);
      return key(copy);
    },
    gone: async (copy) => expect(policies(copy)).toEqual([]),
  };
}

const accounts = (copy: Copy) => held(copy, "vcf", "accounts", "resource_name", copy.name);
const seedAccounts =
  (...suffixes: string[]) =>
  ({ ws, name }: Copy) =>
    ws.standIn("vcf").edit((service) => {
      service.hold_ms = 1;
      service.accounts = suffixes.map((suffix) => ({ resource_name: name + suffix, password: "Initial-password-1" }));
    });
/** Accounts outlive the constructs. */
const keepsPasswords: Subject["gone"] = async (copy, last) =>
  expect(
    accounts(copy)
      .map(({ password }: { password: string }) => password)
      .join(),
  ).toBe(last);
const root = (resourceName: string) => ({ resourceType: "VCENTER", resourceName, username: "root" });

/** A rotation of two accounts; `passwords` finds them in a consumer's copy. */
function twoAccounts(
  name: string,
  create: Issuer["create"],
  passwords: (fields: Record<string, string>) => object,
): Issuer {
  return {
    name,
    seed: seedAccounts("a", "b"),
    create,
    writes: {
      first: fail("vcf", "rotate", (copy) => `${copy.name}a`),
      second: fail("vcf", "rotate", (copy) => `${copy.name}b`),
    },
    check(fields, copy) {
      const live: { password: string; rotations: number }[] = accounts(copy);
      expect(Object.values(passwords(fields))).toEqual(live.map(({ password }) => password));
      expect(Math.min(...live.map(({ rotations }) => rotations))).toBeGreaterThan(copy.generation);
      return live.map(({ password }) => password).join();
    },
    gone: keepsPasswords,
  };
}

export const vcfRotation = twoAccounts(
  "VCF rotation",
  (scope, copy) =>
    new VcfRotation(scope, "It", {
      verifyRotation: false,
      ...rotationProps(scope, copy),
      accounts: ["a", "b"].map((key) => ({ key, ...root(copy.name + key) })),
    }),
  (fields) => fields,
);

export const vcfDiscoveredRotation = twoAccounts(
  "VCF discovered rotation",
  (scope, copy) =>
    new VcfDiscoveredRotation(scope, "It", { ...rotationProps(scope, copy), resourceType: "VCENTER", maxAccounts: 2 }),
  (fields) => JSON.parse(fields.passwords),
);

export const vcfPassword: Issuer = {
  name: "VCF password",
  given: true,
  seed: seedAccounts(""),
  create: (scope, { name, generation }) =>
    new VcfPassword(scope, "It", {
      ...root(name),
      password: SecretValue.unsafePlainText(`Given-password-${generation}`),
    }),
  writes: { update: fail("vcf", "update") },
  check({ password }, copy) {
    expect([accounts(copy)[0].password, password]).toEqual(Array(2).fill(`Given-password-${copy.generation}`));
    return password;
  },
  gone: keepsPasswords,
};

export const vcfPolicy: Subject = {
  name: "VCF auto-rotate policy",
  given: true,
  seed: seedAccounts(""),
  build: (scope, { name, generation }) =>
    new VcfAutoRotatePolicy(scope, "It", { ...root(name), every: Duration.days(10 + generation) }),
  writes: { policy: fail("vcf", "policy") },
  hold: hang("vcf", "policy"),
  deletions: {},
  async live(copy) {
    expect(accounts(copy)[0].auto_rotate_days).toBe(10 + copy.generation);
    return `${copy.generation}`;
  },
  gone: async (copy) => expect(accounts(copy)[0].auto_rotate_days ?? 0).toBe(0),
};
