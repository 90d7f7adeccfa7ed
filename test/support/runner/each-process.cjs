// Preloaded into every suite, and into each Node process that one starts. tap has no setting for any of this.
const Module = require('node:module');
const { setFlagsFromString } = require('node:v8');

// To list a test's files for `tap --changed`, tap passes every module through a loader thread, dependencies included.
// That costs as much as a typical suite does. Coverage comes from V8, and needs none of it.
const { register } = Module;
Module.register = (specifier, ...rest) =>
  String(specifier).includes('/@tapjs/processinfo/') ? undefined : register(specifier, ...rest);
process.env._TAPJS_PROCESSINFO_EXCLUDE_ = String(/^node:|[\\/]node_modules[\\/]/);

// Suites get source maps by a flag, for their stack traces. The coverage report reads the others' from disk.
process.setSourceMapsEnabled = () => {};

// Optimising the WebAssembly parser behind fetch() never pays back in so short a life.
setFlagsFromString('--liftoff-only');

const inherited = process.env.NODE_OPTIONS ?? '';
if (!inherited.includes(__filename)) process.env.NODE_OPTIONS = `--require ${JSON.stringify(__filename)} ${inherited}`;
