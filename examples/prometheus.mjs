// Serves the loop's figures in Prometheus's text format: ./dev run examples/prometheus.mjs 9464
import { createServer } from 'node:http';
import { delay, handles, phases, pool } from 'rondo:loop';

function* metric(name, type, help, samples) {
  yield `# HELP rondo_${name} ${help}\n# TYPE rondo_${name} ${type}\n`;
  for (const [labels, value, suffix = ''] of samples) {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
    yield `rondo_${name}${suffix}${pairs.length > 0 ? `{${pairs}}` : ''} ${value}\n`;
  }
}

function summary(labels, { count, sum, p50, p90, p99 }) {
  const quantiles = Object.entries({ 0.5: p50, 0.9: p90, 0.99: p99 });
  return [
    ...quantiles.map(([quantile, ms]) => [{ ...labels, quantile }, ms / 1000]),
    [labels, sum / 1000, '_sum'],
    [labels, count, '_count'],
  ];
}

function* metrics() {
  const { turns, ...times } = phases();
  const byPhase = Object.entries(times).map(([phase, ms]) => [{ phase }, ms / 1000]);
  const lanes = Object.entries(pool());
  const depths = lanes.map(([lane, { waiting }]) => [{ lane }, waiting]);
  const waits = lanes.flatMap(([lane, { wait }]) => summary({ lane }, wait));
  const byType = [...Map.groupBy(handles(), ({ type }) => type)].map(([type, all]) => [{ type }, all.length]);

  yield* metric('loop_turns_total', 'counter', 'Turns of the event loop.', [[{}, turns]]);
  yield* metric('loop_phase_seconds_total', 'counter', 'Time in each phase.', byPhase);
  yield* metric('loop_delay_seconds', 'summary', 'How long each turn was busy.', summary({}, delay()));
  yield* metric('pool_waiting_jobs', 'gauge', 'Jobs that wait for a thread.', depths);
  yield* metric('pool_wait_seconds', 'summary', 'How long jobs waited for a thread.', waits);
  yield* metric('loop_handles', 'gauge', 'What keeps the loop running.', byType);
}

const server = createServer((_request, response) => {
  response.setHeader('Content-Type', 'text/plain; version=0.0.4');
  response.end([...metrics()].join(''));
});
server.listen(process.argv[2] ?? 9464, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}/metrics`);
});
