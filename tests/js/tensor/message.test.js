const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { fromMessage, memory, tensor, zeros } = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');
const { ONNX_DTYPES } = require('../interop/runtime-cases.js');

const ECHO = `
  const { parentPort, workerData } = require('node:worker_threads');
  const { fromMessage } = require(workerData);
  parentPort.on('message', (received) => {
    const t = fromMessage(received);
    const { message, transfer } = t.toMessage();
    const seen = t.dtype === 'string' ? t.toByteArrays().map((text) => Buffer.from(text).toString()) : t.toArray();
    parentPort.postMessage({ seen, bytes: received.data.byteLength, message }, transfer);
  });
`;

let worker;
const startWorker = () =>
  (worker = new Worker(ECHO, { eval: true, workerData: require.resolve('tensorlane') }));
beforeAll(() => void startWorker());
afterAll(() => worker.terminate());

async function echo(t) {
  const { message, transfer } = t.toMessage();
  worker.postMessage(message, transfer);
  const [reply] = await once(worker, 'message').catch((error) => {
    startWorker();
    throw error;
  });
  return { ...reply, back: fromMessage(reply.message), transfer };
}

test('four floats move as 16 bytes, and the heap is untouched', async () => {
  const large = zeros([1000]);
  const t = large.slice(500, 504).assign(tensor([1, 2, 3, 4]));
  const { data } = large;
  const before = memory();
  const { seen, bytes, transfer } = await echo(t);
  expect([seen, bytes]).toEqual([[1, 2, 3, 4], 16]);
  expect(transfer.map((buffer) => buffer.byteLength)).toEqual([0]);
  expect([...data.subarray(500, 504)]).toEqual([1, 2, 3, 4]);
  expect(memory()).toEqual(before);
});

test.each([
  ...Object.entries(ONNX_DTYPES).map(([dtype, [, values]]) => [dtype, values]),
  ...['bfloat16', 'float8e4m3fn', 'float8e5m2', 'nf4'].map((dtype) => [dtype, [1, -1, 0]]),
  ...['uint2', 'uint1'].map((dtype) => [dtype, [1, 1, 0]]),
])('%s goes to a worker and back', async (dtype, values) => {
  const { seen, back } = await echo(tensor(values, { dtype }));
  expect([seen, back.dtype, back.toArray()]).toEqual([values, dtype, values]);
});

test('views, scalars and empty tensors arrive as they read', async () => {
  const square = tensor([1, 2, 3, 4], { shape: [2, 2] });
  for (const t of [square.T, square.index(1, 0), square.slice(2), square.broadcastTo([2, 2, 2])]) {
    const { seen, back } = await echo(t);
    expect([seen, back.shape]).toEqual([t.toArray(), t.shape]);
  }
});

test('quantization travels too', async () => {
  const quantization = { scale: [0.5, 2], zeroPoint: [1, 0], axis: 0 };
  const { back } = await echo(tensor([[3], [4]], { dtype: 'int8', quantization }).T);
  expect(back.dequantize().toArray()).toEqual([[1, 8]]);
});

test('strings that are not text keep their bytes', async () => {
  const bytes = [Uint8Array.of(0xff, 0, 0xc3), Uint8Array.of()];
  const { back } = await echo(tensor(bytes, { dtype: 'string' }));
  expect(back.toByteArrays()).toEqual(bytes);
});

test('TextDecoder and Blob take exported bytes', async () => {
  const t = tensor(Buffer.from('tensor'.repeat(20)));
  for (const bytes of [t.toTypedArray(), t.toMessage().message.data]) {
    expect(new TextDecoder().decode(bytes)).toBe('tensor'.repeat(20));
    expect(await new Blob([bytes]).text()).toBe('tensor'.repeat(20));
  }
});

test('bad input is refused with its cause', () => {
  const t = tensor([1, 2]);
  const sent = t.toMessage();
  expectRefusal(() => fromMessage(sent), 'invalid-argument', 'the `message` of toMessage()');
  expectRefusal(() => fromMessage(null), 'invalid-argument', 'event.data');
  expectRefusal(() => fromMessage({ ...sent.message, shape: [3] }), 'shape', /^fromMessage/);
  expectRefusal(() => fromMessage({ ...sent.message, dtype: 'float33' }), 'dtype', /^fromMessage.*float33/);
  expectRefusal(
    () => fromMessage(JSON.parse(JSON.stringify(sent.message))),
    'invalid-argument',
    /^fromMessage/,
  );
  structuredClone(sent.message, { transfer: sent.transfer });
  expectRefusal(() => fromMessage(sent.message), 'invalid-argument', /^fromMessage.*transferred away/);
  t.dispose();
  expectRefusal(() => t.toMessage(), 'disposed', /^toMessage/);
});
