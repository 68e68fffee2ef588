/** `npm run lab`: keeps the servers running, so that single scenarios start faster. */
import * as fs from "fs";
import * as path from "path";
import { startLab } from "./lab";

void startLab().then((lab) => {
  const file = path.join(lab.scratch, "servers.json");
  fs.writeFileSync(file, JSON.stringify(lab));
  process.once("exit", () => fs.rmSync(lab.scratch, { recursive: true, force: true, maxRetries: 5 }));
  console.log(`The lab runs until you interrupt this. In another shell:\nexport LAB_SERVERS=${file}`);
});
