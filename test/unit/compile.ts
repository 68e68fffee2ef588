import * as path from "path";
import * as ts from "typescript";

const root = path.join(__dirname, "../..");

/** The errors of blocks of the manual, by file name. Each is compiled under `strict`, as a module in which `app` and `stack` exist. */
export function compileErrors(named: [name: string, code: string][]): string {
  const blocks = new Map(named.map(([name, code]) => [path.join(root, `${name}.ts`), `${code}\nexport {};`]));
  const ambient = 'declare const app: import("cdktf").App; declare const stack: import("cdktf").TerraformStack;';
  blocks.set(path.join(root, "ambient.d.ts"), ambient);

  const options: ts.CompilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    types: ["jest", "node"],
    paths: { "cdktf-credential-lifecycle": [path.join(root, "lib/index.ts")] },
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (file) => blocks.get(file) ?? readFile(file);
  const program = ts.createProgram([...blocks.keys()], options, host);
  const diagnostics = [...blocks.keys()].flatMap((file) =>
    ts.getPreEmitDiagnostics(program, program.getSourceFile(file)),
  );
  return ts.formatDiagnostics(diagnostics, host);
}
