// Answers each call of the page on a port of its own. Any message on that port cancels the call.
import { configure } from 'tensorlane';
import { type Calls, calls } from './calls.js';
import { explain } from './messages.js';
import type { Job } from './pieces.js';

export interface Request {
  name: keyof Calls;
  argument: unknown;
}

export type Reply = { share: number } | { result: unknown } | { error: string };

const LEAST_STEP = 0.005;

// A tensor must fit the heap to be saved. A browser that refuses so much gets less.
configure({ maxHeapBytes: 2 ** 32 });

async function answer({ name, argument }: Request, port: MessagePort): Promise<void> {
  const reply = (message: Reply) => port.postMessage(message);
  const controller = new AbortController();
  port.onmessage = () => controller.abort();
  let reported = 0;
  const job: Job = {
    signal: controller.signal,
    report: (share) => share - reported >= LEAST_STEP && reply({ share: (reported = share) }),
  };
  try {
    reply({ result: await calls[name](argument as never, job) });
  } catch (error) {
    reply({ error: explain(error) });
  } finally {
    port.close();
  }
}

addEventListener('message', ({ data, ports }: MessageEvent<Request>) => void answer(data, ports[0]));
