// node run_in_pyodide.mjs PYODIDE_FOLDER SCRIPT FOLDER PACKAGE...
// Runs a Python script in Pyodide, in FOLDER, with these packages or wheels.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pyodideFolder, script, folder, ...packages] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`));
const pyodide = await loadPyodide();
await pyodide.loadPackage(packages, { messageCallback() {} });
pyodide.mountNodeFS("/folder", folder);
pyodide.FS.chdir("/folder");
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
