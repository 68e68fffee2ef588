/** The working tree keeps, for each recorded program, the addresses and triggers of every release. */
import * as fs from "fs";
import * as lib from "../../lib";
import { PROGRAMS } from "../releases/programs";
import { RELEASES } from "../releases/releases";
import { differences, programsOf, recordFile, storedFormat, synthesize } from "../releases/stored-format";

/** Differences that renew nothing. Each is in a program that the upgrade scenarios apply. */
const HARMLESS: RegExp[] = [
  // A guard's marker has a successor, whose creation fires nothing.
  /^terraform_data\.\S+_(Fingerprint-\w+|Name_\w+) is gone$/,
  // The same value, until an identity or a parameter's settings first change.
  / was \{"resource":"\$\{(\S+)\}".* and is .*_FirstIdentity_.* \? \1 : /,
  / was \{"manual":"\$\{(.*)\}"\} and is .*_Settings_.* \? \1 : /,
  // The same id, read after OVH's check of a name.
  / was \{"resource":"\$\{(\S+)\}"(.*) and is \{"resource":"\$\{\[\1, \S+\]\[0\]\}"\2$/,
  // The option was removed, and the parameter gets the same value once more.
  /^terraform_data\.Token_Parameter_site-a_Write_Started_/,
  // The same time, through the latch that can make a schedule wait.
  /^terraform_data\.(\S*)Epoch_\w+: triggers_replace was (.*)time_rotating\.\1Clock_\w+\.rfc3339.* and is \2time_offset\.\1Seen_/,
  // The same times, which other resources now remember.
  /_Rotation_(Issued|Activated|Delivered|Published)_\w+: for_each was .*Rotation_Before_.* and is .*Rotation_(Times|Last)_/,
  // These markers only stop a plan, and go once the generations have recorded the same elsewhere.
  /^terraform_data\.\S+_(Stored|AtIssue-\w+)_\w+: for_each was .*Rotation_Generations_.* and is .*Rotation_Alive_/,
  // Only skipFirstWait read it.
  /^terraform_data\.\S*Rotation_FirstRun_\w+ is gone$/,
];

const recorded = (commit: string, name: string) => JSON.parse(fs.readFileSync(recordFile(commit, name), "utf8"));

describe.each(RELEASES)("the release %s", (commit) => {
  test("is recorded", () => {
    expect(programsOf(commit)).not.toEqual([]);
  });

  test.each(programsOf(commit))("keeps its stored format in %s", (name, program) => {
    const found = differences(recorded(commit, name), storedFormat(synthesize(program, lib)));
    expect(found.filter((line) => !HARMLESS.some((pattern) => pattern.test(line)))).toEqual([]);
  });
});

// OpenTofu 1.12 fires for a marker that is created, unless the entry names a key that the planned marker lacks.
test.each(Object.entries(PROGRAMS))("no new marker can replace a resource of %s", (_, program) => {
  const format = storedFormat(synthesize(program, lib));
  const entries: string[] = Object.entries(format).flatMap(([address, body]) =>
    address.startsWith("terraform_data.") ? [] : (body.replace_triggered_by ?? []),
  );
  const isSafe = (entry: string) => {
    const [type, name, attribute, key] = entry.split(".");
    const value = format[`${type}.${name}`][attribute];
    return key !== undefined && (JSON.stringify(value) === "{}" || /^\$\{jsondecode\(.*\btimestamp\(\)/.test(value));
  };
  expect(entries.filter((entry) => !isSafe(entry))).toEqual([]);
});

test("the comparison notices a renamed marker and a new trigger", () => {
  const json = synthesize(PROGRAMS["building-blocks"], lib);
  const before = storedFormat(json);
  const markers = json.resource.terraform_data;
  const [renamed, triggered] = Object.keys(markers).filter((name) => name.includes("Started"));
  markers.other = markers[renamed];
  delete markers[renamed];
  markers[triggered].triggers_replace.format = 2;
  expect(differences(before, storedFormat(json))).toEqual([
    `terraform_data.${renamed} is gone`,
    expect.stringMatching(`^terraform_data.${triggered}: triggers_replace was .* and is .*"format":2`),
  ]);
});
