// Downloads the OCR models once, and reads each picture that it is sent.
import detectorUrl from 'ocr-models/ch_PP-OCRv4_det_infer.onnx?url';
import recognizerUrl from 'ocr-models/ch_PP-OCRv4_rec_infer.onnx?url';
import charactersUrl from 'ocr-models/ppocr_keys_v1.txt?url';
import runtimeUrl from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import * as ort from 'onnxruntime-web/wasm';
import { type Line, readText } from '../../../js/examples/read-text.mjs';

export type OcrMessage =
  | { kind: 'downloading'; bytes: number }
  | { kind: 'reading' }
  | { kind: 'done'; lines: Line[]; ms: number }
  | { kind: 'failed'; reason: string };

const tell = (message: OcrMessage) => postMessage(message);

let downloaded = 0;

/** Its message is for the visitor. */
class DownloadError extends Error {}

async function download(url: string): Promise<ArrayBuffer> {
  const broken = (cause: unknown) => {
    throw new DownloadError('The download broke off. Check your connection, and try again.', { cause });
  };
  const response = await fetch(url).catch(broken);
  if (!response.ok)
    throw new DownloadError(
      `The server did not send the models (status ${response.status}). Try again later.`,
    );
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      tell({ kind: 'downloading', bytes: (downloaded += chunk.length) });
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).arrayBuffer().catch(broken);
}

async function loadModels() {
  const [runtime, detector, recognizer, characters] = await Promise.all(
    [runtimeUrl, detectorUrl, recognizerUrl, charactersUrl].map(download),
  );
  tell({ kind: 'reading' });
  ort.env.wasm.wasmBinary = runtime;
  ort.env.wasm.numThreads = 1;
  return {
    ort,
    detector: await ort.InferenceSession.create(detector),
    recognizer: await ort.InferenceSession.create(recognizer),
    characters: new TextDecoder().decode(characters),
  };
}

let models: Awaited<ReturnType<typeof loadModels>> | undefined;

onmessage = async ({ data }: MessageEvent<ImageData>) => {
  try {
    models ??= await loadModels();
    const start = performance.now();
    const lines = await readText(data, models);
    tell({ kind: 'done', lines, ms: performance.now() - start });
  } catch (error) {
    console.warn(error);
    const guess = 'The models did not run. This device may be short of memory, so try a smaller picture.';
    tell({ kind: 'failed', reason: error instanceof DownloadError ? error.message : guess });
  }
};
