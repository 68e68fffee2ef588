#!/usr/bin/env node
import { run } from "./command";

// A reader such as `head` may close the pipe early. The exit code still counts.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") {
    throw error;
  }
});

void run(process.argv.slice(2), process.stdin).then(({ code, stdout, stderr }) => {
  process.exitCode = code;
  process.stdout.write(stdout);
  process.stderr.write(stderr);
});
