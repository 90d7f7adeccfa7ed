import { spawnSync } from 'node:child_process';
import t from 'tap';

const STRAY_ERRORS = {
  'a throw in a timer': "setTimeout(() => { throw new Error('stray'); })",
  'a rejection that nobody handles': "Promise.reject(new Error('stray'))",
};

for (const [name, code] of Object.entries(STRAY_ERRORS)) {
  t.test(`${name} fails the running test, which is still torn down`, async (t) => {
    const suite = `
      import t from 'tap';
      t.test('guilty', async (t) => {
        t.teardown(() => console.log('# torn down'));
        await null;
        ${code};
        await new Promise((resolve) => setTimeout(resolve, 50));
      });`;
    const preload = import.meta.resolve('#test/support/runner/each-suite.js');
    const args = ['-i', process.execPath, '--import', preload, '--input-type=module', '--eval', suite];
    const { status, stdout } = spawnSync('env', args, { encoding: 'utf8' });
    t.equal(status, 1);
    t.match(stdout, /not ok 1 - stray.*not ok 1 - guilty/s);
    t.match(stdout, '# torn down');
  });
}
