/** State that a release wrote opens whole in the working tree. */
import * as lib from "../../lib";
import { scenario } from "../lab";
import { Library, loadRelease, RELEASES } from "../releases/releases";
import { programsOf } from "../releases/stored-format";

for (const commit of RELEASES) {
  for (const [name, { build, run }] of programsOf(commit).filter(([, program]) => program.run)) {
    const { coverage, prepare, live } = run!;
    scenario(
      `${name}: an upgrade from ${commit} plans nothing, and the next rotation is good`,
      async (ws) => {
        const synth = (library: Library, trigger: string) =>
          ws.synth((stack) => build(library, stack, { id: ws.id, trigger }));
        const released = loadRelease(commit);
        await prepare?.(ws, released);
        synth(released, "1");
        await ws.apply();
        const before = await live(ws);
        expect(before).not.toEqual([]);

        synth(lib, "1");
        await ws.requireEmptyPlan();

        synth(lib, "2");
        await ws.converge();
        expect((await live(ws)).filter((credential) => before.includes(credential))).toEqual([]);
      },
      coverage,
    );
  }
}
