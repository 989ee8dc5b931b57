// Complete pages a second at each concurrency, to find where more tabs stop helping.
import { timeDowser } from './crawlers/timed.mjs';
import { serveSite } from './sites/serve.mjs';

const [app, plain] = [await serveSite('app'), await serveSite('static')];
console.log('at once  app, always  app, auto  static, auto');
for (const concurrency of [1, 2, 4, 8, 12, 16]) {
  const rates = [];
  for (const [site, render] of [
    [app, 'always'],
    [app, 'auto'],
    [plain, 'auto'],
  ]) {
    const { rate, complete } = await timeDowser(site, ['--render', render, '--concurrency', concurrency]);
    if (complete < site.size) process.exitCode = 1;
    rates.push(`${rate.toFixed(1)}${complete < site.size ? ` (${complete} complete)` : ''}`.padStart(12));
  }
  console.log(String(concurrency).padStart(7) + rates.join(''));
}
app.close();
plain.close();
