/** The working tree emits, for each recorded program, what every release emitted. */
import * as fs from "fs";
import * as lib from "../../lib";
import { PROGRAMS } from "../releases/programs";
import { RELEASES } from "../releases/releases";
import { differences, programsOf, recordFile, storedFormat, synthesize } from "../releases/stored-format";

/** Differences in the text that plan no change. Each one is in a program that `test/e2e/upgrade.test.ts` applies. */
const SAME_PLAN = [
  // The same id, read through the content.
  /^aws_secretsmanager_secret_version\.\S+ secret_id was "\$\{(\S+)\}" and is "\$\{element\(\[\1\], /,
  /^local\.\S+_SecretArn_\w+: value was .*_KnownPassword_Version_/,
  // Ignored on a resource that exists: the wait, and the name of a login.
  /^time_sleep\.\S+_Grace_\w+: create_duration was "(\S+s)" and is .* \? \\"0s\\" : \\"\1\\"\)\}"$/,
  /^postgresql_role\.App_Login_\w+: name was "site_\$\{var\.number\}_/,
  // Read by conditions alone.
  /^local\.\S+_Rules_\w+: /,
  /^data\.vcf_credentials\.\S+_ReadBack_Lookup_\w+ is new/,
  // The same endpoint, with more to fall back on.
  /^output\.(admin|kafka|mongodb)-out: value was .*Cluster/,
  // The same key, through a local.
  /^intersight_storage_drive_security_policy\.fixed_\w+: key_setting was /,
  // A template that is a variable, and whose value has no placeholder.
  /^kubernetes_secret_v1\.\S+ data was (.*"HOST":")\$\{var\.host\}"(.*) and is \1.* : var\.host\)\}"\2$/,
];

const recorded = (commit: string, name: string) => JSON.parse(fs.readFileSync(recordFile(commit, name), "utf8"));

describe.each(RELEASES)("the release %s", (commit) => {
  test("is recorded", () => {
    expect(programsOf(commit)).not.toEqual([]);
  });

  test.each(programsOf(commit))("keeps its stored format in %s", (name, program) => {
    const found = differences(recorded(commit, name), storedFormat(synthesize(program, lib)));
    expect(found.filter((line) => !SAME_PLAN.some((pattern) => pattern.test(line)))).toEqual([]);
  });
});

test("the comparison notices a renamed marker, a new trigger and a dropped ignore_changes", () => {
  const json = synthesize(PROGRAMS["building-blocks"], lib);
  const before = storedFormat(json);
  const markers = json.resource.terraform_data;
  const [renamed, triggered, stamp] = Object.keys(markers).filter((name) => name.includes("Started"));
  markers.other = markers[renamed];
  delete markers[renamed];
  markers[triggered].triggers_replace.format = 2;
  delete markers[stamp].lifecycle;
  expect(differences(before, storedFormat(json))).toEqual([
    `terraform_data.${renamed} is gone`,
    expect.stringMatching(`^terraform_data.${triggered}: triggers_replace was .* and is .*"format":2`),
    `terraform_data.${stamp}: ignore_changes was ["input"] and is undefined`,
    expect.stringContaining("terraform_data.other is new"),
  ]);
});
