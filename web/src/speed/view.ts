import { byId, markStale, type View } from '../ui/dom.js';
import { ratioOf, row, verdict } from './rows.js';
import type { Label, Outcome, SpeedMessage } from './worker.js';

function summary(outcomes: Outcome[]): string {
  const ratios = outcomes.flatMap((outcome) => ('failure' in outcome ? [] : [ratioOf(outcome)]));
  if (ratios.length === 0) return 'No job could be timed.';
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  return `Geometric mean of ${ratios.length} jobs: ${verdict(mean).join(' ')}.`;
}

export function startSpeed(): View {
  const [chart, button, status, alert] = ['chart', 'run', 'speed-status', 'speed-error'].map((id) =>
    byId(id),
  );
  let worker: Worker | undefined;

  function stop(outcome = 'Stopped.'): void {
    if (!worker) return;
    worker.terminate();
    worker = undefined;
    button.textContent = 'Run again';
    status.textContent = outcome;
  }

  function run(): void {
    let jobs: Label[] = [];
    const outcomes: Outcome[] = [];
    markStale([chart], true);
    button.textContent = 'Stop';
    status.textContent = 'Starting…';
    alert.textContent = '';

    worker = new Worker(new URL('worker.ts', import.meta.url), { type: 'module' });
    worker.onerror = () => {
      stop('');
      alert.textContent = 'The timing did not start. Check your connection, and run it again.';
    };
    worker.onmessage = ({ data }: MessageEvent<SpeedMessage>) => {
      if (Array.isArray(data)) {
        jobs = data;
        chart.replaceChildren(...jobs.map((job) => row(job)));
        markStale([chart], false);
      } else {
        chart.children[outcomes.length].replaceWith(row(jobs[outcomes.length], data));
        outcomes.push(data);
      }
      if (outcomes.length === jobs.length) stop(summary(outcomes));
      else status.textContent = `Timing job ${outcomes.length + 1} of ${jobs.length}…`;
    };
  }

  button.addEventListener('click', () => (worker ? stop() : run()));
  run();
  return { leave: () => stop() };
}
