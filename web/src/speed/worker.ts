// Runs every job in turn, away from the page's thread. It posts the list of jobs, and then each one's outcome.
import { reasonOf } from '../ui/dom.js';
import { ARRAY_JOBS } from './array-jobs.js';
import type { Job } from './job.js';
import { measure, type Times } from './measure.js';
import { PICTURE_JOBS } from './picture-jobs.js';
import { SOUND_JOBS } from './sound-jobs.js';

export type Label = Pick<Job, 'name' | 'detail'>;
export type Outcome = Times | { failure: string };
export type SpeedMessage = Label[] | Outcome;

const JOBS = [...PICTURE_JOBS, ...SOUND_JOBS, ...ARRAY_JOBS];

const tell = (message: SpeedMessage) => postMessage(message);

tell(JOBS.map(({ name, detail }) => ({ name, detail })));
for (const job of JOBS) {
  try {
    tell(measure(job));
  } catch (error) {
    tell({ failure: reasonOf(error) });
  }
}
