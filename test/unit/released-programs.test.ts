/** Each program in a release's manual compiles and synthesizes: as it is, or after the step that synthesis names. */
import { compileErrors } from "./compile";
import * as lib from "../../lib";
import { documentedIn, synthesizeBlock } from "../releases/documented";
import { loadRelease, RELEASES } from "../releases/releases";

/** By the step of the changelog, the edit that a user makes. */
const EDITS: Record<string, (code: string) => string> = {
  4: (code) =>
    `import { RotationStrategy as Strategy } from "cdktf-credential-lifecycle";\n` +
    code.replace(/new RotatingCertificate\(.*?\{/, "$& strategy: Strategy.inPlace(),"),
  6: (code) => code.replace(/new VcfRotation\(.*?\{/, "$& verifyRotation: false,"),
};

/** A block after each step that its synthesis asks for. */
function upgraded(code: string): string {
  try {
    synthesizeBlock(lib, code);
    return code;
  } catch (error) {
    const [, step] = /CHANGELOG\.md, 2\.0\.0, step (\d+)/.exec(String(error)) ?? [];
    const edited = EDITS[step]?.(code) ?? code;
    if (edited === code) {
      throw error;
    }
    return upgraded(edited);
  }
}

const blocks = RELEASES.flatMap((commit) => documentedIn(commit).map(([name, code]) => [commit, name, code]));

test.each(blocks)("%s: %s synthesizes", (commit, _, code) => {
  synthesizeBlock(loadRelease(commit), code);
  expect(() => upgraded(code)).not.toThrow();
});

test("they all compile", () => {
  expect(blocks.length).toBeGreaterThan(100);
  expect(compileErrors(blocks.map(([commit, name, code]) => [`${commit} ${name}`, upgraded(code)]))).toBe("");
});
