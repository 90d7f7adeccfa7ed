// Preloaded into every suite. tap follows each promise with an async hook, only to tell which test a stray error came
// from, and that is a third of the cost of a suite on the virtual clock. Here the test that is running takes the blame.
import asyncHooks from 'node:async_hooks';
import { syncBuiltinESMExports } from 'node:module';

const { createHook } = asyncHooks;
function setCreateHook(create) {
  asyncHooks.createHook = create;
  syncBuiltinESMExports();
}

// tap makes its one hook as it loads.
setCreateHook(() => createHook({}));
const { default: t } = await import('tap');
setCreateHook(createHook);

function innermost(test) {
  const [running] = test.activeSubtests ?? [];
  return running ? innermost(running) : test;
}
process.on('uncaughtException', (error) => innermost(t).threw(error));
