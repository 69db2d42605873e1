// The package's `preinstall`. On Linux x64, onnxruntime-node's `postinstall` downloads CUDA libraries that Shirabe
// never loads, and fails the install on a closed network. npm reads neither our .npmrc nor our `allowScripts` when it
// installs us, but it runs every `preinstall` before any `postinstall`. So this makes "skip" that script's default.
// ONNXRUNTIME_NODE_INSTALL still overrides it. It runs on whatever Node npm runs on.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const SKIP = "process.env.npm_config_onnxruntime_node_install ??= 'skip';\n";

const script = createRequire(import.meta.url)
  .resolve.paths('onnxruntime-node')
  .map((folder) => join(folder, 'onnxruntime-node/script/install.js'))
  .find(existsSync);
// A checkout has its .npmrc.
const text = import.meta.url.includes('/node_modules/') && script && readFileSync(script, 'utf8');
if (text && !text.startsWith(SKIP)) {
  // A new file, as the old one may be a hard link into a store that other projects share.
  rmSync(script);
  writeFileSync(script, SKIP + text);
}
